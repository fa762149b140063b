package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.HandEdit;
import deploy.report.PlanReport.Item;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A plan's sections in reading order: risky changes come first, and a change to several objects is shown once. */
final class PlanOutline {
    /** The kinds of section, in the order in which they are printed. */
    enum Topic {
        REFUSED("!"),
        WARNED("!"),
        DELETED("-"),
        RECREATED("±"),
        KEPT("="),
        DIGEST("#"),
        RBAC_UPDATED("~"),
        RBAC_CREATED("+"),
        RESTARTED("~"),
        CHANGED_HOOK(">"),
        UPDATED("~"),
        SHARED("~"),
        CREATED("+"),
        HOOK(">"),
        TRIAL(">"),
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

    /** A longer plan opens with a digest. */
    private static final int SCREEN_LINES = 40;

    private final PlanReport plan;

    /** For each field that changes alike in several objects, those objects. */
    private final Map<List<Field>, List<Item>> shared = new LinkedHashMap<>();

    private final List<Section> sections = new ArrayList<>();

    PlanOutline(PlanReport plan) {
        this.plan = plan;
        for (Item item : Lists.filter(plan.items(), item -> item.action() == Action.UPDATE)) {
            for (List<Field> change : byPath(item)) {
                shared.computeIfAbsent(change, key -> new ArrayList<>()).add(item);
            }
        }
        shared.values().removeIf(items -> items.size() < 2);
        shared.keySet().removeIf(change -> change.get(0).path().matches("(rules|subjects)(\\[.*)?"));
        addRefusals();
        addList(Topic.WARNED, Words.count(plan.warnings().size(), "warning"), plan.warnings());
        addChanges();
        addSharedChanges();
        plan.kept().forEach(kept -> add(Topic.KEPT, name(kept.id()), "kept", plain(kept.reason())));
        addUnchangedHooks();
        plan.trials()
                .forEach(each -> add(
                        Topic.TRIAL,
                        name(each.id()),
                        each.id().is("Pod") ? "canary" : "check",
                        plain(each.description())));
        addHandEdits();
        addList(Topic.UNCHECKED, "Not checked", plan.unchecked());
        List<Line> digest = PlanDigest.of(plan);
        if (!digest.isEmpty()
                && sections.stream()
                                .mapToInt(section -> 1 + section.details().size())
                                .sum()
                        > SCREEN_LINES) {
            add(Topic.DIGEST, "", "Hosts, ports, replicas and images", digest);
        }
        sections.sort(Comparator.comparing(Section::topic).thenComparing(section -> !section.losesData()));
    }

    List<Section> sections() {
        return sections;
    }

    private void addRefusals() {
        for (List<Item> items : Lists.groups(Lists.filter(plan.items(), Item::isRefused), this::details)) {
            addGroup(Topic.REFUSED, items, MAX_NAMES, "refused", details(items.get(0)));
        }
    }

    /** A section for each changed object, except one whose changes are all listed under the shared changes. */
    private void addChanges() {
        for (Item item : plan.items()) {
            if (!item.isRefused() && !(isQuiet(item) && details(item).isEmpty())) {
                sections.add(new Section(topic(item), name(item.id()), effect(item), details(item), item.losesData()));
            }
        }
    }

    private static boolean isQuiet(Item item) {
        boolean runsPods = item.restartsPods()
                || (item.isHook() && (item.id().is("Job") || item.id().is("Pod")));
        return item.action() == Action.UPDATE && !runsPods && !item.fields().isEmpty();
    }

    private void addSharedChanges() {
        for (List<List<Field>> changes : Lists.groups(shared.keySet(), shared::get)) {
            boolean onlyLabels =
                    changes.stream().allMatch(change -> change.get(0).path().startsWith("metadata.labels."));
            List<Line> details = Lists.flatMap(changes, PlanOutline::lines);
            List<Item> items = Objects.requireNonNull(shared.get(changes.get(0)));
            addGroup(Topic.SHARED, items, onlyLabels ? MAX_NAMES_FOR_LABELS : MAX_NAMES, "the same update", details);
        }
    }

    private void addUnchangedHooks() {
        Set<ObjectId> unchanged = new LinkedHashSet<>(Lists.map(plan.hooks(), PlanReport.Hook::id));
        Lists.filter(plan.items(), Item::isHook).forEach(changed -> unchanged.remove(changed.id()));
        unchanged.forEach(id -> add(Topic.HOOK, name(id), runsAs(id), List.of()));
    }

    private void addHandEdits() {
        for (List<HandEdit> edits : Lists.groups(plan.handEdits(), HandEdit::id)) {
            List<Line> lines = new ArrayList<>();
            for (HandEdit edit : edits) {
                String value = edit.value().isEmpty() ? "" : ": " + edit.value();
                lines.add(new Line(Tone.PLAIN, Text.oneLine(edit.path() + value + " (set by " + edit.manager() + ")")));
            }
            add(Topic.HAND_EDIT, name(edits.get(0).id()), "added by hand, and stays", lines);
        }
    }

    private void addList(Topic topic, String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            add(topic, "", heading, plain(String.join("\n", lines)));
        }
    }

    private void addGroup(Topic topic, List<Item> items, int mostNames, String effect, List<Line> details) {
        List<Line> lines = items.size() == 1 ? new ArrayList<>() : names(items, mostNames);
        lines.addAll(details);
        add(topic, items.size() == 1 ? name(items.get(0).id()) : items.size() + " objects", effect, lines);
    }

    private void add(Topic topic, String subject, String effect, List<Line> details) {
        sections.add(new Section(topic, subject, effect, details, false));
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
        boolean rbac = item.id().group().equals("rbac.authorization.k8s.io");
        return switch (item.action()) {
            case CREATE -> rbac ? Topic.RBAC_CREATED : Topic.CREATED;
            case UPDATE -> rbac ? Topic.RBAC_UPDATED : item.restartsPods() ? Topic.RESTARTED : Topic.UPDATED;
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
        List<PlanReport.Hook> runs =
                Lists.filter(plan.hooks(), hook -> hook.id().equals(id));
        String events = String.join(" and ", new LinkedHashSet<>(Lists.map(runs, PlanReport.Hook::event)));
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
        return Lists.concat(plain(Text.oneLine(change.get(0).path())), FieldLines.of(change));
    }

    private static List<Line> plain(String text) {
        return text.lines().map(line -> new Line(Tone.PLAIN, line)).toList();
    }

    private static List<List<Field>> byPath(Item item) {
        return Lists.groups(item.fields(), Field::path);
    }

    private String name(ObjectId id) {
        return name(id, plan.namespace());
    }

    static String name(ObjectId id, String releaseNamespace) {
        boolean inReleaseNamespace = id.namespace().isEmpty() || id.namespace().equals(releaseNamespace);
        return Text.oneLine(inReleaseNamespace ? id : id + " in " + id.namespace());
    }
}
