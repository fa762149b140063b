package deploy.readiness;

/** The causes that some decision depends on. A problem's message tells all the others apart. */
public enum Reason {
    CACHE_NOT_SYNCED,
    GENERATION_NOT_OBSERVED,
    /** A controller is at work, and nothing is known to be wrong. */
    PROGRESSING,
    EXCEEDED_QUOTA,
    UNSCHEDULABLE,
    /** The registry denies the image, or does not have it. */
    PULL_REFUSED,
    /** A container without a probe has not yet run for {@code --stable-for}. */
    NOT_STABLE_YET,
    /** A probe is failing, or has had the container killed. */
    UNHEALTHY,
    /** A rollback is held up by an update's steps, pauses or analyses until the workload is promoted in full. */
    PROMOTION_NEEDED,
    /** A failure that a change to another object can cure. A failed Job or an aborted update never recovers. */
    CURABLE,
    OTHER
}
