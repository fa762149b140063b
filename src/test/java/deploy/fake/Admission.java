package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the server does to an object before storing it: a few defaults, and a few of its validations. */
final class Admission {
    static final String CLAIM_PROTECTION = "kubernetes.io/pvc-protection";

    private static final Map<String, List<String>> IMMUTABLE = Map.of(
            "Deployment", List.of("spec.selector"),
            "DaemonSet", List.of("spec.selector"),
            "Job", List.of("spec.template"),
            "Secret", List.of("type"),
            "Service", List.of("spec.clusterIP"),
            "PersistentVolumeClaim", List.of("spec.accessModes", "spec.storageClassName", "spec.volumeName"));
    private static final String CLAIM_SIZE = "/spec/resources/requests/storage";

    private Admission() {}

    /** Drops nulls and empty metadata, and folds a Secret's stringData into its data. */
    static KubeObject decode(KubeObject sent) {
        ObjectNode json = (ObjectNode) Patches.merge(Json.object(), sent.json());
        json.withObjectProperty("metadata").removeIf(value -> value.isContainer() && value.isEmpty());
        if (sent.is("Secret")) {
            Json.strings(json, "/stringData")
                    .forEach((key, value) -> json.withObjectProperty("data")
                            .put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
            json.remove("stringData");
        }
        return KubeObject.of(json);
    }

    static KubeObject withDefaults(KubeObject object) {
        return object.edit(json -> {
            if (object.is("Secret") && !json.has("type")) {
                json.put("type", "Opaque");
            }
            if ((object.is("Deployment") || object.is("StatefulSet"))
                    && !json.path("spec").has("replicas")) {
                json.withObjectProperty("spec").put("replicas", 1);
            }
            if (object.is("Service")) {
                json.at("/spec/ports")
                        .forEach(port -> ((ObjectNode) port)
                                .put("protocol", port.path("protocol").asString("TCP")));
                json.withObjectProperty("spec")
                        .put("type", json.at("/spec/type").asString("ClusterIP"));
            }
        });
    }

    static void validate(ServedKind kind, KubeObject object) {
        if (object.is("Service")) {
            List<JsonNode> ports = object.items("/spec/ports");
            for (int i = 0; i < ports.size(); i++) {
                long port = Json.number(ports.get(i), "/port", 0);
                if (port < 1 || port > 65535) {
                    throw StatusError.invalid(
                            kind,
                            object.name(),
                            "spec.ports[" + i + "].port",
                            "Invalid value: " + port + ": must be between 1 and 65535, inclusive");
                }
            }
        }
    }

    static void validateUpdate(ServedKind kind, KubeObject live, KubeObject next) {
        Predicate<String> changed = field -> !live.at(pointer(field)).equals(next.at(pointer(field)));
        for (String field : Stream.concat(
                        Stream.of("metadata.uid"), IMMUTABLE.getOrDefault(live.kind(), List.of()).stream())
                .toList()) {
            if (changed.test(field) && !live.at(pointer(field)).isMissingNode()) {
                throw StatusError.invalid(
                        kind, live.name(), field, "Invalid value: " + next.at(pointer(field)) + ": field is immutable");
            }
        }
        if (live.flag("/immutable") && changed.test("data")) {
            throw StatusError.invalid(
                    kind, live.name(), "data", "Forbidden: field is immutable when `immutable` is set");
        }
        if (live.is("StatefulSet")
                && Stream.of("spec.selector", "spec.serviceName", "spec.volumeClaimTemplates")
                        .anyMatch(changed)) {
            throw StatusError.invalid(
                    kind,
                    live.name(),
                    "spec",
                    "Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', "
                            + "'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
        }
        if (live.is("PersistentVolumeClaim") && mebibytes(next.text(CLAIM_SIZE)) < mebibytes(live.text(CLAIM_SIZE))) {
            throw StatusError.invalid(
                    kind,
                    live.name(),
                    "spec.resources.requests.storage",
                    "Forbidden: field can not be less than status.capacity");
        }
    }

    private static long mebibytes(String quantity) {
        return Long.parseLong("0" + quantity.replaceFirst("[MG]i$", "")) * (quantity.endsWith("Gi") ? 1024 : 1);
    }

    private static String pointer(String field) {
        return "/" + field.replace('.', '/');
    }
}
