package deploy.model;

import deploy.util.Json;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a workload's pods read when they start. */
public final class PodReferences {
    private PodReferences() {}

    /** The names of the objects of this kind; none for an object without pods. */
    public static Set<String> of(KubeObject workload, String kind) {
        JsonNode pod = workload.podSpec();
        Stream<String> names = switch (kind) {
            case "Secret" ->
                Stream.concat(texts(pod, "secretName"), namesUnder(pod, "secretRef", "secretKeyRef", "secret"));
            case "ConfigMap" -> namesUnder(pod, "configMapRef", "configMapKeyRef", "configMap");
            case "PersistentVolumeClaim" -> texts(pod, "claimName");
            case "ServiceAccount" -> texts(pod, "serviceAccountName");
            default -> Stream.empty();
        };
        return names.filter(name -> !name.isEmpty()).collect(Collectors.toSet());
    }

    private static Stream<String> texts(JsonNode pod, String field) {
        return pod.findValues(field).stream().map(value -> Json.text(value, ""));
    }

    private static Stream<String> namesUnder(JsonNode pod, String... fields) {
        return Stream.of(fields)
                .flatMap(field -> pod.findValues(field).stream())
                .map(reference -> Json.text(reference, "/name"));
    }
}
