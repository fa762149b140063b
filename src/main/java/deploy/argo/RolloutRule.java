package deploy.argo;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Lookup;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.custom.GroupKind;
import deploy.readiness.workload.OwnedPods;
import deploy.readiness.workload.PodCreationErrors;
import deploy.readiness.workload.TemplateEdits;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An Argo Rollout: its status gives the controller's progress, which its ReplicaSets and pods must confirm.
 *
 * @param rollback a rollback is ready only once the restored pods alone are serving
 */
public record RolloutRule(boolean rollback) implements WorkloadRule {
    public static final GroupKind KIND = new GroupKind("argoproj.io", Rollouts.KIND);

    /** How long a ReplicaSet or a referenced Deployment may take to come into view. */
    private static final Duration LAG = Duration.ofSeconds(5);

    /**
     * The validation errors that are about another object. See
     * https://github.com/argoproj/argo-rollouts/blob/master/pkg/apis/rollouts/validation/validation_references.go
     */
    private static final Pattern ABOUT_A_REFERENCE = Pattern.compile(
            "not found|has unmatch label|has no rules using|VirtualService has invalid|AnalysisTemplate |\\.templates: ");

    public RolloutRule() {
        this(false);
    }

    @Override
    public WorkloadRule restoring() {
        return new RolloutRule(true);
    }

    /** A user's expression may hold while the version that is being rolled back still serves. */
    @Override
    public boolean isMandatory() {
        return rollback;
    }

    @Override
    public List<ApiResource> children() {
        return List.of(ApiResource.REPLICA_SETS, ApiResource.PODS);
    }

    @Override
    public boolean isOld(KubeObject pod, KubeObject podOwner, KubeObject workload) {
        return WorkloadRule.differ(podOwner.label(Rollouts.HASH_LABEL), new RolloutStatus(workload).currentHash());
    }

    @Override
    public String currentStep(KubeObject rollout) {
        return rollout.text("/status/currentStepIndex");
    }

    @Override
    public boolean isInQuietStep(KubeObject rollout) {
        return new RolloutStatus(rollout).isInPauseOrAnalysis();
    }

    @Override
    public boolean usesTemplateOf(KubeObject rollout, KubeObject other) {
        return other.is("Deployment")
                && new RolloutStatus(rollout).referencedDeployment().equals(Optional.of(other.name()));
    }

    @Override
    public Status evaluate(Snapshot snapshot) {
        RolloutStatus rollout = new RolloutStatus(snapshot.live());
        if (!rollout.isObserved()) {
            return Pending.unobserved();
        }
        if (rollout.isInvalid()) {
            return invalid(rollout);
        }
        Optional<String> name = rollout.referencedDeployment();
        if (name.isEmpty()) {
            return ofTemplate(snapshot.live(), rollout, snapshot);
        }
        Lookup lookup = snapshot.find(ApiResource.DEPLOYMENTS, name.get());
        if (lookup.object().isEmpty()) {
            return new Provisional(Pending.unobserved(), LAG, "workload", byStatus(rollout, snapshot));
        }
        String unseen = "its controller has not seen the change of Deployment/" + name.get() + " yet";
        KubeObject source = lookup.object().get();
        return rollout.hasObserved(source) ? ofTemplate(source, rollout, snapshot) : Pending.unobserved(unseen);
    }

    /**
     * An invalid reference gets a grace period: the Service, route or AnalysisTemplate may be applied after the
     * Rollout, and the controller checks again only every 20 s.
     */
    private static Status invalid(RolloutStatus rollout) {
        String why = rollout.describe();
        // The condition has one reason for all errors, so the message is matched, without the values that it quotes.
        String unquoted = rollout.message().replaceAll("\"[^\"]*\"", "");
        if (!ABOUT_A_REFERENCE.matcher(unquoted).find()) {
            return Failed.curable(why, "Correct the Rollout's spec.");
        }
        String advice = "Create or correct what it refers to, or correct the name in the chart.";
        return Pending.of(Problem.persistent("reference", true, why, advice));
    }

