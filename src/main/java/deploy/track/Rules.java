package deploy.track;

import static deploy.kube.ApiResource.CONTROLLER_REVISIONS;
import static deploy.kube.ApiResource.PODS;
import static deploy.kube.ApiResource.REPLICA_SETS;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClaimRule;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.CustomResourceRule;
import deploy.readiness.Evaluation;
import deploy.readiness.HookOrder;
import deploy.readiness.InheritedFailure;
import deploy.readiness.Observation;
import deploy.readiness.Reason;
import deploy.readiness.Rule;
import deploy.readiness.SimpleRules;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.PodRule;
import deploy.readiness.workload.DaemonSetRule;
import deploy.readiness.workload.DeploymentRule;
import deploy.readiness.workload.JobRule;
import deploy.readiness.workload.OwnerRule;
import deploy.readiness.workload.ReplicaSetRule;
import deploy.readiness.workload.Replicas;
import deploy.readiness.workload.RolloutRule;
import deploy.readiness.workload.RolloutStatus;
import deploy.readiness.workload.StatefulSetRule;
import deploy.readiness.workload.TemplateEdits;
import deploy.readiness.workload.TerminatingPods;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The rule for each kind, and the checks that all kinds share. */
public final class Rules {
    /** @param children the kinds that the rule reads, which are watched from before the apply */
    private record Entry(Rule rule, List<ApiResource> children) {}

    private final BooleanSupplier awaitLoadBalancers;
    private final CustomResources customResources;
    private final OwnerRule owners;
    private final boolean restoring;
    private final Map<String, Entry> byKind;

    public Rules(BooleanSupplier awaitLoadBalancers) {
        this(awaitLoadBalancers, CustomResources.BUILT_IN);
    }

    public Rules(BooleanSupplier awaitLoadBalancers, CustomResources customResources) {
        this(awaitLoadBalancers, customResources, false);
    }

    private Rules(BooleanSupplier awaitLoadBalancers, CustomResources customResources, boolean restoring) {
        this.customResources = customResources;
        this.owners = new OwnerRule(customResources);
        this.awaitLoadBalancers = awaitLoadBalancers;
        this.restoring = restoring;
        byKind = Map.ofEntries(
                entry("apps/Deployment", new DeploymentRule(), REPLICA_SETS, PODS),
                entry("apps/StatefulSet", new StatefulSetRule(), PODS),
                entry("apps/DaemonSet", new DaemonSetRule(), CONTROLLER_REVISIONS, PODS),
                entry("apps/ReplicaSet", new ReplicaSetRule(), PODS),
                entry("/ReplicationController", new ReplicaSetRule(), PODS),
                entry("batch/Job", new JobRule(), PODS),
                entry("/Pod", new PodRule(), PODS),
                entry("argoproj.io/Rollout", new RolloutRule(restoring), REPLICA_SETS, PODS),
                entry("/PersistentVolumeClaim", new ClaimRule()),
                entry("/Service", snapshot -> SimpleRules.service(snapshot.live(), awaitLoadBalancers)),
                entry("/Namespace", SimpleRules::namespace),
                entry("autoscaling/HorizontalPodAutoscaler", SimpleRules::autoscaler),
                entry("policy/PodDisruptionBudget", SimpleRules::disruptionBudget),
                entry("apiextensions.k8s.io/CustomResourceDefinition", SimpleRules::crd),
                entry("apiregistration.k8s.io/APIService", SimpleRules::apiService));
    }

    /** The rules for a rollback. */
    public Rules restoring() {
        return new Rules(awaitLoadBalancers, customResources, true);
    }

    private static Map.Entry<String, Entry> entry(String kind, Rule rule, ApiResource... children) {
        return Map.entry(kind, new Entry(rule, List.of(children)));
    }

    private Optional<Entry> find(ObjectId id) {
        return Optional.ofNullable(byKind.get(id.group() + "/" + id.kind()));
    }

    public List<ApiResource> children(ObjectId id) {
        return find(id).map(Entry::children).orElse(List.of());
    }

