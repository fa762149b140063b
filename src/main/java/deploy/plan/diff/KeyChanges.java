package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.report.PlanReport.KeyChange;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The changes that a reviewer looks for first: to images, hosts, ports and replica counts. */
public final class KeyChanges {
    private KeyChanges() {}

    /** @param before empty for a new object */
    public static List<KeyChange> between(Optional<KubeObject> before, KubeObject after) {
        List<KeyChange> changes = new ArrayList<>();
        for (KeyChange.Topic topic : KeyChange.Topic.values()) {
            List<String> old = before.map(object -> values(topic, object)).orElse(List.of());
            List<String> next = values(topic, after);
            KeyChange change = new KeyChange(
                    topic,
                    Lists.filter(old, value -> !next.contains(value)),
                    Lists.filter(next, value -> !old.contains(value)));
            // A declaration without a replica count leaves that to the server or an autoscaler.
            if (!change.gained().isEmpty() || (!change.lost().isEmpty() && topic != KeyChange.Topic.REPLICAS)) {
                changes.add(change);
            }
        }
        return changes;
    }

    private static List<String> values(KeyChange.Topic topic, KubeObject object) {
        List<JsonNode> containers = Lists.concat(
                Json.items(object.podSpec(), "/initContainers"), Json.items(object.podSpec(), "/containers"));
        List<String> values = switch (topic) {
            case IMAGE -> Lists.map(containers, container -> Json.text(container, "/image"));
            case HOST ->
                Lists.concat(
                        Json.texts(object.json(), "/spec/rules", "/host"),
                        Json.texts(object.json(), "/spec/listeners", "/hostname"),
                        Json.texts(object.json(), "/spec/hostnames", ""),
                        Json.texts(object.json(), "/spec/hosts", ""),
                        List.of(object.text("/spec/host")));
            case PORT ->
                Lists.concat(
                        Json.texts(object.json(), "/spec/ports", "/port"),
                        Json.texts(object.json(), "/spec/listeners", "/port"),
                        Lists.flatMap(containers, container -> Json.texts(container, "/ports", "/containerPort")));
            case REPLICAS ->
                List.of(
                        object.hasText("/spec/maxReplicas")
                                ? object.number("/spec/minReplicas", 1) + " to " + object.text("/spec/maxReplicas")
                                : object.text("/spec/replicas"));
        };
        return values.stream().filter(value -> !value.isEmpty()).distinct().toList();
    }
}
