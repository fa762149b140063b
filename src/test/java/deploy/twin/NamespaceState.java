package deploy.twin;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A namespace's objects by id, its pods that are not terminating, and the release's revisions from the oldest on. */
record NamespaceState(Map<String, ObjectNode> objects, List<JsonNode> pods, List<StoredRevision> revisions) {
    static final NamespaceState EMPTY = new NamespaceState(Map.of(), List.of(), List.of());

    /** @param manifest the declared objects by id, with the ownership metadata that Helm adds */
    record StoredRevision(long number, String status, String description, Map<String, ObjectNode> manifest) {
        boolean is(String wanted) {
            return status.equals(wanted);
        }

        boolean failedAtAPreHook() {
            return description.contains("pre-upgrade hooks failed") || description.contains("failed pre-install");
        }

        JsonNode declared(String id, String pointer) {
            return manifest.containsKey(id) ? manifest.get(id).at(pointer) : MissingNode.getInstance();
        }
    }

    static NamespaceState of(Map<String, ObjectNode> objects, List<JsonNode> pods, List<JsonNode> records) {
        return new NamespaceState(
                objects,
                pods.stream()
                        .filter(pod -> pod.at("/metadata/deletionTimestamp").isMissingNode())
                        .toList(),
                records.stream()
                        .map(NamespaceState::decode)
                        .sorted(Comparator.comparingLong(StoredRevision::number))
                        .toList());
    }

    static ObjectNode markAsOwned(ObjectNode object) {
        object.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "Helm");
        object.withObject("/metadata/annotations")
                .put("meta.helm.sh/release-name", Programs.RELEASE)
                .put("meta.helm.sh/release-namespace", TwinNamespace.PLACEHOLDER);
        return object;
    }

    static boolean isMarkedAsOwned(JsonNode object) {
        return object.at("/metadata/annotations").has("meta.helm.sh/release-name");
    }

    boolean deployedDeclares(String id) {
        return revisions.stream()
                .anyMatch(revision ->
                        revision.is("deployed") && revision.manifest().containsKey(id));
    }

    Optional<StoredRevision> latest() {
        return revisions.stream().reduce((older, newer) -> newer);
    }

    boolean latestIs(String status) {
        return latest().filter(revision -> revision.is(status)).isPresent();
    }

    boolean has(String id) {
        return objects.containsKey(id);
    }

    /** What the latest revision declares, unless it is uninstalled. */
    Map<String, ObjectNode> manifest() {
        return latest().filter(latest -> !latest.is("uninstalled"))
                .map(StoredRevision::manifest)
                .orElse(Map.of());
    }

    boolean hasReadyPodOf(String workload) {
        return pods.stream()
                .filter(pod -> Json.text(pod, "/metadata/labels/workload").equals(App.label(workload)))
                .anyMatch(pod -> Json.flag(pod, "/status/containerStatuses/0/ready"));
    }

    boolean hasPodThatNames(String id) {
        return pods.stream()
                .anyMatch(pod -> PodInputs.required(pod.path("spec")).contains(id));
    }

    private static StoredRevision decode(JsonNode secret) {
        byte[] base64 = Base64.getDecoder().decode(Json.text(secret, "/data/release"));
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
            JsonNode record = Json.parse(new String(in.readAllBytes(), UTF_8));
            Map<String, ObjectNode> manifest = new HashMap<>();
            for (Yaml.Document document : Yaml.documents(Json.text(record, "/manifest"))) {
                manifest.put(Trees.id(document.content()), markAsOwned(Trees.fromApi(document.content())));
            }
            return new StoredRevision(
                    Json.number(record, "/version", 0),
                    Json.text(record, "/info/status"),
                    Json.text(record, "/info/description"),
                    manifest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
