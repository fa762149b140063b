package deploy.action;

import deploy.plan.fields.ObjectWriter;
import deploy.policy.Policy;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;

/**
 * How a run applies, waits and fails.
 *
 * @param description replaces the text of a success, unless empty
 */
public record RunOptions(
        Waiting waiting,
        boolean waitForJobs,
        boolean hooks,
        boolean test,
        OnFailure onFailure,
        ObjectWriter.Options writing,
        boolean recreatePods,
        String description,
        Policy policy,
        Tracker.Options tracking) {

    public enum Waiting {
        NONE,
        /** Not asked for: post hooks run right after the apply, as they do in Helm without --wait. */
        BY_DEFAULT,
        ASKED_FOR
    }

    public enum OnFailure {
        LEAVE,
        CLEAN_UP,
        ROLL_BACK
    }

    boolean awaits(TrackedResource subject) {
        return waiting != Waiting.NONE
                && !subject.policy().skip()
                && (waitForJobs || !subject.id().is("Job"));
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
