package deploy.report;

import deploy.model.ObjectId;
import deploy.util.Lists;
import java.util.List;

/**
 * How the cluster differs from the last good revision of each release.
 *
 * @param failures for each release that could not be compared, why
 */
public record DriftReport(List<OfRelease> releases, List<String> failures) {
    /**
     * @param byControllers declared fields that a controller has changed, which are no drift
     * @param unchecked what could not be compared, and why
     */
    public record OfRelease(
            String release,
            String namespace,
            int revision,
            List<Item> items,
            List<Item> byControllers,
            List<String> unchecked,
            int unchanged) {}

    public enum State {
        CHANGED,
        MISSING,
        TERMINATING,
        /** A later revision, which did not succeed, has created it. */
        EXTRA,
        /** Another release has it now. */
        TAKEN_OVER
    }

    public record Item(ObjectId id, State state, List<Edit> edits) {}

    public enum Change {
        CHANGED,
        ADDED,
        REMOVED
    }

    /**
     * @param lines what the revision declares is removed, and what the cluster has is added
     * @param manager empty if the server has recorded none, as for a field that was removed
     */
    public record Edit(String path, Change change, List<PlanReport.Field> lines, String manager, String time) {}

    public boolean hasDrift() {
        return Lists.any(releases, release -> !release.items().isEmpty());
    }
}
