package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import deploy.report.Text;
import deploy.util.Json;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A plan as text, Markdown or JSON. */
public record PlanFormat(PlanReport plan) {
    /** One large CRD must not push a pull request's comment over its size limit. */
    private static final int MOST_LINES_IN_MARKDOWN = 100;

    public String text(Palette palette) {
        List<String> lines = new ArrayList<>();
        for (Item item : plan.items()) {
            String heading = sign(item.action()) + " " + name(item.id()) + ": " + effect(item);
            lines.add(palette.bold(
                    switch (item.action()) {
                        case CREATE -> palette.green(heading);
                        case UPDATE, RECREATE -> palette.yellow(heading);
                        case DELETE, REFUSED -> palette.red(heading);
                    }));
            details(item, palette).forEach(line -> lines.add("    " + line));
        }
        plan.kept()
                .forEach(kept -> lines.add(
                        palette.yellow("= " + name(kept.id()) + ": kept") + "\n    " + Text.oneLine(kept.reason())));
        plan.hooks().forEach(hook -> lines.add("> " + name(hook.id()) + ": runs as a " + hook.event() + " hook"));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(total(Text::oneLine));
        return Text.withoutRunnerCommands(String.join("\n", lines)) + "\n";
    }

    public String markdown() {
        List<String> parts = new ArrayList<>(List.of("### " + total(Text::code) + "\n"));
        for (Item item : plan.items()) {
            String heading = Text.code(name(item.id())) + ": **" + effect(item) + "**\n";
            parts.add(item.losesData() ? "> [!CAUTION]\n> " + heading : heading);
            List<String> details = details(item, Palette.PLAIN);
            if (!details.isEmpty()) {
                parts.add(Text.fenced("diff", shortened(details)));
            }
        }
        plan.kept()
                .forEach(kept ->
                        parts.add(Text.code(name(kept.id())) + ": **kept**: " + Text.code(kept.reason()) + "\n"));
        plan.hooks().forEach(hook -> parts.add(Text.code(name(hook.id())) + ": runs as a " + hook.event() + " hook\n"));
        return String.join("\n", parts);
    }

    private static List<String> shortened(List<String> lines) {
        int left = lines.size() - MOST_LINES_IN_MARKDOWN;
        return left <= 0
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_LINES_IN_MARKDOWN),
                                Stream.of("… and " + Words.count(left, "more line")))
                        .toList();
    }

    public String json() {
        ObjectNode json = Json.object()
                .put("release", plan.release())
                .put("namespace", plan.namespace())
                .put("revision", plan.revision())
                .put("unchanged", plan.unchanged());
        ArrayNode changes = json.putArray("changes");
        for (Item item : plan.items()) {
            ObjectNode change = JsonReport.identify(item.id(), changes.addObject())
                    .put("action", Event.word(item.action()))
                    .put("restartsPods", item.restartsPods())
                    .put("losesData", item.losesData())
                    .put("note", item.note());
            item.overwrites().forEach(change.putArray("overwrites")::add);
            ArrayNode fields = change.putArray("fields");
            for (Field field : item.fields()) {
                ObjectNode entry = fields.addObject().put("path", field.path());
                field.removed().forEach(entry.putArray("removed")::add);
                field.added().forEach(entry.putArray("added")::add);
            }
        }
        ArrayNode keptList = json.putArray("kept");
        plan.kept()
                .forEach(kept ->
                        JsonReport.identify(kept.id(), keptList.addObject()).put("reason", kept.reason()));
        ArrayNode hookList = json.putArray("hooks");
        plan.hooks()
                .forEach(hook ->
                        JsonReport.identify(hook.id(), hookList.addObject()).put("event", hook.event()));
        return json.toPrettyString() + "\n";
    }

    private String name(ObjectId id) {
        boolean inReleaseNamespace = id.namespace().isEmpty() || id.namespace().equals(plan.namespace());
        return Text.oneLine(inReleaseNamespace ? id : id + " in " + id.namespace());
    }

    private static String sign(Action action) {
        return switch (action) {
            case CREATE -> "+";
            case UPDATE -> "~";
            case RECREATE -> "±";
            case DELETE -> "-";
            case REFUSED -> "!";
        };
    }

    private static String effect(Item item) {
        return Event.word(item.action())
                + (item.restartsPods() ? ", restarts its pods" : "")
                + (item.losesData() ? ", WITH ALL THE DATA THAT IT HOLDS" : "");
    }

    private static List<String> details(Item item, Palette palette) {
        List<String> lines = new ArrayList<>(item.note().lines().toList());
        item.overwrites().forEach(edit -> lines.add(palette.yellow("overwrites " + Text.oneLine(edit))));
        String previous = "";
        for (Field field : item.fields()) {
            lines.add(field.path().equals(previous) ? "…" : Text.oneLine(field.path()));
            field.removed().forEach(line -> lines.add(palette.red("- " + line)));
            field.added().forEach(line -> lines.add(palette.green("+ " + line)));
            previous = field.path();
        }
        return lines;
    }

    private String total(UnaryOperator<String> quote) {
        String counts = Stream.of(Action.values())
                .filter(action -> count(action) > 0)
                .map(action -> count(action) + (action == Action.REFUSED ? " " : " to ") + Event.word(action))
                .collect(Collectors.joining(", "));
        return "Plan for %s in %s, revision %s: %s%s."
                .formatted(
                        quote.apply(plan.release()),
                        quote.apply(plan.namespace()),
                        plan.revision(),
                        plan.items().isEmpty() ? "no changes" : counts,
                        plan.unchanged() == 0 ? "" : "; " + Words.count(plan.unchanged(), "object") + " unchanged");
    }

    private long count(Action action) {
        return plan.items().stream().filter(item -> item.action() == action).count();
    }
}
