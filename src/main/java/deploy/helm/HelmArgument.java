package deploy.helm;

/** One of the user's flags that Helm has to see. */
public record HelmArgument(Use use, String flag, String value) {
    /** Groups the flags, since not every Helm command accepts every flag. */
    public enum Use {
        /** Connection and repository settings, and where the chart comes from. */
        SOURCE,
        VALUES,
        /** Whether the last revision's values are reused. */
        OLD_VALUES,
        TEMPLATES,
        POST_RENDERER,
        /** --dependency-update changes the chart's folder, so no other command may read it meanwhile. */
        DEPENDENCIES,
        NAMING,
        /** Flags that affect only what a dry run prints. */
        PRINTING
    }

    @Override
    public String toString() {
        return flag + "=" + value;
    }
}
