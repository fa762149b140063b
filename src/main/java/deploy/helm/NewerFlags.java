package deploy.helm;

import deploy.model.Manifest;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands in for the flags that the installed Helm 3 is too old to know. */
record NewerFlags(Helm helm, ChartRequest request) {
    private static final String HIDE_SECRET = "--hide-secret";
    private static final String HIDE_NOTES = "--hide-notes";
    private static final String SKIP_SCHEMA = "--skip-schema-validation";

    /** The minor version of Helm 3 that brought each flag. */
    private static final Map<String, Integer> SINCE = Map.of(HIDE_SECRET, 15, HIDE_NOTES, 16, SKIP_SCHEMA, 16);

    private static final Pattern HEADER = Pattern.compile("(---\\n)?(# Source: .*\\n)?");

    /** Only these flags wait for Helm's version. */
    boolean isUnknown(String flag) {
        Integer since = SINCE.get(flag);
        return since != null && helm.askVersion().get().isBefore3(since);
    }

    private boolean isLeftToUs(String flag) {
        return request.value(flag).matches("(?i)true|t|1") && isUnknown(flag);
    }

    /** Values that meet the schema render the same without the flag, and nothing can make this Helm take others. */
    String adviceOn(String stderr) {
        return stderr.contains("schema") && isLeftToUs(SKIP_SCHEMA)
                ? "\n" + SKIP_SCHEMA + " needs Helm 3." + SINCE.get(SKIP_SCHEMA) + " or later"
                : "";
    }

    /** The output of Helm's dry run, without what the flags would have hidden. */
    DryRunOutput applyTo(DryRunOutput output) {
        DryRunOutput shown = isLeftToUs(HIDE_SECRET) ? output.withManifest(NewerFlags::withoutSecrets) : output;
        return isLeftToUs(HIDE_NOTES) ? shown.withoutNotes() : shown;
    }

    private static String withoutSecrets(String manifest) {
        return String.join("", Lists.map(List.of(manifest.split("(?m)^(?=---$)")), NewerFlags::hiddenIfSecret));
    }

    private static String hiddenIfSecret(String document) {
        Matcher header = HEADER.matcher(document);
        if (!header.lookingAt() || Lists.none(Manifest.objects(document), object -> object.is("Secret"))) {
            return document;
        }
        return header.group() + "# HIDDEN: The Secret output has been suppressed\n";
    }
}
