package deploy.track;

import static deploy.kube.ApiResource.PODS;

import deploy.expression.Reading;
import deploy.expression.WaitRule;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterView;
import deploy.readiness.CustomResourceRule;
import deploy.readiness.EventTime;
import deploy.readiness.HookOrder;
import deploy.readiness.Observation;
import deploy.readiness.PreexistingFailure;
import deploy.readiness.PvcRule;
import deploy.readiness.ReadinessRule;
import deploy.readiness.Reason;
import deploy.readiness.SimpleRules;
import deploy.readiness.Snapshot;
import deploy.readiness.Staleness;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.readiness.WorkloadRule;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.custom.GroupKind;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.PodRule;
import deploy.readiness.pod.Startup;
import deploy.readiness.workload.CronJobRule;
import deploy.readiness.workload.DaemonSetRule;
import deploy.readiness.workload.DeploymentRule;
import deploy.readiness.workload.JobRule;
import deploy.readiness.workload.OwnerRule;
import deploy.readiness.workload.ReplicaCount;
import deploy.readiness.workload.ReplicaSetRule;
import deploy.readiness.workload.StatefulSetRule;
import deploy.readiness.workload.TemplateEdits;
import deploy.readiness.workload.TerminatingPods;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The rule for each kind, and the checks that all kinds share.
 *
 * @param customWorkloads the rules for custom resources whose pods decide their readiness
 */
