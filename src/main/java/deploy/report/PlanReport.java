package deploy.report;

import deploy.model.ObjectId;
import deploy.redact.Redacted;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What an upgrade or a rollback would do.
 *
 * @param restores the revision that a rollback goes back to; 0 for an upgrade
 * @param comparedWith the stored revision that another is compared with; 0 for a plan
 * @param items every change, those of hooks too
 * @param hooks those that would run
 * @param trials the canaries and the checks
 * @param warnings those of the checks, each beginning with its object
 * @param unchecked what could not be checked, and why
 */
public record PlanReport(
        String release,
        String namespace,
        int revision,
        int restores,
        int comparedWith,
        List<Item> items,
        List<Hook> hooks,
        List<Trial> trials,
        List<Kept> kept,
        List<HandEdit> handEdits,
        List<String> warnings,
        List<String> unchecked,
        int unchanged) {
    public enum Action {
        CREATE,
        UPDATE,
        RECREATE,
        DELETE,
        REFUSED
    }

    /**
     * The lines that a field loses and gains at one place. A long text may change at several.
     *
     * @param path empty for the whole of a new object
     */
    public record Field(String path, List<Redacted> removed, List<Redacted> added, Context context) {
        public Field(String path, List<Redacted> removed, List<Redacted> added) {
            this(path, removed, added, Context.NONE);
        }

        /** A field whose lines a sentence stands in for, except those that it loses. */
        public static Field summary(String path, List<Redacted> lost, Redacted sentence) {
            return new Field(path, lost, List.of(), new Context(false, List.of(sentence), List.of()));
        }

        public Field withoutLines(Predicate<String> hidden) {
            Predicate<Redacted> shown = line -> !hidden.test(line.toString());
            List<Redacted> before = Lists.filter(context.before(), shown);
            Context around = new Context(context.skips(), before, Lists.filter(context.after(), shown));
            return new Field(path, Lists.filter(removed, shown), Lists.filter(added, shown), around);
        }
    }

    /**
     * The unchanged lines around a change.
     *
     * @param skips whether lines are left out between the field's last change and these
     */
    public record Context(boolean skips, List<Redacted> before, List<Redacted> after) {
        public static final Context NONE = new Context(false, List.of(), List.of());
    }

    /** What an object loses and gains of the values that a reviewer looks for first. */
    public record KeyChange(Topic topic, List<String> lost, List<String> gained) {
        public enum Topic {
            HOST,
            PORT,
            REPLICAS,
            IMAGE
        }
    }

    /**
     * @param overwrites the edits by hand that would be lost
     * @param hookEvents empty unless it is a hook, whose action says what becomes of it in the chart
     */
    public record Item(
            ObjectId id,
            Action action,
            List<Field> fields,
            boolean restartsPods,
            List<String> overwrites,
            String note,
            List<String> hookEvents,
            List<KeyChange> keyChanges) {
        private static final Set<String> HOLD_DATA =
                Set.of("PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition", "Namespace");

        public Item(
                ObjectId id,
                Action action,
                List<Field> fields,
                boolean restartsPods,
                List<String> overwrites,
                String note,
                List<String> hookEvents) {
            this(id, action, fields, restartsPods, overwrites, note, hookEvents, List.of());
        }

        public Item leadingWith(List<KeyChange> changes) {
            return new Item(id, action, fields, restartsPods, overwrites, note, hookEvents, changes);
        }

        public static Item plain(ObjectId id, Action action, String note) {
            return new Item(id, action, List.of(), false, List.of(), note, List.of());
        }

        /** The key changes go if the fields do, since they would show what has been left out. */
        public Item with(List<Field> other) {
            return other.equals(fields)
                    ? this
                    : new Item(id, action, other, restartsPods, overwrites, note, hookEvents);
        }

        public boolean isRefused() {
            return action == Action.REFUSED;
        }

        public boolean isHook() {
            return !hookEvents.isEmpty();
        }

        public boolean losesData() {
            return action == Action.DELETE && !isHook() && HOLD_DATA.stream().anyMatch(id::is);
        }
    }

    /** It leaves the chart and stays in the cluster, which is no change. */
    public record Kept(ObjectId id, String reason) {}

    /**
     * A field that a person added and the chart does not declare. It stays, which is no change.
     *
     * @param value empty unless it is a scalar that may be shown
     */
    public record HandEdit(ObjectId id, String path, String value, String manager) {}

    public record Hook(String event, ObjectId id) {}

    /** A canary's pod or a check, and what it does. It is no change. */
    public record Trial(ObjectId id, String description) {}

    /** The changes between two stored revisions. */
    public static PlanReport between(
            String release, String namespace, int from, int to, List<Item> items, int unchanged) {
        return new PlanReport(
                release, namespace, to, 0, from, items, List.of(), List.of(), List.of(), List.of(), List.of(),
                List.of(), unchanged);
    }

    /** Each reason once. */
    public List<String> refusals() {
        List<List<Item>> byReason = Lists.groups(Lists.filter(items, Item::isRefused), Item::note);
        return Lists.map(byReason, same -> Words.some(Lists.map(same, Item::id)) + ": " + same.get(0).note);
    }

    /** With other fields for each item, and the edits by hand of only some objects. */
    public PlanReport showing(Function<Item, List<Field>> fields, Predicate<ObjectId> edited) {
        List<Item> shown = Lists.map(items, item -> item.with(fields.apply(item)));
        List<HandEdit> edits = Lists.filter(handEdits, edit -> edited.test(edit.id()));
        return new PlanReport(
                release,
                namespace,
                revision,
                restores,
                comparedWith,
                shown,
                hooks,
                trials,
                kept,
                edits,
                warnings,
                unchecked,
                unchanged);
    }
}
