package deploy.saved;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Release;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that {@code deploy apply} needs. It holds what was rendered and what the reviewer saw, and no operations: the plan is
 * made again from it, and refused if it has outgrown the review.
 *
 * @param release the next record, as Helm rendered it
 * @param crds the chart's crds/
 * @param lookups the Secrets that the templates read, whose values are to be masked
 */
public record SavedPlan(
        Release release,
        List<KubeObject> crds,
        Set<ObjectId> lookups,
        ClusterIdentity cluster,
        BaseRevision base,
        ReviewedObjects reviewed,
        Settings settings) {
    /**
     * How the plan was asked for.
     *
     * @param flags as --name=value
     * @param variables those that stood in for flags
     * @param files the policy and rules files in base64, by the names that the flags give them
     * @param commit that of the CI job which made the plan; may be empty
     */
    public record Settings(
            List<String> flags,
            Map<String, String> variables,
            Map<String, String> files,
            int helmMajor,
            boolean hadCheckCommand,
            String commit) {}

    ObjectNode json() {
        ObjectNode json = Json.object().set("release", release.json());
        ArrayNode folder = json.putArray("crds");
        crds.forEach(crd -> folder.addObject().put("source", crd.source()).set("object", crd.json()));
        ArrayNode secrets = json.putArray("lookups");
        lookups.forEach(
                id -> secrets.addObject().put("namespace", id.namespace()).put("name", id.name()));
        json.set("cluster", cluster.json());
        json.set("base", base.json());
        json.set("reviewed", reviewed.json());
        settings.flags().forEach(json.putArray("flags")::add);
        settings.variables().forEach(json.putObject("variables")::put);
        settings.files().forEach(json.putObject("files")::put);
        return json.put("helmMajor", settings.helmMajor())
                .put("hadCheckCommand", settings.hadCheckCommand())
                .put("commit", settings.commit());
    }

    static SavedPlan of(JsonNode json) {
        return new SavedPlan(
                new Release((ObjectNode) json.path("release")),
                Lists.map(
                        Json.items(json, "/crds"),
                        crd -> new KubeObject((ObjectNode) crd.path("object"), Json.text(crd, "/source"))),
                Set.copyOf(Lists.map(
                        Json.items(json, "/lookups"),
                        id -> new ObjectId("", "Secret", Json.text(id, "/namespace"), Json.text(id, "/name")))),
                ClusterIdentity.of(json.path("cluster")),
                BaseRevision.of(json.path("base")),
                ReviewedObjects.of(json.path("reviewed")),
                new Settings(
                        Json.texts(json, "/flags", ""),
                        Json.strings(json, "/variables"),
                        Json.strings(json, "/files"),
                        (int) Json.number(json, "/helmMajor", 0),
                        Json.flag(json, "/hadCheckCommand"),
                        Json.text(json, "/commit")));
    }
}
