package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.util.Json;
import deploy.util.Words;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class DaemonSetRule implements Rule {
    /** The desired number and the pods leave out the nodes that are down. */
    private record Fleet(KubeObject set, long desired, Set<String> down, Pods up, Pods updated) {
        boolean onDelete() {
            return set.text("/spec/updateStrategy/type").equals("OnDelete");
        }

        Pods target() {
            return onDelete() ? up : updated;
        }

        int outdated() {
            return up.list().size() - updated.list().size();
        }

        boolean isSurging() {
            return !set.text("/spec/updateStrategy/rollingUpdate/maxSurge").matches("|0%?")
                    && updated.list().size() < desired;
        }

        boolean isDone() {
            return set.number("/status/numberAvailable", 0) >= desired
                    && (onDelete() || set.number("/status/updatedNumberScheduled", 0) >= desired)
                    && target().areProven(desired);
        }
    }

    @Override
    public Status judge(Snapshot snapshot) {
        if (!snapshot.isObserved()) {
            return Pods.unobserved();
        }
        KubeObject set = snapshot.live();
        long scheduled = set.number("/status/desiredNumberScheduled", 0);
        if (scheduled == 0) {
            return new Ready("no node matches it");
        }
        Set<String> down = nodesDown(snapshot);
        // A pod on a node whose taints it does not tolerate is already left out of the desired number.
        long excused = Math.max(0, down.size() - set.number("/status/numberMisscheduled", 0));
        Pods up = Pods.of(set, snapshot).where(pod -> !down.contains(nodeOf(pod)));
        Fleet fleet = new Fleet(set, Math.max(0, scheduled - excused), down, up, up.where(isUpdated(snapshot)));
        return fleet.isDone() ? done(fleet) : pending(fleet, snapshot);
    }

    private static Ready done(Fleet fleet) {
        if (!fleet.down().isEmpty()) {
            return new Ready("not waiting for nodes that are down: " + Words.some(fleet.down()));
        }
        return fleet.onDelete() && fleet.outdated() > 0
                ? new Ready("OnDelete holds back " + Words.count(fleet.outdated(), "pod"))
                : Status.READY;
    }

    private static Status pending(Fleet fleet, Snapshot snapshot) {
        boolean leaving = snapshot.around().ownedBy(fleet.set(), ApiResource.PODS).stream()
                .anyMatch(pod -> pod.isTerminating() && !fleet.down().contains(nodeOf(pod)));
        boolean podDue = fleet.up().list().size() < fleet.desired() && !leaving;
        List<Problem> refusals = podDue || fleet.isSurging() ? PodCreationErrors.inEvents(fleet.up()) : List.of();
        String awaited = fleet.down().isEmpty() || fleet.outdated() == 0
                ? "updating its pods"
                : "updating its pods, but nodes that are down count against maxUnavailable: "
                        + Words.some(fleet.down());
        Pending pending = fleet.target().pending(fleet.desired(), refusals, awaited);
        return fleet.onDelete() && !podDue ? fleet.target().pendingOrAwaitingAPerson(pending) : pending;
    }

    /** By hash: after a rollback, pods of the right template carry an older generation. */
    private static Predicate<KubeObject> isUpdated(Snapshot snapshot) {
        KubeObject set = snapshot.live();
        Set<String> hashes = snapshot.around().ownedBy(set, ApiResource.CONTROLLER_REVISIONS).stream()
                .filter(revision -> templateOf(revision).equals(set.at("/spec/template")))
                .map(revision -> revision.label("controller-revision-hash"))
                .collect(Collectors.toSet());
        String generation = set.annotation("deprecated.daemonset.template.generation");
        boolean allUpdated = !snapshot.around().canSee(ApiResource.CONTROLLER_REVISIONS, set.namespace())
                && set.number("/status/updatedNumberScheduled", 0) >= set.number("/status/desiredNumberScheduled", 0);
        return pod -> allUpdated
                || hashes.contains(pod.label("controller-revision-hash"))
                || (!generation.isEmpty()
                        && pod.label("pod-template-generation").equals(generation));
    }

    private static JsonNode templateOf(KubeObject revision) {
        JsonNode template = revision.at("/data/spec/template").deepCopy();
        return template instanceof ObjectNode patch ? patch.without("$patch") : template;
    }

    private static Set<String> nodesDown(Snapshot snapshot) {
        Set<String> troubled = snapshot.around().ownedBy(snapshot.live(), ApiResource.PODS).stream()
                .filter(pod -> pod.isTerminating() || !pod.condition("Ready").isTrue())
                .map(DaemonSetRule::nodeOf)
                .collect(Collectors.toSet());
        return troubled.isEmpty()
                ? Set.of()
                : snapshot.around().all(ApiResource.NODES, "").stream()
                        .filter(node -> troubled.contains(node.name())
                                && !node.condition("Ready").isTrue())
                        .map(KubeObject::name)
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Until it is scheduled, a daemon pod names its node only in its affinity. */
    private static String nodeOf(KubeObject pod) {
        String node = pod.text("/spec/nodeName");
        JsonNode required = pod.at("/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        return node.isEmpty() ? Json.text(required, "/nodeSelectorTerms/0/matchFields/0/values/0") : node;
    }
}