    /** Scaling updates observedGeneration alone, so the current ReplicaSet must be checked against the template. */
    private Status ofTemplate(KubeObject source, RolloutStatus rollout, Snapshot snapshot) {
        Status status = byStatus(rollout, snapshot);
        Optional<KubeObject> set = currentSet(rollout, snapshot);
        if (set.isEmpty()) {
            boolean onlyWaiting = status instanceof Pending pending
                    && pending.problems().stream().noneMatch(problem -> problem.reason() == Reason.PROMOTION_NEEDED);
            return onlyWaiting ? status : new Provisional(Pending.unobserved(), LAG, "no set", status);
        }
        JsonNode wanted = rollout.withoutEphemeralMetadata(TemplateEdits.comparable(source.at("/spec/template")));
        if (Json.contains(set.get().at("/spec/template"), wanted)) {
            return status;
        }
        Pending stale = Pending.unobserved("its status is still that of another template (ReplicaSet "
                + set.get().name() + ")");
        TrackedResource tracked = snapshot.tracked();
        KubeObject before = snapshot.run().before().get(source.uid());
        boolean sameTemplate = before != null && before.at("/spec/template").equals(source.at("/spec/template"));
        boolean hashLags = tracked.origin() == Origin.CHANGED
                && !sameTemplate
                && new RolloutStatus(tracked.applied()).currentHash().equals(rollout.currentHash());
        // If the hash is not just lagging, an admission webhook may have changed the ReplicaSet's template.
        Duration grace = snapshot.tolerance().failureGrace();
        return hashLags ? stale : new Provisional(stale, grace, rollout.currentHash(), status);
    }

    private Status byStatus(RolloutStatus rollout, Snapshot snapshot) {
        long desired = snapshot.desiredReplicas();
        Optional<OwnedPods> pods = currentSet(rollout, snapshot).map(set -> OwnedPods.of(set, snapshot));
        String state = rollout.describe() + replicaSetCounts(snapshot);
        Pending pending = pods.map(found -> pending(found, desired, state))
                .orElse(Pending.because(state).with(Reason.PROGRESSING));
        boolean leftOver = snapshot.isReapplied()
                && rollout.keepsFailureOf(snapshot.tracked().applied());
        if (rollout.hasFailed() && !leftOver && !(rollback && rollbackClearsAbort(rollout, snapshot))) {
            return new Failed(failure(rollout).atSiteOf(pending.worst()));
        }
        if (rollback && (!rollout.isStable() || servesAnotherVersion(rollout, snapshot))) {
            return withPromotion(pending, rollout);
        }
        if (rollout.awaitsPromotion()) {
            long share = pods.map(found -> found.owner().number("/spec/replicas", 0))
                    .orElse(snapshot.live().number("/status/updatedReplicas", 0));
            // A rollback gets here only if it is complete, so it needs all its pods and not just a canary's share.
            boolean canaryReady = pods.isEmpty() || pods.get().areStablyReady(rollback ? desired : share);
            boolean heldBack = !rollout.isStable() || servesAnotherVersion(rollout, snapshot);
            if (canaryReady) {
                Ready paused = Ready.despite("paused, awaiting promotion", heldBack);
                return share > 0 ? paused : paused.withNoPodRan();
            }
            return rollback ? withPromotion(pending, rollout) : pending;
        }
        if (rollout.isHealthy()
                && pods.map(found -> found.areStablyReady(desired)).orElse(true)) {
            return Status.READY;
        }
        if (rollout.isFullyPromoted()
                && pods.filter(found -> areAvailable(found, desired)).isPresent()) {
            Ready wedged = wedged(rollout, snapshot);
            return new Provisional(pending, snapshot.tolerance().failureGrace(), state + wedged.warning(), wedged);
        }
        for (Problem problem : new AnalysisJobs(snapshot).problems()) {
            pending = pending.and(problem);
        }
        return pending;
    }

    private static Problem failure(RolloutStatus rollout) {
        String advice = (rollout.hasOtherStableVersion() ? "Stable pods still serve. " : "") + "Deploy a fix";
        String retry = ", or: kubectl argo rollouts retry rollout "
                + rollout.rollout().name() + " -n " + rollout.rollout().namespace();
        Problem problem = Problem.fatal(rollout.describe(), advice + (rollout.isAborted() ? retry : "."));
        return rollout.isAborted() ? problem : problem.with(Reason.CURABLE);
    }

