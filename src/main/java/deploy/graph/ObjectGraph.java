package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A set of objects, each with its namespace, and how they refer to one another. */
public final class ObjectGraph {
    private final Map<ObjectId, KubeObject> byId = new LinkedHashMap<>();
    private final List<KubeObject> objects;

    /** An object may come in several versions. {@link #find} then gives the last. */
    public ObjectGraph(Collection<KubeObject> objects) {
        this.objects = List.copyOf(objects);
        objects.forEach(object -> byId.put(object.id(), object));
    }

    public ObjectGraph and(Collection<KubeObject> more) {
        return new ObjectGraph(Lists.concat(objects, more));
    }

    public List<KubeObject> objects() {
        return objects;
    }

    public Optional<KubeObject> find(ObjectId id) {
        return Optional.ofNullable(byId.get(id));
    }

    public boolean has(ObjectId id) {
        return byId.containsKey(id);
    }

    public Stream<KubeObject> ofKind(String builtInKind) {
        return objects.stream().filter(object -> object.is(builtInKind));
    }

    public Stream<Workload> workloads() {
        return objects.stream().flatMap(object -> Workload.of(object).stream());
    }

    /** The workloads whose pods the Service selects. */
    public Stream<Workload> behind(KubeObject service) {
        return workloads().filter(workload -> Services.selects(service, workload));
    }

    /** Each reference that one of the objects makes, with the first object that makes it. */
    public Map<Reference, ObjectId> references() {
        Map<Reference, ObjectId> references = new LinkedHashMap<>();
        objects.forEach(user -> Reference.in(user).forEach(reference -> references.putIfAbsent(reference, user.id())));
        return references;
    }

    /** The workload that a HorizontalPodAutoscaler or a KEDA ScaledObject scales; empty for any other object. */
    public static Optional<ObjectId> scaleTarget(KubeObject scaler) {
        if (!scaler.is("HorizontalPodAutoscaler") && !scaler.kind().equals("ScaledObject")) {
            return Optional.empty();
        }
        JsonNode target = scaler.at("/spec/scaleTargetRef");
        return Optional.of(ObjectId.of(
                target.path("apiVersion").asString("apps/v1"),
                Json.text(target, "/kind").isEmpty() ? "Deployment" : Json.text(target, "/kind"),
                scaler.namespace(),
                Json.text(target, "/name")));
    }

    /** Whether the autoscaler scales this workload. Charts often name an old API version, so only kind and name count. */
    public static boolean scales(KubeObject scaler, ObjectId workload) {
        return scaleTarget(scaler)
                .filter(target -> target.namespace().equals(workload.namespace())
                        && target.kind().equals(workload.kind())
                        && target.name().equals(workload.name()))
                .isPresent();
    }
}
