package deploy.plan.fields;

/**
 * How existing objects are written.
 *
 * @param force Helm's --force: replace objects instead of patching them
 * @param keepEdits --force-conflicts=false: refuse to overwrite what a person has set
 */
public record WriteMode(boolean force, boolean keepEdits) {
    public static final WriteMode PLAIN = new WriteMode(false, false);
}
