package deploy.plan.check;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Warns of a rolling update that takes a ready pod from a StatefulSet which already has a member down. */
record DegradedStatefulSet(KubeClient client, ObjectChange change) {
    private static final String REVISION = "controller-revision-hash";

    /** The status alone tells this, so a StatefulSet with all its members ready costs no request. */
    static boolean isRolled(ObjectChange change) {
        if (!change.id().is("StatefulSet") || change.live().isEmpty()) {
            return false;
        }
        KubeObject live = change.live().get();
        long ready = live.number("/status/readyReplicas", 0);
        return ready > 0
                && ready < live.number("/spec/replicas", 1)
                && change.changesPodTemplate()
                && new Workload(change.after()).rollsPods();
    }

    Optional<CheckResult> check() {
        Workload now = new Workload(change.live().orElseThrow());
        Workload next = new Workload(change.after());
        List<KubeObject> ready = Lists.filter(
                list(ApiResource.PODS, now),
                pod -> now.controls(pod) && pod.condition("Ready").isTrue() && !pod.isTerminating());
        long start = now.object().number("/spec/ordinals/start", 0);
        long members = now.object().number("/spec/replicas", 1);
        List<String> down = LongStream.range(start, start + members)
                .filter(next::hasOrdinal)
                .mapToObj(ordinal -> change.id().name() + "-" + ordinal)
                .filter(name -> Lists.none(ready, pod -> pod.name().equals(name)))
                .toList();
        if (down.isEmpty() || !replacesOneOf(ready, now, next)) {
            return Optional.empty();
        }
        String message = "it is rolled while " + Words.some(down) + (down.size() == 1 ? " is" : " are") + " down ("
                + ready.size() + "/" + members + " ready); replacing a ready pod may cost it its quorum";
        return Optional.of(new CheckResult(change.id(), message, false));
    }

    /** A rollback of an update that stopped half way leaves alone the pods that the update never reached. */
    private boolean replacesOneOf(List<KubeObject> ready, Workload now, Workload next) {
        long first = next.object().number("/spec/ordinals/start", 0)
                + next.object().number("/spec/updateStrategy/rollingUpdate/partition", 0);
        List<KubeObject> rolled = Lists.filter(
                ready,
                pod -> next.ordinalOfPod(pod.id())
                        .filter(n -> n >= first && next.hasOrdinal(n))
                        .isPresent());
        List<String> revisions = Lists.map(rolled, pod -> pod.label(REVISION));
        if (revisions.isEmpty() || revisions.contains(now.object().text("/status/updateRevision"))) {
            return !revisions.isEmpty();
        }
        List<KubeObject> restored = Lists.filter(
                list(ApiResource.CONTROLLER_REVISIONS, now),
                revision -> isSameTemplate(revision.at("/data/spec/template"), next.template()));
        return !Lists.map(restored, KubeObject::name).containsAll(revisions);
    }

    private static boolean isSameTemplate(JsonNode one, JsonNode other) {
        return Stream.of("/spec", "/metadata/labels", "/metadata/annotations")
                .allMatch(part -> Json.same(one.at(part), other.at(part)));
    }

    private List<KubeObject> list(ApiResource kind, Workload set) {
        return client.list(kind, set.id().namespace(), Selector.byLabels(set.podSelector()));
    }
}
