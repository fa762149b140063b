package deploy.helm;

import deploy.release.Release;
import deploy.util.Json;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a render starts from.
 *
 * @param installs whether the templates see an install
 * @param previous the revision whose values may be reused; an install has one when an earlier try failed
 */
public record RenderInput(String name, int revision, boolean installs, Optional<Release> previous) {
    /** For a command that takes no release name. */
    static final RenderInput NAMELESS = new RenderInput("", 1, true, Optional.empty());

    /** Only what Helm reads of the last revision. It numbers the next one from the version that it is given. */
    byte[] records() {
        ArrayNode records = Json.array();
        previous.filter(release -> !installs).ifPresent(release -> {
            ObjectNode record = records.addObject()
                    .put("name", name)
                    .put("namespace", release.namespace())
                    .put("version", revision - 1);
            record.putObject("info").put("status", "deployed");
            record.set("config", release.config());
            ObjectNode chart = record.putObject("chart");
            release.json().path("chart").optional("values").ifPresent(values -> chart.set("values", values));
            release.json().path("chart").optional("metadata").ifPresent(metadata -> chart.set("metadata", metadata));
        });
        return Json.bytesForYamlReader(records);
    }
}
