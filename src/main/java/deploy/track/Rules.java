package deploy.track;

import static deploy.kube.ApiResource.PODS;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.CustomResourceRule;
import deploy.readiness.Evaluation;
import deploy.readiness.HookOrder;
import deploy.readiness.Observation;
import deploy.readiness.PreexistingFailure;
import deploy.readiness.PvcRule;
import deploy.readiness.ReadinessRule;
import deploy.readiness.Reason;
import deploy.readiness.SimpleRules;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.readiness.WorkloadRule;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.custom.GroupKind;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.PodRule;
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

/** The rule for each kind, and the checks that all kinds share. */
public final class Rules {
    private final BooleanSupplier awaitLoadBalancers;
    private final CustomResources customResources;
    private final OwnerRule owners;
    private final Map<GroupKind, WorkloadRule> customWorkloads;
    private final Map<GroupKind, ReadinessRule> byKind = new HashMap<>();

    /** @param customWorkloads the rules for custom resources whose pods decide their readiness */
    public Rules(
            BooleanSupplier awaitLoadBalancers,
            CustomResources customResources,
            Map<GroupKind, WorkloadRule> customWorkloads) {
        this.awaitLoadBalancers = awaitLoadBalancers;
        this.customResources = customResources;
        this.owners = new OwnerRule(customResources);
        this.customWorkloads = Map.copyOf(customWorkloads);
        register("apps", "Deployment", new DeploymentRule());
        register("apps", "StatefulSet", new StatefulSetRule());
        register("apps", "DaemonSet", new DaemonSetRule());
        register("apps", "ReplicaSet", new ReplicaSetRule());
        register("", "ReplicationController", new ReplicaSetRule());
        register("batch", "Job", new JobRule());
        register("", "Pod", new PodRule());
        register("", "PersistentVolumeClaim", new PvcRule());
        register("", "Service", snapshot -> SimpleRules.service(snapshot.live(), awaitLoadBalancers));
        register("", "Namespace", SimpleRules::namespace);
        register("autoscaling", "HorizontalPodAutoscaler", SimpleRules::autoscaler);
        register("policy", "PodDisruptionBudget", SimpleRules::disruptionBudget);
        register("apiextensions.k8s.io", "CustomResourceDefinition", SimpleRules::crd);
        register("apiregistration.k8s.io", "APIService", SimpleRules::apiService);
        byKind.putAll(customWorkloads);
    }

    /** The rules for a rollback. */
    public Rules restoring() {
        Map<GroupKind, WorkloadRule> restoring = new HashMap<>(customWorkloads);
        restoring.replaceAll((kind, rule) -> rule.restoring());
        return new Rules(awaitLoadBalancers, customResources, restoring);
    }

    private void register(String group, String kind, ReadinessRule rule) {
        byKind.put(new GroupKind(group, kind), rule);
    }

    private Optional<ReadinessRule> find(ObjectId id) {
        return Optional.ofNullable(byKind.get(new GroupKind(id.group(), id.kind())));
    }

    Optional<WorkloadRule> workloadRule(ObjectId id) {
        return find(id).filter(WorkloadRule.class::isInstance).map(WorkloadRule.class::cast);
    }

    boolean isWorkload(ObjectId id) {
        return workloadRule(id).isPresent();
    }

    List<ApiResource> children(ObjectId id) {
        return workloadRule(id).map(WorkloadRule::children).orElse(List.of());
    }

    boolean mayOwnWorkloads(KubeObject object) {
        return owners.mayOwn(object);
    }

    /** Whether the object can stop being ready, and so is watched even if it looks ready at once. */
    public boolean canBecomeUnready(TrackedResource tracked) {
        return isWorkload(tracked.id())
                || (tracked.id().isCustom() && tracked.resource().hasStatus())
                || owners.mayOwn(tracked.applied());
    }

    /** Evaluates one object, with no side effects. The object is pending while any data that it needs may be stale. */
    public Evaluation evaluate(Observation observed, ClusterState state) {
        ClusterView cluster = new ClusterView(state);
        Status status = status(new Snapshot(observed.tracked(), observed.live(), observed.gone(), cluster));
        Optional<Status> stale = cluster.staleness().or(observed::staleness).map(why -> Pending.of(why.problem()));
        return new Evaluation(stale.orElse(status), cluster.needs());
    }

    private Status status(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        if (!runsToCompletion(live) && (snapshot.gone() || live.isTerminating())) {
            return Status.deleted(snapshot.gone() ? "was deleted during the wait" : "is being deleted");
        }
        Optional<WorkloadRule> workload = workloadRule(live.id());
        if (workload.isPresent()) {
            return TemplateEdits.judge(snapshot, () -> ofWorkload(workload.get(), snapshot));
        }
        Status own = PreexistingFailure.defer(this::byPolicyOrKind, snapshot);
        return owners.mayOwn(live) && byPolicy(snapshot).isEmpty() ? owners.judge(own, snapshot) : own;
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
            return HookOrder.explain(TerminatingPods.explain(pending, rule, snapshot), snapshot);
        }
        if (status instanceof Status.Ready ready
                && !runsToCompletion(snapshot.live())
                && byPolicy(snapshot).isEmpty()) {
            Status counted = ReplicaCount.judge(ready, snapshot, workload -> isTemplateOfAnother(workload, snapshot));
            return delayIfPodsForbidden(counted, snapshot);
        }
        return status;
    }

    private boolean isTemplateOfAnother(KubeObject workload, Snapshot snapshot) {
        return snapshot.cluster().run().declared().values().stream()
                .anyMatch(user -> workloadRule(user.id())
                        .filter(rule -> rule.usesTemplateOf(user, workload))
                        .isPresent());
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
        return find(id).orElse(id.isCustom() ? new CustomResourceRule(customResources) : exists -> Status.READY)
                .evaluate(snapshot);
    }

    /**
     * If RBAC forbids listing pods, crashes show only in the counts, so a workload with no probe must stay available.
     */
    private Status delayIfPodsForbidden(Status status, Snapshot snapshot) {
        KubeObject live = snapshot.live();
        boolean unprobed = status instanceof Status.Ready ready
                && ready.caveats().isEmpty()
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