    boolean mayOwnWorkloads(KubeObject object) {
        return owners.mayOwn(object);
    }

    /** Whether the object can stop being ready, and so is watched even if it looks ready at once. */
    public boolean canBecomeUnready(TrackedResource tracked) {
        return !children(tracked.id()).isEmpty()
                || (tracked.id().isCustom() && tracked.resource().hasStatus())
                || owners.mayOwn(tracked.applied());
    }

    /** A pure function. Data that may be out of date decides nothing, so the object is then pending. */
    public Evaluation evaluate(Observation observed, ClusterState state) {
        ClusterView cluster = new ClusterView(state);
        Status status = status(new Snapshot(observed.tracked(), observed.live(), observed.gone(), cluster));
        Optional<Status> stale =
                cluster.staleness().or(observed::staleness).map(why -> Pending.because(Reason.CACHE_NOT_SYNCED, why));
        return new Evaluation(stale.orElse(status), cluster.needs());
    }

    private Status status(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        if (!runsToCompletion(live) && (snapshot.gone() || live.isTerminating())) {
            return Status.deleted(snapshot.gone() ? "was deleted during the wait" : "is being deleted");
        }
        if (!children(live.id()).isEmpty()) {
            return TemplateEdits.judge(snapshot, () -> ofWorkload(snapshot));
        }
        Status own = InheritedFailure.putOff(this::byPolicyOrKind, snapshot);
        return owners.mayOwn(live) && byPolicy(snapshot).isEmpty() ? owners.judge(own, snapshot) : own;
    }

    private Status ofWorkload(Snapshot snapshot) {
        if (restoring && RolloutStatus.isRollout(snapshot.live())) {
            // A user's rule may hold while the version that is being rolled back still serves.
            Status restored = byKind(snapshot);
            if (!(restored instanceof Status.Ready)) {
                return restored;
            }
        }
        Status status = InheritedFailure.putOff(this::byPolicyOrKind, snapshot);
        if (status instanceof Pending pending) {
            return HookOrder.explain(TerminatingPods.explain(pending, snapshot), snapshot);
        }
        if (status instanceof Status.Ready ready
                && !runsToCompletion(snapshot.live())
                && byPolicy(snapshot).isEmpty()) {
            return delayIfPodsForbidden(Replicas.judge(ready, snapshot), snapshot);
        }
        return status;
    }

    private static boolean runsToCompletion(KubeObject object) {
        return object.is("Job") || object.is("Pod");
    }

    private Status byPolicyOrKind(Snapshot snapshot) {
        return byPolicy(snapshot).orElseGet(() -> byKind(snapshot));
    }

    private static Optional<Status> byPolicy(Snapshot snapshot) {
        return snapshot.tracked()
                .policy()
                .rule()
                .flatMap(rule -> rule.read(snapshot.live().json()))
                .map(reading -> CustomResourceRule.status(reading, snapshot));
    }

    /** A built-in kind without a rule, such as a CronJob or an Ingress, only has to exist. */
    private Status byKind(Snapshot snapshot) {
        ObjectId id = snapshot.live().id();
        return find(id).map(Entry::rule)
                .orElse(id.isCustom() ? new CustomResourceRule(customResources) : exists -> Status.READY)
                .evaluate(snapshot);
    }

    /** Without the permission to list pods, a workload with an unprobed container must stay available for a while. */
    private Status delayIfPodsForbidden(Status status, Snapshot snapshot) {
        KubeObject live = snapshot.live();
        boolean unprobed = status instanceof Status.Ready ready
                && ready.note().isEmpty()
                && children(live.id()).contains(PODS)
                && !snapshot.cluster().mayList(PODS, live.namespace())
                && Json.items(live.podSpec(), "/containers").stream().anyMatch(spec -> !Container.isProbed(spec));
        if (!unprobed) {
            return status;
        }
        Duration stableFor = snapshot.tolerance().stableFor();
        Pending waiting = Pending.because(
                Reason.NOT_STABLE_YET, "has no probe, so it must stay available for " + GoDuration.format(stableFor));
        return new Provisional(waiting, stableFor, "unprobed", status);
    }
}
