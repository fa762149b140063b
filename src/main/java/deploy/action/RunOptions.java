package deploy.action;

import deploy.plan.DueHooks;
import deploy.plan.PlanOptions;
import deploy.policy.Policy;
import deploy.release.Release;
import deploy.track.Tracker;

/**
 * How a run applies, waits and fails.
 *
 * @param description replaces the text of a success, unless empty
 */
public record RunOptions(
        PlanOptions planning,
        boolean test,
        OnFailure onFailure,
        String description,
        Policy policy,
        Tracker.Options tracking) {
    public enum OnFailure {
        LEAVE,
        CLEAN_UP,
        ROLL_BACK
    }

    DueHooks withTests(DueHooks hooks, Release release, Policy policy) {
        return test ? hooks.withTests(release, policy) : hooks;
    }

    String descriptionOr(String usual) {
        return description.isEmpty() ? usual : description;
    }

    /** As in Helm, --cleanup-on-fail does nothing for an install. */
    boolean undoes(ReleaseAction operation) {
        return onFailure == OnFailure.ROLL_BACK
                || (onFailure == OnFailure.CLEAN_UP && operation != ReleaseAction.INSTALL);
    }
}
