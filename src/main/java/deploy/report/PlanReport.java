package deploy.report;

import deploy.model.ObjectId;
import java.util.List;
import java.util.Set;

/** What an upgrade would do. Its text is already free of secrets. */
public record PlanReport(
        String release,
        String namespace,
        int revision,
        List<Item> items,
        List<Hook> hooks,
        List<Kept> kept,
        int unchanged) {
    public enum Action {
        CREATE,
        UPDATE,
        RECREATE,
        DELETE,
        REFUSED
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

        public boolean losesData() {
            return action == Action.DELETE && HOLD_DATA.stream().anyMatch(id::is);
        }
    }

    /** It leaves the chart and stays in the cluster, which is no change. */
    public record Kept(ObjectId id, String reason) {}

    public record Hook(String event, ObjectId id) {}

    public List<String> refusals() {
        return items.stream()
                .filter(item -> item.action() == Action.REFUSED)
                .map(item -> item.id() + ": " + item.note())
                .toList();
    }
}
