package deploy.report;

import deploy.model.ObjectId;
import deploy.report.format.JsonReport;
import deploy.report.format.Palette;
import deploy.util.Json;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What an upgrade would do. Its text is already free of secrets. */
public record PlanReport(
        String release, String namespace, int revision, List<Item> items, List<Hook> hooks, int unchanged) {
    /** One large CRD must not push a pull request's comment over its size limit. */
    private static final int MOST_LINES_IN_MARKDOWN = 100;

    public enum Action {
        CREATE("+"),
        UPDATE("~"),
        RECREATE("±"),
        DELETE("-"),
        REFUSED("!");

        private final String sign;

        Action(String sign) {
            this.sign = sign;
        }
    }

    /** The lines that a field loses and gains at one place. A long text may change at several. */
    public record Field(String path, List<String> removed, List<String> added) {}

    /** @param overwrites the edits by hand that would be lost */
    public record Item(
            ObjectId id,
            Action action,
            List<Field> fields,
            boolean restartsPods,
            List<String> overwrites,
            String note) {
        private static final Set<String> HOLD_DATA =
                Set.of("PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition", "Namespace");

        public static Item plain(ObjectId id, Action action, String note) {
            return new Item(id, action, List.of(), false, List.of(), note);
        }

        boolean losesData() {
            return action == Action.DELETE && HOLD_DATA.stream().anyMatch(id::is);
        }
    }

    public record Hook(String event, ObjectId id) {}

    public List<String> refusals() {
        return items.stream()
                .filter(item -> item.action() == Action.REFUSED)
                .map(item -> item.id() + ": " + item.note())
                .toList();
    }

    public String text(Palette palette) {
        List<String> lines = new ArrayList<>();
        for (Item item : items) {
            String heading = item.action().sign + " " + name(item.id()) + ": " + effect(item);
            lines.add(palette.bold(
                    switch (item.action()) {
                        case CREATE -> palette.green(heading);
                        case UPDATE, RECREATE -> palette.yellow(heading);
                        case DELETE, REFUSED -> palette.red(heading);
                    }));
            details(item, palette).forEach(line -> lines.add("    " + line));
        }
        hooks.forEach(hook -> lines.add("> " + name(hook.id()) + ": runs as a " + hook.event() + " hook"));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(total(Text::oneLine));
        return Text.withoutRunnerCommands(String.join("\n", lines)) + "\n";
    }

    public String markdown() {
        List<String> parts = new ArrayList<>(List.of("### " + total(Text::code) + "\n"));
        for (Item item : items) {
            String heading = Text.code(name(item.id())) + ": **" + effect(item) + "**\n";
            parts.add(item.losesData() ? "> [!CAUTION]\n> " + heading : heading);
            List<String> details = details(item, Palette.PLAIN);
            if (!details.isEmpty()) {
                parts.add(Text.fenced("diff", shortened(details)));
            }
        }
        hooks.forEach(hook -> parts.add(Text.code(name(hook.id())) + ": runs as a " + hook.event() + " hook\n"));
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
        ObjectNode plan = Json.object()
                .put("release", release)
                .put("namespace", namespace)
                .put("revision", revision)
                .put("unchanged", unchanged);
        ArrayNode changes = plan.putArray("changes");
        for (Item item : items) {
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
        ArrayNode hookList = plan.putArray("hooks");
        hooks.forEach(
                hook -> JsonReport.identify(hook.id(), hookList.addObject()).put("event", hook.event()));
        return plan.toPrettyString() + "\n";
    }

    private String name(ObjectId id) {
        boolean atHome = id.namespace().isEmpty() || id.namespace().equals(namespace);
        return Text.oneLine(atHome ? id : id + " in " + id.namespace());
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
                        quote.apply(release),
                        quote.apply(namespace),
                        revision,
                        items.isEmpty() ? "no changes" : counts,
                        unchanged == 0 ? "" : "; " + Words.count(unchanged, "object") + " unchanged");
    }

    private long count(Action action) {
        return items.stream().filter(item -> item.action() == action).count();
    }
}
