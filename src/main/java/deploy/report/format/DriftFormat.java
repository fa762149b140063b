package deploy.report.format;

import deploy.report.DriftReport;
import deploy.report.DriftReport.Edit;
import deploy.report.DriftReport.OfRelease;
import deploy.report.Event;
import deploy.report.format.PlanOutline.Line;
import deploy.report.format.PlanOutline.Section;
import deploy.report.format.PlanOutline.Tone;
import deploy.report.format.PlanOutline.Topic;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Drift in the formats of a plan. */
public record DriftFormat(DriftReport drift) {
    public String text(Palette palette) {
        StringBuilder text = new StringBuilder();
        for (OfRelease release : Lists.sorted(
                drift.releases(), Comparator.comparing(each -> !sections(each).isEmpty()))) {
            List<Section> sections = sections(release);
            text.append(text.isEmpty() || sections.isEmpty() ? "" : "\n")
                    .append(PlanFormat.text(sections, total(release, Text::oneLine), palette));
        }
        return text.isEmpty() ? "No release to compare.\n" : text.toString();
    }

    /** All releases share one comment's room. */
    public String markdown() {
        if (drift.releases().size() == 1) {
            return new PlanMarkdown(
                            total(drift.releases().get(0), Text::code),
                            sections(drift.releases().get(0)))
                    .text();
        }
        long drifted = drift.releases().stream()
                .filter(release -> !release.items().isEmpty())
                .count();
        List<Section> all = Lists.flatMap(
                drift.releases(),
                release -> Lists.map(
                        sections(release),
                        each -> new Section(
                                each.topic(),
                                (release.namespace() + "/" + release.release() + " " + each.subject()).strip(),
                                each.effect(),
                                each.details(),
                                false)));
        return new PlanMarkdown(
                        "Drift in " + drifted + " of "
                                + Words.count(drift.releases().size(), "release") + ".",
                        all)
                .text();
    }

    public String json() {
        ObjectNode json = Json.object().put("drifted", drift.hasDrift());
        ArrayNode releases = json.putArray("releases");
        for (OfRelease release : drift.releases()) {
            ObjectNode entry =
                    releases.addObject().put("release", release.release()).put("namespace", release.namespace());
            entry.put("revision", release.revision()).put("unchanged", release.unchanged());
            entry.putArray("changes").addAll(Lists.map(release.items(), DriftFormat::json));
            entry.putArray("byControllers").addAll(Lists.map(release.byControllers(), DriftFormat::json));
            release.unchecked().forEach(entry.putArray("unchecked")::add);
        }
        drift.failures().forEach(json.putArray("failures")::add);
        return json.toPrettyString() + "\n";
    }

    private static JsonNode json(DriftReport.Item item) {
        ObjectNode json = JsonReport.identify(item.id(), Json.object()).put("state", Event.word(item.state()));
        ArrayNode fields = json.putArray("fields");
        for (Edit edit : item.edits()) {
            edit.lines()
                    .forEach(field -> PlanFormat.fill(fields.addObject(), field)
                            .put("change", Event.word(edit.change()))
                            .put("manager", edit.manager())
                            .put("time", edit.time()));
        }
        return json;
    }

    private static String total(OfRelease release, UnaryOperator<String> quote) {
        List<String> counts = Lists.map(
                Lists.groups(release.items(), DriftReport.Item::state),
                same -> same.size() + " " + Event.word(same.get(0).state()).replace('-', ' '));
        String name = quote.apply(release.release()) + " in " + quote.apply(release.namespace()) + ", revision "
                + release.revision();
        String unchanged = Words.count(release.unchanged(), "object") + " unchanged";
        return counts.isEmpty()
                ? "No drift in " + name + ": " + unchanged
                        + (release.unchecked().isEmpty() ? "." : ", and others not checked.")
                : "Drift in " + name + ": " + String.join(", ", counts) + "; " + unchanged + ".";
    }

    private static List<Section> sections(OfRelease release) {
        List<Section> sections = new ArrayList<>();
        release.items().forEach(item -> sections.add(section(item, PlanOutline.name(item.id(), release.namespace()))));
        sections.sort(Comparator.comparing(Section::topic));
        for (DriftReport.Item item : release.byControllers()) {
            List<Line> lines = Lists.map(item.edits(), edit -> new Line(Tone.PLAIN, heading(edit)));
            sections.add(new Section(
                    Topic.KEPT,
                    PlanOutline.name(item.id(), release.namespace()),
                    "changed by a controller, which is no drift",
                    lines,
                    false));
        }
        if (!release.unchecked().isEmpty()) {
            sections.add(new Section(
                    Topic.UNCHECKED,
                    "",
                    "Not checked",
                    Lists.map(release.unchecked(), why -> new Line(Tone.PLAIN, Text.oneLine(why))),
                    false));
        }
        return sections;
    }

    private static Section section(DriftReport.Item item, String name) {
        List<Line> lines = Lists.flatMap(
                item.edits(),
                edit -> Lists.concat(List.of(new Line(Tone.PLAIN, heading(edit))), FieldLines.of(edit.lines())));
        return switch (item.state()) {
            case CHANGED -> new Section(Topic.UPDATED, name, "changed", lines, false);
            case MISSING -> new Section(Topic.DELETED, name, "missing", lines, false);
            case TERMINATING -> new Section(Topic.DELETED, name, "being deleted", lines, false);
            case EXTRA ->
                new Section(Topic.CREATED, name, "left by a later revision that did not succeed", lines, false);
            case TAKEN_OVER -> new Section(Topic.REFUSED, name, "belongs to another release now", lines, false);
        };
    }

    private static String heading(Edit edit) {
        String by = edit.manager().isEmpty()
                ? "; the server has recorded no field manager"
                : " by " + edit.manager() + (edit.time().isEmpty() ? "" : " at " + edit.time());
        return Text.oneLine(edit.path() + " (" + Event.word(edit.change()) + by + ")");
    }
}
