package deploy.plan.delete;

/** When an object that has left the chart is deleted. {@link DeletionSchedule} has the rules. */
public enum When {
    /** It is in the way of a new object, or an undo removes it. */
    BEFORE_APPLY,
    /** After the apply and before the wait, as in Helm. */
    AFTER_APPLY,
    /** It is a workload that serves until its Services have other ready endpoints. */
    ONCE_REPLACED,
    /** The old pods may need it until the new ones are ready, or it cannot be brought back. */
    AFTER_SUCCESS
}
