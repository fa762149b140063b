package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Pod;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Deployment is ready once its new ReplicaSet has all its pods stably ready, and no old pod is left. */
public final class DeploymentRule implements WorkloadRule {
    private static final String REVISION = "deployment.kubernetes.io/revision";

    @Override
    public List<ApiResource> children() {
        return List.of(ApiResource.REPLICA_SETS, ApiResource.PODS);
    }

    @Override
    public boolean isOld(KubeObject pod, KubeObject podOwner, KubeObject workload) {
        return WorkloadRule.differ(podOwner.annotation(REVISION), workload.annotation(REVISION));
    }

    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject deployment = snapshot.live();
        if (deployment.flag("/spec/paused")) {
            boolean heldBack = !runsOnlyItsTemplate(snapshot);
            Ready paused = Ready.despite("paused: its pods are not updated until it is resumed", heldBack);
            boolean ran =
                    newReplicaSet(snapshot).filter(DeploymentRule::hasPods).isPresent();
            return heldBack && !ran ? paused.withNoPodRan() : paused;
        }
        if (!snapshot.isObserved()) {
            return Pending.unobserved();
        }
        long desired = snapshot.desiredReplicas();
        long updated = deployment.number("/status/updatedReplicas", 0);
        long old = deployment.number("/status/replicas", 0) - updated;
        boolean countsAgree =
                updated == desired && old == 0 && deployment.number("/status/availableReplicas", 0) >= desired;
        Optional<OwnedPods> pods = newReplicaSet(snapshot).map(set -> OwnedPods.of(set, snapshot));
        boolean forbidden = !snapshot.cluster().mayList(ApiResource.REPLICA_SETS, deployment.namespace());
        if (countsAgree && pods.map(found -> found.areStablyReady(desired)).orElse(forbidden || desired == 0)) {
            return Status.READY;
        }
        String awaited = updated >= desired && old > 0
                ? Words.count(old, "old pod") + " left"
                : "waiting for " + Words.count(desired, "available pod");
        Pending pending = pods.map(found -> found.pending(desired, PodCreationErrors.inStatus(found), awaited))
                .orElseGet(() -> withoutReplicaSet(deployment, awaited));
        boolean onlyNewPods = old == 0
                && Lists.none(pods(deployment, snapshot.cluster()), pod -> SpareReplicas.isAboutToGo(pod, snapshot));
        long available = deployment.number("/status/availableReplicas", 0);
        // A startup probe says how long the app may take, which the default deadline of ten minutes knows nothing of.
        boolean late = hasPassedItsDeadline(snapshot)
                && pods.stream().noneMatch(found -> Lists.any(found.list(), Pod::isUsingStartupProbe));
        return pods.filter(found -> onlyNewPods)
                .flatMap(found -> SpareReplicas.pass(found, pending, available, maxUnavailable(deployment, desired)))
                .orElseGet(() -> late ? pastDeadline(pending) : pending);
    }

    /**
     * The controller allows one pod if both limits come to zero. See ResolveFenceposts in
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/deployment/util/deployment_util.go
     */
    private static long maxUnavailable(KubeObject deployment, long desired) {
        JsonNode limits = deployment.at("/spec/strategy/rollingUpdate");
        long unavailable = SpareReplicas.scaled(Json.text(limits, "/maxUnavailable"), desired, RoundingMode.DOWN);
        long surge = SpareReplicas.scaled(Json.text(limits, "/maxSurge"), desired, RoundingMode.UP);
        return limits.isObject() && unavailable + surge == 0 ? 1 : unavailable;
    }

    /** Until the controller has observed a change, the Deployment's own counts are about the earlier template. */
    private static boolean runsOnlyItsTemplate(Snapshot snapshot) {
        KubeObject deployment = snapshot.live();
        JsonNode template = templateWithoutHash(deployment);
        Predicate<KubeObject> runsIt =
                set -> hasPods(set) && templateWithoutHash(set).equals(template);
        boolean countsApply = snapshot.isObserved() || Lists.any(snapshot.owned(ApiResource.REPLICA_SETS), runsIt);
        return countsApply
                && deployment.number("/status/replicas", 0) == deployment.number("/status/updatedReplicas", 0)
                && deployment.number("/status/availableReplicas", 0) >= snapshot.desiredReplicas();
    }

    private static boolean hasPods(KubeObject set) {
        return set.number("/status/replicas", 0) > 0;
    }

    private static Pending withoutReplicaSet(KubeObject deployment, String awaited) {
        Condition progressing = deployment.condition("Progressing");
        if (!progressing.reason().equals("ReplicaSetCreateError")) {
            return Pending.because(awaited).with(Reason.PROGRESSING);
        }
        String advice = "Check quotas and admission policies.";
        return Pending.of(Problem.persistent(PodCreationErrors.GRACE_KEY, false, progressing.message(), advice));
    }

    /**
     * Finds the ReplicaSet by its template, since under Recreate the revision annotation lags. So does
     * FindNewReplicaSet in
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/deployment/util/deployment_util.go
     */
    private static Optional<KubeObject> newReplicaSet(Snapshot snapshot) {
        JsonNode template = templateWithoutHash(snapshot.live());
        return snapshot.owned(ApiResource.REPLICA_SETS).stream()
                .filter(set -> templateWithoutHash(set).equals(template))
                .min(Comparator.comparing(KubeObject::created))
                .or(() -> byRevision(snapshot));
    }

    /** The fallback for a ReplicaSet whose template an admission webhook has changed. */
    private static Optional<KubeObject> byRevision(Snapshot snapshot) {

        String revision = snapshot.live().annotation(REVISION);
        boolean known = !revision.isEmpty() && snapshot.live().number("/status/updatedReplicas", 0) > 0;
        List<KubeObject> sets = snapshot.owned(ApiResource.REPLICA_SETS);
        return Lists.first(sets, set -> known && set.annotation(REVISION).equals(revision));
    }

    private static JsonNode templateWithoutHash(KubeObject owner) {
        JsonNode template = owner.at("/spec/template").deepCopy();
        if (template.at("/metadata/labels") instanceof ObjectNode labels) {
            labels.remove("pod-template-hash");
        }
        return template;
    }

    /** A deadline that had passed before the apply belongs to an earlier attempt. */
    private static boolean hasPassedItsDeadline(Snapshot snapshot) {
        Condition progressing = snapshot.live().condition("Progressing");
        Condition before = snapshot.tracked().applied().condition("Progressing");
        return progressing.reason().equals("ProgressDeadlineExceeded")
                && (snapshot.origin() == TrackedResource.Origin.FOUND || !progressing.equals(before));
    }

    private static Status pastDeadline(Pending pending) {
        Problem worst = pending.worst();
        String message = "its progress deadline has passed: " + worst.message();
        return new Failed(Problem.of(worst.signal(), message, worst.advice()).atSiteOf(worst));
    }
}
