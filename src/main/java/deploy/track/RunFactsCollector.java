package deploy.track;

import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.RunFacts;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Collects the {@link RunFacts}. */
final class RunFactsCollector {
    private final Instant since;
    private final Map<ObjectId, KubeObject> declared;
    private final Map<String, KubeObject> before = new ConcurrentHashMap<>();
    private final Set<ObjectId> changed = new HashSet<>();
    private final List<TrackedResource> autoscalers = new ArrayList<>();
    private List<KubeObject> later = List.of();

    RunFactsCollector(Instant since, List<KubeObject> declared) {
        this.since = since;
        this.declared = declared.stream()
                .collect(Collectors.toUnmodifiableMap(KubeObject::id, object -> object, (first, last) -> last));
    }

    /** Remembers a declared workload as it was before the apply, from an informer's first list. */
    void found(KubeObject object) {
        if (object.at("/spec/template").isObject() && declared.containsKey(object.id())) {
            before.putIfAbsent(object.uid(), object);
        }
    }

    void applied(TrackedResource tracked) {
        if (tracked.origin() != Origin.UNCHANGED && tracked.origin() != Origin.FOUND) {
            changed.add(tracked.id());
        }
        if (ObjectGraph.scaleTarget(tracked.applied()).isPresent()) {
            autoscalers.add(tracked);
        }
    }

    void appliesLater(List<KubeObject> objects) {
        later = List.copyOf(objects);
    }

    RunFacts facts() {
        return new RunFacts(since, declared, before, changed, autoscalers, later);
    }
}
