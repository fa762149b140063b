package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.HandEdit;
import deploy.report.PlanReport.Item;
import deploy.report.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan's sections in reading order: risky changes come first, and a change to several objects is shown once. */
final class PlanOutline {
    /** The kinds of section, in the order in which they are printed. */
    enum Topic {
        REFUSED("!"),
        WARNED("!"),
        DELETED("-"),
        RECREATED("±"),
        KEPT("="),
        RESTARTED("~"),
        CHANGED_HOOK(">"),
        UPDATED("~"),
        SHARED("~"),
        CREATED("+"),
        HOOK(">"),
        HAND_EDIT("*"),
        UNCHECKED("?");

        final String sign;

        Topic(String sign) {
            this.sign = sign;
        }
    }

    enum Tone {
        PLAIN,
        REMOVED,
        ADDED,
        WARNING
    }

    record Line(Tone tone, String text) {}

    /** The subject and the details may hold the chart's text and need escaping. The effect never does. */
    record Section(Topic topic, String subject, String effect, List<Line> details, boolean losesData) {}

    private static final int MAX_NAMES = 40;
    private static final int MAX_NAMES_FOR_LABELS = 4;
    private static final int WIDTH = 110;

    private final PlanReport plan;

    /** For each field that changes alike in several objects, those objects. */
    private final Map<List<Field>, List<Item>> shared = new LinkedHashMap<>();

    PlanOutline(PlanReport plan) {
        this.plan = plan;
        for (Item item : plan.items()) {
            if (item.action() == Action.UPDATE) {
                byPath(item)
                        .forEach(change -> shared.computeIfAbsent(change, key -> new ArrayList<>())
                                .add(item));
            }
        }
        shared.values().removeIf(items -> items.size() < 2);
    }

    List<Section> sections() {
        return Stream.of(refusals(), warnings(), changes(), sharedChanges(), kept(), hooks(), handEdits(), unchecked())
                .flatMap(Function.identity())
                .sorted(Comparator.comparing(Section::topic).thenComparing(section -> !section.losesData()))
                .toList();
    }

    private Stream<Section> refusals() {
        return grouped(plan.items().stream().filter(item -> item.action() == Action.REFUSED), Item::note).stream()
                .map(items -> several(
                        Topic.REFUSED,
                        items,
                        MAX_NAMES,
                        "refused",
                        plain(items.get(0).note())));
    }

    private Stream<Section> warnings() {
        return listUnlessEmpty(Topic.WARNED, Words.count(plan.warnings().size(), "warning"), plan.warnings());
    }

    /** A section for each changed object, except one whose changes are all listed under the shared changes. */
    private Stream<Section> changes() {
        return plan.items().stream()
                .filter(item -> item.action() != Action.REFUSED)
                .filter(item -> !isQuiet(item) || !details(item).isEmpty())
                .map(item -> new Section(topic(item), name(item.id()), effect(item), details(item), item.losesData()));
    }

    private static boolean isQuiet(Item item) {
        boolean runsPods = item.restartsPods()
                || (item.isHook() && (item.id().is("Job") || item.id().is("Pod")));
        return item.action() == Action.UPDATE && !runsPods && !item.fields().isEmpty();
    }

    private Stream<Section> sharedChanges() {
        return grouped(shared.entrySet().stream(), Map.Entry::getValue).stream().map(group -> {
            List<List<Field>> changes = group.stream().map(Map.Entry::getKey).toList();
            boolean onlyLabels =
                    changes.stream().allMatch(change -> change.get(0).path().startsWith("metadata.labels."));
            List<Line> details =
                    changes.stream().flatMap(change -> lines(change).stream()).toList();
            int maxNames = onlyLabels ? MAX_NAMES_FOR_LABELS : MAX_NAMES;
            return several(Topic.SHARED, group.get(0).getValue(), maxNames, "the same update", details);
        });
    }

    private Stream<Section> kept() {
        return plan.kept().stream()
                .map(kept -> new Section(Topic.KEPT, name(kept.id()), "kept", plain(kept.reason()), false));
    }

    /** A section for each hook that runs and has not changed. */
    private Stream<Section> hooks() {
        return plan.hooks().stream()
                .map(PlanReport.Hook::id)
                .distinct()
                .filter(id -> plan.items().stream()
                        .noneMatch(item -> item.isHook() && item.id().equals(id)))
                .map(id -> new Section(Topic.HOOK, name(id), runsAs(id), List.of(), false));
    }

    private Stream<Section> handEdits() {
        return grouped(plan.handEdits().stream(), HandEdit::id).stream()
                .map(edits -> new Section(
                        Topic.HAND_EDIT,
                        name(edits.get(0).id()),
                        "added by hand, and stays",
                        edits.stream()
                                .map(edit -> new Line(
                                        Tone.PLAIN,
                                        Text.oneLine(edit.path() + (edit.value().isEmpty() ? "" : ": " + edit.value())
                                                + " (set by " + edit.manager() + ")")))
                                .toList(),
                        false));
    }

