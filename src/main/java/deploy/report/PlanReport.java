package deploy.report;

import deploy.common.Json;
import deploy.common.Words;
import deploy.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What an upgrade would do. Its text is already free of secrets. */
public record PlanReport(
        String release, String namespace, int revision, List<Item> items, List<Hook> hooks, int unchanged) {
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

    /** The lines that a field loses and gains. */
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
            String heading = heading(item);
            lines.add(palette.bold(
                    switch (item.action()) {
                        case CREATE -> palette.green(heading);
                        case UPDATE, RECREATE -> palette.yellow(heading);
                        case DELETE, REFUSED -> palette.red(heading);
                    }));
            details(item, palette).forEach(line -> lines.add("    " + line));
        }
        hooks.forEach(hook -> lines.add(Text.printable("> " + hook.id() + ": runs as a " + hook.event() + " hook")));
        lines.add((lines.isEmpty() ? "" : "\n") + total());
        return String.join("\n", lines) + "\n";
    }

    public String markdown() {
        StringBuilder page = new StringBuilder("### " + Text.markdown(total()) + "\n");
        for (Item item : items) {
            String heading = Text.markdown(heading(item).substring(2));
            page.append(item.losesData() ? "\n> [!CAUTION]\n> **" : "\n**")
                    .append(heading)
                    .append("**\n");
            List<String> details = details(item, Palette.PLAIN);
            if (!details.isEmpty()) {
                page.append('\n').append(Text.fenced("diff", details));
            }
        }
        hooks.forEach(hook -> page.append("\n- " + Text.markdown(hook.event() + " hook " + hook.id())));
        return page.append(hooks.isEmpty() ? "" : "\n").toString();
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

    private String heading(Item item) {
        String elsewhere =
                item.id().namespace().isEmpty() || item.id().namespace().equals(namespace)
                        ? ""
                        : " in " + item.id().namespace();
        return Text.oneLine(Text.printable(item.action().sign + " " + item.id() + elsewhere + ": "
                + Event.word(item.action())
                + (item.restartsPods() ? ", restarts its pods" : "")
                + (item.losesData() ? ", WITH ALL THE DATA THAT IT HOLDS" : "")));
    }

    private static List<String> details(Item item, Palette palette) {
        List<String> lines = new ArrayList<>(item.note().lines().toList());
        item.overwrites().forEach(edit -> lines.add(palette.yellow("overwrites " + Text.oneLine(edit))));
        for (Field field : item.fields()) {
            lines.add(Text.oneLine(field.path()));
            field.removed().forEach(line -> lines.add(palette.red("- " + line)));
            field.added().forEach(line -> lines.add(palette.green("+ " + line)));
        }
        return lines;
    }

    private String total() {
        String counts = Stream.of(Action.values())
                .filter(action -> count(action) > 0)
                .map(action -> count(action) + (action == Action.REFUSED ? " " : " to ") + Event.word(action))
                .collect(Collectors.joining(", "));
        return "Plan for " + release + " in " + namespace + ", revision " + revision + ": "
                + (items.isEmpty() ? "no changes" : counts) + "; " + Words.count(unchanged, "object") + " unchanged.";
    }

    private long count(Action action) {
        return items.stream().filter(item -> item.action() == action).count();
    }
}
