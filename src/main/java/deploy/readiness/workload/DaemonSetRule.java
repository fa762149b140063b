package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Pod;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A DaemonSet is ready once each node that is up runs a ready pod of the current template. */
public final class DaemonSetRule implements WorkloadRule {
    private static final String GENERATION_ANNOTATION = "deprecated.daemonset.template.generation";
    private static final String GENERATION_LABEL = "pod-template-generation";

    /** The DaemonSet's desired count and pods, without the nodes that are down. */
    private record Coverage(KubeObject set, long desired, Set<String> down, OwnedPods up, OwnedPods updated) {
        boolean onDelete() {
            return set.text("/spec/updateStrategy/type").equals("OnDelete");
        }

        OwnedPods target() {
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
                    && target().areStablyReady(desired);
        }
    }

    @Override
    public List<ApiResource> children() {
        return List.of(ApiResource.CONTROLLER_REVISIONS, ApiResource.PODS);
    }

    @Override
    public boolean isOld(KubeObject pod, KubeObject podOwner, KubeObject workload) {
        return WorkloadRule.differ(pod.label(GENERATION_LABEL), workload.annotation(GENERATION_ANNOTATION));
    }

    @Override
    public Status evaluate(Snapshot snapshot) {
        if (!snapshot.isObserved()) {
            return Pending.unobserved();
        }
        KubeObject set = snapshot.live();
        long scheduled = set.number("/status/desiredNumberScheduled", 0);
        if (scheduled == 0) {
            return Ready.despite("no node matches it", false).withNoPodRan();
        }
        Set<String> down = snapshot.tolerance().requireReady() ? Set.of() : nodesDown(snapshot);
        // A pod on a node whose taints it does not tolerate is already left out of the desired number.
        long skipped = Math.max(0, down.size() - set.number("/status/numberMisscheduled", 0));
        OwnedPods up = OwnedPods.of(set, snapshot).where(pod -> !down.contains(nodeOf(pod)));
        Coverage coverage =
                new Coverage(set, Math.max(0, scheduled - skipped), down, up, up.where(isUpdated(snapshot)));
        return coverage.isDone() ? done(coverage) : pending(coverage, snapshot);
    }

    private static Ready done(Coverage coverage) {
        boolean outdated = coverage.up().areForbidden()
                ? coverage.set().number("/status/updatedNumberScheduled", 0) < coverage.desired()
                : coverage.outdated() > 0;
        boolean heldBack = coverage.onDelete() && outdated;
        if (!coverage.down().isEmpty()) {
            return Ready.despite("not waiting for nodes that are down: " + Words.some(coverage.down()), heldBack);
        }
        return heldBack && coverage.outdated() > 0
                ? Ready.despite("OnDelete holds back " + Words.count(coverage.outdated(), "pod"), true)
                : Ready.byCounts(heldBack);
    }

    private static Status pending(Coverage coverage, Snapshot snapshot) {
        boolean terminating = snapshot.owned(ApiResource.PODS).stream()
                .anyMatch(pod -> pod.isTerminating() && !coverage.down().contains(nodeOf(pod)));
        boolean podDue = coverage.up().list().size() < coverage.desired() && !terminating;
        List<Problem> creationErrors =
                podDue || coverage.isSurging() ? PodCreationErrors.inEvents(coverage.up()) : List.of();
        String stuck = ", but nodes that are down count against maxUnavailable: " + Words.some(coverage.down());
        String awaited = "updating its pods" + (coverage.down().isEmpty() || coverage.outdated() == 0 ? "" : stuck);
        Pending pending = coverage.target().pending(coverage.desired(), creationErrors, awaited);
        if (coverage.onDelete()) {
            return podDue ? pending : coverage.target().passIfOnlyUnready(pending);
        }
        String limit = coverage.set().text("/spec/updateStrategy/rollingUpdate/maxUnavailable");
        long maxUnavailable = terminating || coverage.outdated() > 0
                ? 0
                : SpareReplicas.scaled(limit, coverage.desired(), RoundingMode.UP);
        long available = coverage.set().number("/status/numberAvailable", 0);
        return SpareReplicas.pass(coverage.target(), pending, available, maxUnavailable)
                .orElse(pending);
    }

