package deploy.helm;

/** One of the user's flags that Helm has to see. */
public record HelmArgument(Use use, String flag, String value) {
    /** Not every Helm command takes every flag. */
    public enum Use {
        /** Connection and repository settings, and where the chart comes from. */
        SOURCE,
        VALUES,
        /** What becomes of the last revision's values. */
        OLD_VALUES,
        TEMPLATES,
        POST_RENDERER,
        /** Changes the chart's folder, so nothing may read that meanwhile. */
        DEPENDENCIES,
        NAMING,
        /** Only for what a dry run prints. */
        PRINTING
    }

    @Override
    public String toString() {
        return flag + "=" + value;
    }
}
