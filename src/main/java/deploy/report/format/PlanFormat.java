package deploy.report.format;

import static deploy.report.format.JsonReport.identify;

import deploy.redact.Redacted;
import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import deploy.report.format.PlanOutline.Line;
import deploy.report.format.PlanOutline.Section;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

public record PlanFormat(PlanReport plan) {
    public String text(Palette palette) {
        return text(new PlanOutline(plan).sections(), total(Text::oneLine), palette);
    }

    static String text(List<Section> sections, String total, Palette palette) {
        List<String> lines = new ArrayList<>();
        for (Section section : sections) {
            // The text form leaves out the warnings, because they are already on stderr.
            if (section.topic() != PlanOutline.Topic.WARNED) {
                lines.add(heading(section, palette));
                section.details().forEach(line -> lines.add("    " + coloured(line, palette)));
            }
        }
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(total);
        return Text.withoutRunnerCommands(String.join("\n", lines)) + "\n";
    }

    public String markdown() {
        return new PlanMarkdown(total(Text::code), new PlanOutline(plan).sections()).text();
    }

    /** The JSON form lists changes in the order of the apply, and does not group those that repeat. */
    public String json() {
        ObjectNode json = Json.object().put("release", plan.release()).put("namespace", plan.namespace());
        json.put("revision", plan.revision()).put("unchanged", plan.unchanged());
        ArrayNode changes = json.putArray("changes");
        plan.items().forEach(item -> fill(changes.addObject(), item));
        ArrayNode keptList = json.putArray("kept");
        plan.kept().forEach(kept -> identify(kept.id(), keptList.addObject()).put("reason", kept.reason()));
        ArrayNode hookList = json.putArray("hooks");
        plan.hooks().forEach(hook -> identify(hook.id(), hookList.addObject()).put("event", hook.event()));
        ArrayNode canaries = json.putArray("canaries");
        ArrayNode checks = json.putArray("checks");
        plan.trials()
                .forEach(each -> identify(each.id(), (each.id().is("Pod") ? canaries : checks).addObject())
                        .put("description", each.description()));
        ArrayNode edits = json.putArray("handEdits");
        for (PlanReport.HandEdit edit : plan.handEdits()) {
            ObjectNode entry = identify(edit.id(), edits.addObject());
            entry.put("path", edit.path()).put("value", edit.value()).put("manager", edit.manager());
        }
        plan.warnings().forEach(json.putArray("warnings")::add);
        plan.unchecked().forEach(json.putArray("unchecked")::add);
        return json.toPrettyString() + "\n";
    }

    private String total(UnaryOperator<String> quote) {
        List<String> counts = new ArrayList<>();
        List<Action> actions = Lists.map(Lists.filter(plan.items(), item -> !item.isHook()), Item::action);
        for (Action action : Action.values()) {
            int count = Collections.frequency(actions, action);
            if (count > 0) {
                counts.add(count + (action == Action.REFUSED ? " " : " to ") + Event.word(action));
            }
        }
        List<Item> hooks = plan.items().stream().filter(Item::isHook).toList();
        if (!hooks.isEmpty()) {
            boolean allNew = hooks.stream().allMatch(hook -> hook.action() == Action.CREATE);
            counts.add(allNew ? Words.count(hooks.size(), "new hook") : Words.count(hooks.size(), "hook") + " changed");
        }
        String release = quote.apply(plan.release()) + " in " + quote.apply(plan.namespace());
        String rollback = plan.restores() == 0 ? "" : ", a rollback to revision " + plan.restores();
        String changes = counts.isEmpty() ? "no changes" : String.join(", ", counts);
        String unchanged = plan.unchanged() == 0 ? "" : "; " + Words.count(plan.unchanged(), "object") + " unchanged";
        String subject = plan.comparedWith() == 0
                ? "Plan for " + release + ", revision " + plan.revision() + rollback
                : "From revision " + plan.comparedWith() + " to revision " + plan.revision() + " of " + release;
        return subject + ": " + changes + unchanged + ".";
    }

    private static void fill(ObjectNode change, Item item) {
        identify(item.id(), change).put("action", Event.word(item.action()));
        change.put("restartsPods", item.restartsPods()).put("losesData", item.losesData());
        change.put("note", item.note());
        item.hookEvents().forEach(change.putArray("hookEvents")::add);
        item.overwrites().forEach(change.putArray("overwrites")::add);
        ArrayNode fields = change.putArray("fields");
        item.fields().forEach(field -> fill(fields.addObject(), field));
    }

    static ObjectNode fill(ObjectNode entry, Field field) {
        entry.put("path", field.path());
        addLines(field.removed(), entry.putArray("removed"));
        addLines(field.added(), entry.putArray("added"));
        addLines(field.context().before(), entry.putArray("before"));
        addLines(field.context().after(), entry.putArray("after"));
        return entry;
    }

    private static void addLines(List<Redacted> lines, ArrayNode list) {
        lines.forEach(line -> list.add(line.toString()));
    }

    private static String heading(Section section, Palette palette) {
        String subject = section.subject().isEmpty() ? "" : section.subject() + ": ";
        String text = section.topic().sign + " " + subject + section.effect();
        return switch (section.topic()) {
            case REFUSED, DELETED -> palette.bold(palette.red(text));
            case DIGEST -> palette.bold(text);
            case RECREATED, RBAC_UPDATED, RESTARTED, CHANGED_HOOK, UPDATED, SHARED ->
                palette.bold(palette.yellow(text));
            case RBAC_CREATED, CREATED -> palette.bold(palette.green(text));
            case WARNED, KEPT, HAND_EDIT, UNCHECKED -> palette.yellow(text);
            case HOOK, TRIAL -> text;
        };
    }

    private static String coloured(Line line, Palette palette) {
        return switch (line.tone()) {
            case PLAIN -> line.text();
            case REMOVED -> palette.red(line.text());
            case ADDED -> palette.green(line.text());
            case WARNING -> palette.yellow(line.text());
        };
    }
}
