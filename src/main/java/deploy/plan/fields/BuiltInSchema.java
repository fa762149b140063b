package deploy.plan.fields;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a merge must know of Kubernetes' own kinds. The source is the struct tags of https://github.com/kubernetes/api. */
final class BuiltInSchema {
    /** The lists whose patchMergeKey is the name. */
    private static final Set<String> MERGED_BY_NAME = Set.of("""
            containers initContainers env volumes imagePullSecrets resourceClaims schedulingGates secrets
            webhooks matchConditions variables""".split("\\s+"));

    private static final Map<String, String> OTHER_MERGE_KEYS = Map.of(
            "volumeMounts",
            "mountPath",
            "volumeDevices",
            "devicePath",
            "hostAliases",
            "ip",
            "topologySpreadConstraints",
            "topologyKey",
            "ownerReferences",
            "uid");

    /** The server refuses an object that has two fields of one of these sets. */
    private static final List<Set<String>> ONE_OF = List.of(
            Set.of("value", "valueFrom"),
            Set.of("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"),
            Set.of("exec", "httpGet", "tcpSocket", "grpc", "sleep"));

    private BuiltInSchema() {}

    /** Empty for a list that is replaced as a whole. A port's number alone would confuse TCP with UDP. */
    static List<String> mergeKeys(String kind, String list) {
        if (list.equals("ports")) {
            return List.of(kind.equals("Service") ? "port" : "containerPort", "protocol");
        }
        boolean atomic = kind.equals("ServiceAccount") && list.equals("imagePullSecrets");
        String key = MERGED_BY_NAME.contains(list) ? "name" : OTHER_MERGE_KEYS.get(list);
        return atomic || key == null ? List.of() : List.of(key);
    }

    /** Removes from a merged map the fields, left by a default or an edit, that rule out what the chart declares. */
    static void dropConflicting(String kind, String field, JsonNode desired, JsonNode live, ObjectNode merged) {
        Set<String> conflicting = new HashSet<>();
        Predicate<String> isSet = name ->
                desired.hasNonNull(name) && !desired.path(name).asString("set").isEmpty();
        Lists.filter(ONE_OF, group -> Lists.any(group, isSet)).forEach(conflicting::addAll);
        if (field.equals("volumes") && desired.valueStream().anyMatch(JsonNode::isObject)) {
            conflicting.addAll(merged.propertyNames());
        }
        if (kind.equals("PodDisruptionBudget")
                && (desired.hasNonNull("minAvailable") || desired.hasNonNull("maxUnavailable"))) {
            conflicting.addAll(List.of("minAvailable", "maxUnavailable"));
        }
        boolean strategy = field.equals(kind.equals("StatefulSet") ? "updateStrategy" : "strategy");
        if (strategy
                && Json.text(merged, "/type").matches("Recreate|OnDelete")
                && !merged.path("type").equals(live.path("type"))) {
            conflicting.add("rollingUpdate");
        }
        // The server copies each of these two names to the other, which would undo a change to either.
        List<String> accounts = List.of("serviceAccountName", "serviceAccount");
        if (accounts.stream().anyMatch(name -> !merged.path(name).equals(live.path(name)))) {
            conflicting.addAll(accounts);
        }
        conflicting.removeIf(desired::hasNonNull);
        merged.remove(conflicting);
    }
}