    /**
     * Compares revision hashes, since after a rollback the right pods carry an older generation. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/daemon/update.go
     */
    private static Predicate<KubeObject> isUpdated(Snapshot snapshot) {
        KubeObject set = snapshot.live();
        List<KubeObject> revisions = snapshot.owned(ApiResource.CONTROLLER_REVISIONS);
        List<KubeObject> current = Lists.filter(revisions, it -> templateOf(it).equals(set.at("/spec/template")));
        List<String> hashes = Lists.map(current, revision -> revision.label("controller-revision-hash"));
        String generation = set.annotation(GENERATION_ANNOTATION);
        boolean allUpdated = snapshot.cluster().isForbidden(ApiResource.CONTROLLER_REVISIONS, set.namespace())
                && set.number("/status/updatedNumberScheduled", 0) >= set.number("/status/desiredNumberScheduled", 0);
        return pod -> allUpdated
                || hashes.contains(pod.label("controller-revision-hash"))
                || (!generation.isEmpty() && pod.label(GENERATION_LABEL).equals(generation));
    }

    private static JsonNode templateOf(KubeObject revision) {
        JsonNode template = revision.at("/data/spec/template").deepCopy();
        return template instanceof ObjectNode patch ? patch.without("$patch") : template;
    }

    /** The nodes that are not awaited: they are down, and not by this DaemonSet's doing. */
    private static Set<String> nodesDown(Snapshot snapshot) {
        List<Pod> pods = Lists.map(snapshot.owned(ApiResource.PODS), pod -> new Pod(pod, snapshot));
        Map<String, List<Pod>> unready = pods.stream()
                .filter(pod -> pod.object().isTerminating() || !pod.isReady())
                .collect(Collectors.groupingBy(pod -> nodeOf(pod.object())));
        if (unready.isEmpty()) {
            return Set.of();
        }
        Predicate<KubeObject> updated = isUpdated(snapshot);
        boolean worksElsewhere = pods.stream().anyMatch(pod -> updated.test(pod.object()) && pod.isStablyReady());
        Set<String> down = new TreeSet<>();
        for (KubeObject node : snapshot.cluster().nodes()) {
            Condition ready = node.condition("Ready");
            List<Pod> there = unready.getOrDefault(node.name(), List.of());
            Predicate<Pod> suspect = pod -> mayHaveBroken(ready, pod, updated.test(pod.object()), worksElsewhere);
            if (!there.isEmpty() && !ready.isTrue() && Lists.none(there, suspect)) {
                down.add(node.name());
            }
        }
        return down;
    }

    /**
     * Whether the pod may have made its node unready. A dead node's Ready condition is Unknown; one that reports False
     * is alive, and may only lack the network plugin that this pod runs.
     */
    private static boolean mayHaveBroken(Condition nodeReady, Pod pod, boolean updated, boolean worksElsewhere) {

        boolean wentDownUnderIt = updated
                && !nodeReady.since().orElse(Instant.MIN).isBefore(pod.object().created());
        if (!nodeReady.isFalse()) {
            return wentDownUnderIt && pod.isNew() && !worksElsewhere;
        }
        boolean mayBePlugin =
                pod.object().flag("/spec/hostNetwork") && nodeReady.message().matches("(?is).*(network|cni).*");
        boolean ran = pod.containers().stream().anyMatch(container -> container.isRunning() || container.isDown());
        return mayBePlugin || (updated && (ran || wentDownUnderIt) && (pod.isNew() || !worksElsewhere));
    }

    /** Until it is scheduled, a daemon pod names its node only in its affinity. */
    private static String nodeOf(KubeObject pod) {
        String node = pod.text("/spec/nodeName");
        JsonNode required = pod.at("/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        return node.isEmpty() ? Json.text(required, "/nodeSelectorTerms/0/matchFields/0/values/0") : node;
    }
}