    private Stream<Section> unchecked() {
        return listUnlessEmpty(Topic.UNCHECKED, "Not checked", plan.unchecked());
    }

    private static Stream<Section> listUnlessEmpty(Topic topic, String heading, List<String> lines) {
        Section section = new Section(topic, "", heading, plain(String.join("\n", lines)), false);
        return lines.isEmpty() ? Stream.empty() : Stream.of(section);
    }

    private Section several(Topic topic, List<Item> items, int mostNames, String effect, List<Line> details) {
        return items.size() == 1
                ? new Section(topic, name(items.get(0).id()), effect, details, false)
                : new Section(
                        topic,
                        items.size() + " objects",
                        effect,
                        Stream.concat(names(items, mostNames).stream(), details.stream())
                                .toList(),
                        false);
    }

    private List<Line> names(List<Item> items, int most) {
        List<String> names = items.stream().map(item -> name(item.id())).toList();
        List<Line> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder("in");
        for (int i = 0; i < Math.min(names.size(), most); i++) {
            if (i > 0 && line.length() + names.get(i).length() > WIDTH) {
                lines.add(new Line(Tone.PLAIN, line.toString()));
                line = new StringBuilder("  ");
            }
            line.append(' ').append(names.get(i)).append(i + 1 < Math.min(names.size(), most) ? "," : "");
        }
        String more = names.size() > most ? " and " + (names.size() - most) + " more" : "";
        lines.add(new Line(Tone.PLAIN, line + more));
        return lines;
    }

    private static Topic topic(Item item) {
        if (item.isHook()) {
            return Topic.CHANGED_HOOK;
        }
        return switch (item.action()) {
            case CREATE -> Topic.CREATED;
            case UPDATE -> item.restartsPods() ? Topic.RESTARTED : Topic.UPDATED;
            case RECREATE -> Topic.RECREATED;
            case DELETE -> Topic.DELETED;
            case REFUSED -> Topic.REFUSED;
        };
    }

    private String effect(Item item) {
        if (!item.isHook()) {
            return Event.word(item.action())
                    + (item.restartsPods() ? ", restarts its pods" : "")
                    + (item.losesData() ? ", WITH ALL THE DATA THAT IT HOLDS" : "");
        }
        String role = runsAs(item.id());
        return (role.isEmpty() ? "a " + String.join(" and ", item.hookEvents()) + " hook" : role)
                + switch (item.action()) {
                    case CREATE -> ", new";
                    case DELETE -> ", leaves the chart";
                    default -> ", changed";
                };
    }

    /** Says on which events the hook runs. Empty if it does not run in this plan. */
    private String runsAs(ObjectId id) {
        String events = plan.hooks().stream()
                .filter(hook -> hook.id().equals(id))
                .map(PlanReport.Hook::event)
                .distinct()
                .collect(Collectors.joining(" and "));
        return events.isEmpty() ? "" : "runs as a " + events + " hook";
    }

    private List<Line> details(Item item) {
        List<Line> lines = new ArrayList<>(plain(item.note()));
        item.overwrites().forEach(edit -> lines.add(new Line(Tone.WARNING, "overwrites " + Text.oneLine(edit))));
        byPath(item).stream()
                .filter(change -> item.action() != Action.UPDATE || !shared.containsKey(change))
                .forEach(change -> lines.addAll(lines(change)));
        return lines;
    }

    /** @param change all the places at which one field changes */
    private static List<Line> lines(List<Field> change) {
        List<Line> lines = new ArrayList<>(plain(Text.oneLine(change.get(0).path())));
        for (Field field : change) {
            if (field.context().skips()) {
                lines.add(new Line(Tone.PLAIN, "…"));
            }
            field.context().before().forEach(line -> lines.add(new Line(Tone.PLAIN, "  " + line)));
            field.removed().forEach(line -> lines.add(new Line(Tone.REMOVED, "- " + line)));
            field.added().forEach(line -> lines.add(new Line(Tone.ADDED, "+ " + line)));
            field.context().after().forEach(line -> lines.add(new Line(Tone.PLAIN, "  " + line)));
        }
        return lines;
    }

    private static List<Line> plain(String text) {
        return text.lines().map(line -> new Line(Tone.PLAIN, line)).toList();
    }

    private static List<List<Field>> byPath(Item item) {
        return grouped(item.fields().stream(), Field::path);
    }

    /** Groups by key, keeping the order in which the keys first appear. */
    private static <T> List<List<T>> grouped(Stream<T> members, Function<T, ?> key) {
        return List.copyOf(members.collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private String name(ObjectId id) {
        boolean inReleaseNamespace = id.namespace().isEmpty() || id.namespace().equals(plan.namespace());
        return Text.oneLine(inReleaseNamespace ? id : id + " in " + id.namespace());
    }
}
