package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import deploy.yaml.Yaml;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * What Helm's dry run has printed.
 *
 * @param format the value of --output; empty for a table
 */
record DryRunOutput(String text, String format) {
    private static final String MANIFEST = "MANIFEST:\n";

    private boolean isRecord() {
        return format.matches("(?i)json|yaml");
    }

    DryRunOutput withManifest(UnaryOperator<String> change) {
        if (isRecord()) {
            return new DryRunOutput(inRecord(change), format);
        }
        // Helm prints a line break after the manifest.
        int end = Math.max(manifestStart(), notesStart() - 1);
        return new DryRunOutput(
                text.substring(0, manifestStart())
                        + change.apply(text.substring(manifestStart(), end))
                        + text.substring(end),
                format);
    }

    DryRunOutput withoutNotes() {
        return isRecord() ? this : new DryRunOutput(text.substring(0, notesStart()), format);
    }

    private int manifestStart() {
        return ("\n" + text).indexOf("\n" + MANIFEST) + MANIFEST.length();
    }

    private int notesStart() {
        int found = text.indexOf("\nNOTES:\n", manifestStart() - 1);
        return found < 0 ? text.length() : found + 1;
    }

    /** Progress and OCI digests may come before the record. */
    private String inRecord(UnaryOperator<String> change) {
        boolean json = format.equalsIgnoreCase("json");
        int start =
                json ? text.stripTrailing().lastIndexOf('\n') + 1 : Math.max(0, ("\n" + text).indexOf("\nchart:\n"));
        byte[] printed = text.substring(start).getBytes(UTF_8);
        ObjectNode record = (ObjectNode) (json ? Json.parse(printed) : Yaml.read(printed, "Helm's dry run"));
        record.put("manifest", change.apply(Json.text(record, "/manifest")));
        return text.substring(0, start) + (json ? new String(Json.bytes(record), UTF_8) + "\n" : Yaml.write(record));
    }
}
