package deploy.plan;

import deploy.plan.fields.WriteMode;
import deploy.policy.CheckOptions;
import deploy.readiness.TrackedResource;

/**
 * The flags that shape a plan.
 *
 * @param hooks false under --no-hooks
 * @param restartPods Helm's --recreate-pods
 */
public record PlanOptions(
        Waiting waiting,
        boolean waitForJobs,
        boolean hooks,
        boolean restartPods,
        WriteMode writing,
        CheckOptions checks) {
    public enum Waiting {
        NONE,
        /** Waiting was not asked for, so post hooks run right after the apply, as they do in Helm without --wait. */
        BY_DEFAULT,
        ASKED_FOR
    }

    public boolean waits() {
        return waiting != Waiting.NONE;
    }

    /** Whether the verdict depends on this object. */
    public boolean awaits(TrackedResource tracked) {
        return waits()
                && !tracked.policy().skip()
                && (waitForJobs || !tracked.id().is("Job"));
    }
}
