package deploy.plan.fields;

/**
 * How existing objects are written.
 *
 * @param force Helm's --force: replace objects instead of patching them
 * @param keepEdits --force-conflicts=false: refuse to overwrite what a person has set
 * @param hooksHaveRun whether this run's hooks may have edited objects since it first checked them
 */
public record WriteMode(boolean force, boolean keepEdits, boolean hooksHaveRun) {
    public static final WriteMode PLAIN = new WriteMode(false, false);

    public WriteMode(boolean force, boolean keepEdits) {
        this(force, keepEdits, false);
    }

    public WriteMode afterHooks() {
        return new WriteMode(force, keepEdits, true);
    }

    /** A hook that scales a workload to zero leaves no field manager, and a refusal would leave the workload stopped. */
    boolean protects(Overwrite edit) {
        return keepEdits && edit.byPerson() && !(hooksHaveRun && edit.manager().isEmpty());
    }
}
