package deploy.plan;

import deploy.graph.LabelSelectors;
import deploy.graph.Owner;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.KubeWriter;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds the labels that let a workload adopt what its predecessor has left, though its selector is another. Its controller
 * then replaces the old pods as in any update. A Deployment adopts a ReplicaSet by that object's own labels, whatever
 * its pods have; a StatefulSet and a DaemonSet adopt pods and ControllerRevisions.
 */
public record PodHandover(KubeClient cluster, KubeObject old, KubeObject next) {
    /**
     * A DaemonSet counts its templates from 1, and takes a pod with its present count for updated. See IsPodUpdated in
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/daemon/util/daemonset_util.go
     */
    private static final String TEMPLATE_GENERATION = "pod-template-generation";

    /**
     * @param labels a merge patch
     * @param owners replace the object's owner references
     */
    public record Relabel(ApiResource resource, KubeObject object, ObjectNode labels, Optional<ArrayNode> owners) {
        Relabel(ApiResource resource, KubeObject object, ObjectNode labels) {
            this(resource, object, labels, Optional.empty());
        }

        public void send(KubeWriter writer) {
            ObjectNode metadata = Json.object().put("uid", object.uid()).set("labels", labels);
            owners.ifPresent(references -> metadata.set("ownerReferences", references));
            writer.mergePatchMetadata(resource, object, metadata);
        }
    }

    /** What is still to be labelled. It finds the same objects before and after they are orphaned. */
    public List<Relabel> pending() {
        return old.at("/spec/selector").equals(next.at("/spec/selector"))
                ? List.of()
                : Lists.filter(all(), each -> !each.labels().isEmpty());
    }

    /** All that the old workload leaves, including the objects that need no new label. */
    List<Relabel> all() {
        List<Relabel> all = new ArrayList<>();
        if (old.is("Deployment")) {
            List<KubeObject> replicaSets = left(ApiResource.REPLICA_SETS);
            // The pods come first, since a ReplicaSet with its new labels may not be found again.
            replicaSets.forEach(set -> all.addAll(ofPods(set)));
            replicaSets.forEach(set -> all.add(new Relabel(ApiResource.REPLICA_SETS, set, toMatch(set))));
        } else {
            left(ApiResource.CONTROLLER_REVISIONS)
                    .forEach(each -> all.add(new Relabel(ApiResource.CONTROLLER_REVISIONS, each, toMatch(each))));
            for (KubeObject pod : left(ApiResource.PODS)) {
                if (old.is("DaemonSet") && pod.labels().containsKey(TEMPLATE_GENERATION)) {
                    all.add(new Relabel(ApiResource.PODS, pod, toMatch(pod).putNull(TEMPLATE_GENERATION)));
                } else if (old.is("DaemonSet")
                        || new Workload(old).ordinalOfPod(pod.id()).isPresent()) {
                    all.add(new Relabel(ApiResource.PODS, pod, toMatch(pod)));
                }
            }
        }
        return all;
    }

    /** A ReplicaSet's pods only gain labels, for the Services. With another value, their ReplicaSet would lose them. */
    private List<Relabel> ofPods(KubeObject replicaSet) {
        if (replicaSet.number("/status/replicas", 0) == 0) {
            return List.of();
        }
        Selector selector = Selector.byLabels(new Workload(replicaSet).podSelector());
        List<KubeObject> pods = Lists.filter(
                cluster.list(ApiResource.PODS, old.namespace(), selector),
                pod -> pod.controller().equals(replicaSet.uid()));
        return Lists.map(
                pods,
                pod -> new Relabel(
                        ApiResource.PODS, pod, toMatch(pod).remove(pod.labels().keySet())));
    }

    private List<KubeObject> left(ApiResource kind) {
        List<KubeObject> listed =
                cluster.list(kind, old.namespace(), Selector.byLabels(new Workload(old).podSelector()));
        return Lists.filter(
                listed,
                each -> LabelSelectors.matches(old.at("/spec/selector"), each.labels())
                        && Owner.of(each).stream().filter(Owner::controller).allMatch(owner -> owner.is(old.id())));
    }

    private ObjectNode toMatch(KubeObject object) {
        ObjectNode patch = selectorLabels(next);
        return patch.remove(Lists.filter(
                patch.propertyNames(),
                key -> Objects.equals(object.labels().get(key), patch.path(key).stringValue(null))));
    }

    /** A merge patch that gives each key of the workload's selector the value that it has in its template, or removes it. */
    static ObjectNode selectorLabels(KubeObject object) {
        Workload workload = new Workload(object);
        ObjectNode patch = Json.object();
        for (String key : Lists.concat(
                workload.matchLabels().keySet(),
                Json.texts(object.json(), "/spec/selector/matchExpressions", "/key"))) {
            patch.put(key, workload.podLabels().get(key));
        }
        return patch;
    }
}