    /**
     * A full promotion lifts an abort. That is right for an analysis that failed during the rollback, but not for a
     * template that had been aborted before it: promoting that would send all traffic to a version known to be bad.
     */
    private static boolean rollbackClearsAbort(RolloutStatus rollout, Snapshot snapshot) {
        RolloutStatus before = new RolloutStatus(snapshot.tracked().applied());
        boolean abortedBefore = before.isAborted() && before.currentHash().equals(rollout.currentHash());
        return rollout.isRecoveringFromAbort() || (rollout.isAborted() && !rollout.isStable() && !abortedBefore);
    }

    /** Under spec.paused the controller neither scales nor switches Services, whatever promoteFull says. */
    private static Pending withPromotion(Pending pending, RolloutStatus rollout) {
        if (!rollout.lacksFullPromotion() && !rollout.isPausedInSpec()) {
            return pending;
        }
        String paused = rollout.isPausedInSpec() ? ": spec.paused is set" : "";
        String advice = "Run: kubectl argo rollouts promote --full "
                + rollout.rollout().name() + " -n " + rollout.rollout().namespace();
        Problem unpromoted = Problem.waiting("the restored version is not fully promoted" + paused, advice);
        return pending.and(unpromoted.with(Reason.PROMOTION_NEEDED));
    }

    /** With routed traffic, old pods stay up for scaleDownDelaySeconds without serving. */
    private static boolean servesAnotherVersion(RolloutStatus rollout, Snapshot snapshot) {
        if (rollout.routesTraffic()) {
            return rollout.routesToAnotherVersion();
        }
        KubeObject live = snapshot.live();
        boolean podsVisible = Stream.of(ApiResource.REPLICA_SETS, ApiResource.PODS)
                .noneMatch(kind -> snapshot.cluster().isForbidden(kind, live.namespace()));
        return podsVisible
                ? !oldPods(rollout, snapshot).isEmpty()
                : live.number("/status/replicas", 0) > live.number("/status/updatedReplicas", 0);
    }

    private static Pending pending(OwnedPods pods, long desired, String state) {
        Pending pending = pods.pending(desired, PodCreationErrors.inStatus(pods), state);
        boolean saysSo = pending.worst().reason() == Reason.PROGRESSING;
        return saysSo ? pending : pending.and(Problem.waiting(state).with(Reason.PROGRESSING));
    }

    private static boolean areAvailable(OwnedPods pods, long desired) {
        return pods.areStablyReady(desired) && pods.owner().number("/status/availableReplicas", 0) >= desired;
    }

    private static List<String> oldPods(RolloutStatus rollout, Snapshot snapshot) {
        return snapshot.owned(ApiResource.REPLICA_SETS).stream()
                .filter(set -> !set.label(Rollouts.HASH_LABEL).equals(rollout.currentHash()))
                .flatMap(set -> OwnedPods.of(set, snapshot).list().stream())
                .map(pod -> pod.name())
                .sorted()
                .toList();
    }

    private static Ready wedged(RolloutStatus rollout, Snapshot snapshot) {
        List<String> oldPods = oldPods(rollout, snapshot);
        String left = oldPods.isEmpty() ? "" : "; old pods left: " + Words.some(oldPods);
        boolean heldBack = servesAnotherVersion(rollout, snapshot);
        return Ready.despite("judged by its pods, since its controller looks wedged", heldBack)
                .withWarning("fully promoted with every new pod ready, but its status stays \"" + rollout.describe()
                        + "\"" + left + "; restart the Argo Rollouts controller");
    }

    private static String replicaSetCounts(Snapshot snapshot) {
        String counts = snapshot.owned(ApiResource.REPLICA_SETS).stream()
                .filter(set -> set.number("/spec/replicas", 0) + set.number("/status/replicas", 0) > 0)
                .map(set -> set.name() + " " + set.number("/status/readyReplicas", 0) + "/"
                        + set.number("/spec/replicas", 0))
                .sorted()
                .collect(Collectors.joining(", "));
        return counts.isEmpty() ? "" : " (ready in ReplicaSets: " + counts + ")";
    }

    private static Optional<KubeObject> currentSet(RolloutStatus rollout, Snapshot snapshot) {
        List<KubeObject> sets = snapshot.owned(ApiResource.REPLICA_SETS);
        return Lists.first(sets, set -> set.label(Rollouts.HASH_LABEL).equals(rollout.currentHash()));
    }
}
