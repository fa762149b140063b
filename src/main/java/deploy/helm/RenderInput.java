package deploy.helm;

import deploy.release.Release;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The release name, revision and history that Helm renders with.
 *
 * @param installs whether the templates see .Release.IsInstall. Helm then always renders .Release.Revision as 1, also over
 *     uninstalled history and with --replace
 * @param previous the revision whose values may be reused; an install has one when an earlier try failed
 */
public record RenderInput(String name, int revision, boolean installs, Optional<Release> previous) {
    /** The input for a Helm command that takes no release name. */
    static final RenderInput NAMELESS = first("");

    /** The input for a release that has no history. */
    public static RenderInput first(String name) {
        return new RenderInput(name, 1, true, Optional.empty());
    }

    /** The history for Helm's memory driver: one record with only the fields that Helm reads, numbered one below ours. */
    byte[] records() {
        ArrayNode records = Json.array();
        previous.filter(release -> !installs).ifPresent(release -> {
            ObjectNode record = records.addObject().put("name", name).put("namespace", release.namespace());
            record.put("version", revision - 1);
            record.putObject("info").put("status", "deployed");
            record.set("config", release.config());
            ObjectNode chart = record.putObject("chart");
            for (String field : List.of("values", "metadata")) {
                release.json().path("chart").optional(field).ifPresent(value -> chart.set(field, value));
            }
        });
        return Json.bytesForYamlReader(records);
    }
}
