package deploy.plan.diff;

/** How much of a difference is shown. */
public enum Detail {
    /** Only the first changed line of each field. It takes no line diff, so it may come before an undo. */
    FIRST_LINE,
    /** What fits a review: a CRD's schema and a rewritten text are summarised, and a variable takes one line. */
    SHORT,
    FULL
}
