package deploy.readiness;

import static deploy.kube.ApiResource.CONTROLLER_REVISIONS;
import static deploy.kube.ApiResource.PODS;
import static deploy.kube.ApiResource.REPLICA_SETS;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Which rule judges which kind, and what holds for all of them. */
public final class Rules {
    /** @param children the kinds that the rule reads, which are watched from before the apply */
    private record Entry(Rule rule, List<ApiResource> children) {}

    /** Watches run side by side, so a deletion may be known before the object's last state is. */
    private static final Duration LAST_WORD = Duration.ofSeconds(2);

    private final Map<String, Entry> byKind;

    public Rules(BooleanSupplier awaitLoadBalancers) {
        byKind = Map.ofEntries(
                entry("apps/Deployment", new DeploymentRule(), REPLICA_SETS, PODS),
                entry("apps/StatefulSet", new StatefulSetRule(), PODS),
                entry("apps/DaemonSet", new DaemonSetRule(), CONTROLLER_REVISIONS, PODS),
                entry("apps/ReplicaSet", new ReplicaSetRule(), PODS),
                entry("/ReplicationController", new ReplicaSetRule(), PODS),
                entry("batch/Job", new JobRule(), PODS),
                entry("/Pod", new PodRule(), PODS),
                entry("argoproj.io/Rollout", new RolloutRule(), REPLICA_SETS, PODS),
                entry("/PersistentVolumeClaim", new ClaimRule()),
                entry("/Service", snapshot -> SmallRules.service(snapshot.live(), awaitLoadBalancers)),
                entry("/Namespace", SmallRules::namespace),
                entry("autoscaling/HorizontalPodAutoscaler", SmallRules::autoscaler),
                entry("policy/PodDisruptionBudget", SmallRules::disruptionBudget),
                entry("apiextensions.k8s.io/CustomResourceDefinition", SmallRules::definition),
                entry("apiregistration.k8s.io/APIService", SmallRules::apiService));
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

    /** Whether the object can stop being ready, and so is watched even if it looks ready at once. */
    public boolean canRelapse(TrackedResource subject) {
        return !children(subject.id()).isEmpty()
                || (subject.id().isCustom() && subject.resource().hasStatus());
    }

    public Status judge(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        boolean mayEnd = live.is("Job") || live.is("Pod");
        if (!mayEnd && (snapshot.gone() || live.isTerminating())) {
            return deleted(snapshot.gone() ? "was deleted during the wait" : "is being deleted");
        }
        if (!children(live.id()).isEmpty()
                && Templates.isReplaced(snapshot.subject().applied(), live)) {
            return Failed.because(
                    "its pod template was replaced by someone else during the wait",
                    "Find out what else writes to it: kubectl get --show-managed-fields");
        }
        return snapshot.subject()
                .policy()
                .rule()
                .flatMap(rule -> rule.read(live.json()))
                .map(reading -> CustomResourceRule.status(reading, snapshot))
                .orElseGet(() -> mayEnd ? byKind(snapshot) : provenIfUnseen(byKind(snapshot), snapshot));
    }

    /** A built-in kind without a rule, such as a CronJob or an Ingress, only has to exist. */
    private Status byKind(Snapshot snapshot) {
        ObjectId id = snapshot.live().id();
        return find(id).map(Entry::rule)
                .orElse(id.isCustom() ? new CustomResourceRule() : exists -> Status.READY)
                .judge(snapshot);
    }

    /** Where pods may not be listed, an unprobed container can prove itself only by keeping its workload available. */
    private Status provenIfUnseen(Status status, Snapshot snapshot) {
        KubeObject live = snapshot.live();
        boolean unproven = status.equals(Status.READY)
                && children(live.id()).contains(PODS)
                && !snapshot.around().canSee(PODS, live.namespace())
                && Json.items(live.podSpec(), "/containers").stream().anyMatch(spec -> !Container.isProbed(spec));
        if (!unproven) {
            return status;
        }
        Duration stableFor = snapshot.tolerance().stableFor();
        Pending proving =
                Pending.because("has no probe, so it must stay available for " + GoDuration.format(stableFor));
        return new Provisional(proving, stableFor, "unprobed", status);
    }

    static Status deleted(String how) {
        Status failed = Failed.because(how, "Find out what deletes it, then deploy again.");
        return new Provisional(Pending.because(how), LAST_WORD, "deleted", failed);
    }
}