public record Rules(
        BooleanSupplier awaitLoadBalancers,
        CustomResources customResources,
        Map<GroupKind, WorkloadRule> customWorkloads) {
    /** The rules for a rollback. */
    public Rules restoring() {
        Map<GroupKind, WorkloadRule> restoring = new HashMap<>(customWorkloads);
        restoring.replaceAll((kind, rule) -> rule.restoring());
        return new Rules(awaitLoadBalancers, customResources, restoring);
    }

    /** A built-in kind without a rule, such as an Ingress, only has to exist. */
    private ReadinessRule rule(ObjectId id) {
        if (id.isCustom()) {
            ReadinessRule workload = customWorkloads.get(new GroupKind(id.group(), id.kind()));
            return workload != null ? workload : new CustomResourceRule(customResources);
        }
        return switch (id.group() + "/" + id.kind()) {
            case "apps/Deployment" -> new DeploymentRule();
            case "apps/StatefulSet" -> new StatefulSetRule();
            case "apps/DaemonSet" -> new DaemonSetRule();
            case "apps/ReplicaSet", "/ReplicationController" -> new ReplicaSetRule();
            case "batch/Job" -> new JobRule();
            case "batch/CronJob" -> new CronJobRule();
            case "/Pod" -> new PodRule();
            case "/PersistentVolumeClaim" -> new PvcRule();
            case "/Service" -> snapshot -> SimpleRules.service(snapshot.live(), awaitLoadBalancers);
            case "/Namespace" -> SimpleRules::namespace;
            case "autoscaling/HorizontalPodAutoscaler" -> SimpleRules::autoscaler;
            case "policy/PodDisruptionBudget" -> SimpleRules::disruptionBudget;
            case "apiextensions.k8s.io/CustomResourceDefinition" -> SimpleRules::crd;
            case "apiregistration.k8s.io/APIService" -> SimpleRules::apiService;
            default -> exists -> Status.READY;
        };
    }

    private OwnerRule owners() {
        return new OwnerRule(customResources, this::workloadRule);
    }

    Optional<WorkloadRule> workloadRule(ObjectId id) {
        return rule(id) instanceof WorkloadRule workload ? Optional.of(workload) : Optional.empty();
    }

    boolean isWorkload(ObjectId id) {
        return workloadRule(id).isPresent();
    }

    List<ApiResource> children(ObjectId id) {
        return workloadRule(id).map(WorkloadRule::children).orElse(List.of());
    }

    boolean mayOwnWorkloads(KubeObject object) {
        return owners().mayOwn(object);
    }

    /** Whether the object can stop being ready, and so is watched even if it looks ready at once. */
    public boolean canBecomeUnready(TrackedResource tracked) {
        boolean reportsStatus = tracked.id().isCustom() && tracked.resource().hasStatus();
        return isWorkload(tracked.id()) || reportsStatus || mayOwnWorkloads(tracked.applied());
    }

    /** Evaluates one object, with no side effects. The object is pending while any data that it needs may be stale. */
    public Status evaluate(Observation observed, ClusterView cluster) {
        Status status = status(observed.in(cluster));
        Optional<Staleness> stale = cluster.staleness().or(observed::staleness);
        return stale.isPresent() ? Pending.of(stale.get().problem()) : status;
    }

    private Status status(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        if (!runsToCompletion(live) && (snapshot.gone() || live.isTerminating())) {
            return hasFinished(live)
                    ? new Status.Ready("finished, and was cleaned up")
                    : Status.deleted(snapshot.gone() ? "was deleted during the wait" : "is being deleted");
        }
        Optional<WorkloadRule> workload = workloadRule(live.id());
        if (workload.isPresent()) {
            return TemplateEdits.judge(snapshot, () -> ofWorkload(workload.get(), snapshot));
        }
        Status own = limitStartup(PreexistingFailure.defer(this::byPolicyOrKind, snapshot), snapshot);
        return owners().mayOwn(live) && byPolicy(snapshot).isEmpty() ? owners().judge(own, snapshot) : own;
    }

    /** Whether a custom resource's own status was not ready when it was applied, which does not change the status. */
    boolean wasUnready(TrackedResource tracked) {
        JsonNode applied = tracked.applied().json();
        Reading reading = tracked.policy()
                .rule()
                .flatMap(rule -> rule.read(applied))
                .orElseGet(() -> customResources.read(applied));
        return reading instanceof Reading.Waiting || reading instanceof Reading.Failed;
    }

    /**
     * A Job or custom resource that this run found as it is counts as starting only if it began within the timeout, or in
     * a failed try at this revision. One that was ready before the apply is a victim.
     */
    private Status limitStartup(Status status, Snapshot snapshot) {
        TrackedResource tracked = snapshot.tracked();
        boolean isJob = tracked.id().is("Job");
        if (tracked.isWritten() || !(isJob || tracked.id().isCustom()) || !(status instanceof Pending pending)) {
            return status;
        }
        boolean recent = tracked.lastGood() != TrackedResource.LastGood.SAME
                || Startup.isRecent(
                        EventTime.ofLastWrite(tracked.applied()),
                        snapshot.tolerance().timeout(),
                        snapshot.now());
        return recent && (isJob || wasUnready(tracked)) ? pending : pending.notStarting();
    }

    private Status ofWorkload(WorkloadRule rule, Snapshot snapshot) {
        if (rule.isMandatory()) {
            Status own = rule.evaluate(snapshot);
            if (!(own instanceof Status.Ready)) {
                return own;
            }
        }
        Status status = PreexistingFailure.defer(this::byPolicyOrKind, snapshot);
        if (status instanceof Pending pending) {
            Pending explained = HookOrder.explain(TerminatingPods.explain(pending, rule, snapshot), snapshot);
            return snapshot.live().is("Job") ? limitStartup(explained, snapshot) : explained;
        }
        boolean byCounts =
                !runsToCompletion(snapshot.live()) && byPolicy(snapshot).isEmpty();
        if (byCounts && status instanceof Status.Ready ready) {
            Status counted = ReplicaCount.judge(ready, snapshot, workload -> isTemplateOfAnother(workload, snapshot));
            return delayIfPodsForbidden(counted, snapshot);
        }
        return status;
    }

    private boolean isTemplateOfAnother(KubeObject workload, Snapshot snapshot) {
        return snapshot.run().declared().values().stream()
                .anyMatch(user -> rule(user.id()) instanceof WorkloadRule rule && rule.usesTemplateOf(user, workload));
    }

    /** An operator may delete a one-off resource, such as a Workflow or a backup, as soon as it has succeeded. */
    private static boolean hasFinished(KubeObject object) {
        Stream<String> words = Stream.of("Succeeded", "Completed", "Complete");
        return object.id().isCustom()
                && words.anyMatch(word -> object.text("/status/phase").equalsIgnoreCase(word)
                        || (object.condition(word).isTrue() && !object.hasText("/status/phase")));
    }

    private static boolean runsToCompletion(KubeObject object) {
        return object.is("Job") || object.is("Pod");
    }

    private Status byPolicyOrKind(Snapshot snapshot) {
        return byPolicy(snapshot).orElseGet(() -> rule(snapshot.live().id()).evaluate(snapshot));
    }

    private static Optional<Status> byPolicy(Snapshot snapshot) {
        Optional<WaitRule> users = snapshot.tracked().policy().rule();
        return users.flatMap(rule -> rule.read(snapshot.live().json()))
                .map(reading -> CustomResourceRule.status(reading, snapshot));
    }

    /** If pods may not be listed, crashes show only in the counts, so a workload with no probe must stay available. */
    private Status delayIfPodsForbidden(Status status, Snapshot snapshot) {
        KubeObject live = snapshot.live();
        boolean unprobed = status instanceof Status.Ready ready
                && ready.caveat() == Status.Caveat.NONE
                && children(live.id()).contains(PODS)
                && !snapshot.cluster().mayList(PODS, live.namespace())
                && Json.items(live.podSpec(), "/containers").stream().anyMatch(spec -> !Container.isProbed(spec));
        if (!unprobed) {
            return status;
        }
        Duration stableFor = snapshot.tolerance().stableFor();
        Pending waiting = Pending.because("has no probe, so it must stay available for " + GoDuration.format(stableFor))
                .with(Reason.NOT_STABLE_YET);
        return new Provisional(waiting, stableFor, "unprobed", status);
    }
}
