package deploy.kube;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The server's OpenAPI schemas, which every account may read. They tell what the server does with a declared field, where
 * no dry run is allowed. Each group version's document is large, so it is fetched only when it is asked about.
 */
public final class OpenApiSchemas {
    private final KubeClient cluster;
    private final Map<String, JsonNode> byVersion = new ConcurrentHashMap<>();

    public OpenApiSchemas(KubeClient cluster) {
        this.cluster = cluster;
    }

    /** The schema of one place in an object. A missing node stands for one that allows anything. */
    public record Schema(JsonNode node, JsonNode all) {
        /** Empty if the server drops a field of this name. */
        public Optional<Schema> field(String name) {
            JsonNode own = resolved();
            boolean open = !own.has("properties")
                    || own.has("additionalProperties")
                    || Json.flag(own, "/x-kubernetes-preserve-unknown-fields");
            return own.path("properties")
                    .optional(name)
                    .or(() -> Optional.of(own.path("additionalProperties")).filter(any -> open))
                    .map(found -> new Schema(found, all));
        }

        public Schema item() {
            return new Schema(resolved().path("items"), all);
        }

        public boolean hasDefault(JsonNode value) {
            return Json.same(node.path("default"), value);
        }

        private JsonNode resolved() {
            String reference = Json.text(node, node.has("$ref") ? "/$ref" : "/allOf/0/$ref");
            return reference.isEmpty() ? node : all.path(reference.substring(reference.lastIndexOf('/') + 1));
        }
    }

    /** A server before Kubernetes 1.24 has no such documents, and then the schema allows anything. */
    public Schema of(KubeObject object) {
        JsonNode all = byVersion.computeIfAbsent(object.apiVersion(), this::fetch);
        Predicate<JsonNode> isIt = kind -> Json.text(kind, "/kind").equals(object.kind())
                && object.apiVersion()
                        .equals((Json.text(kind, "/group") + "/" + Json.text(kind, "/version")).replaceFirst("^/", ""));
        return new Schema(
                Lists.first(
                                all.values(),
                                schema -> Lists.any(Json.items(schema, "/x-kubernetes-group-version-kind"), isIt))
                        .orElse(MissingNode.getInstance()),
                all);
    }

    private JsonNode fetch(String apiVersion) {
        return ApiException.unlessForbidden(() -> cluster.find("/openapi/v3" + ApiResource.root(apiVersion)))
                .flatMap(found -> found)
                .orElseGet(Json::object)
                .at("/components/schemas");
    }
}
