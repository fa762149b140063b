package deploy.plan.canary;

import deploy.graph.CustomKinds;
import deploy.graph.LabelSelectors;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Canary;
import deploy.plan.Operation;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds --canary to a checked plan: the canaries come before every write that could affect a running pod. */
public final class CanaryPlanner {
    /** The kinds whose creation changes nothing for pods that run. */
    private static final List<String> INERT = List.of(
            "Namespace",
            "ConfigMap",
            "Secret",
            "ServiceAccount",
            "Role",
            "RoleBinding",
            "ClusterRole",
            "ClusterRoleBinding",
            "PersistentVolumeClaim",
            "PersistentVolume",
            "StorageClass",
            "PriorityClass",
            "Service",
            "CustomResourceDefinition");

    private final RunContext context;
    private final Plan plan;
    private final Map<String, CanaryLabels> labels = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    private CanaryPlanner(RunContext context, Plan plan) {
        this.context = context;
        this.plan = plan;
    }

    /** A first install needs no canary, since nothing serves yet. */
    public static Plan addTo(Plan plan, String release, int revision, RunContext context) {
        List<Write> asking = Lists.filter(
                plan.all(Write.class),
                write -> write.change().id().is("Deployment")
                        && !write.change().policy().tolerance().canary().isZero());
        boolean applies = !asking.isEmpty()
                && plan.faults().isEmpty()
                && !plan.objects().past().lastGoodObjects().isEmpty();
        return applies ? new CanaryPlanner(context, plan).plan(asking, release, revision) : plan;
    }

    private Plan plan(List<Write> asking, String release, int revision) {
        Map<ObjectId, KubeObject> changedConfig = changedConfig();
        List<Write> early = earlyCreations(changedConfig.keySet());
        CanaryObjects objects = new CanaryObjects(release, revision, changedConfig);
        List<Canary> canaries = new ArrayList<>();
        for (Write write : Lists.filter(asking, each -> changesServingPods(each, changedConfig.keySet()))) {
            canary(write, early, changedConfig.keySet(), objects).ifPresent(canaries::add);
        }
        if (canaries.isEmpty()) {
            return plan.withWarnings(warnings);
        }
        Set<ObjectId> first =
                Set.copyOf(Lists.map(early, write -> write.change().id()));
        List<Operation> rest = Lists.filter(
                plan.operations(),
                each -> !(each instanceof Write write
                        && first.contains(write.change().id())));
        Predicate<Operation> leads = each -> each.runsHooks(Phase.PRE)
                || each instanceof Operation.RemoveCanaries
                || each instanceof Operation.CreateNamespace
                || each instanceof Operation.InstallCrds;
        List<Operation> operations = Lists.concat(
                Lists.filter(rest, leads),
                early,
                List.of(new Operation.RunCanaries(canaries)),
                Lists.filter(rest, leads.negate()));
        return plan.with(operations).withWarnings(warnings);
    }

    /**
     * A new Deployment counts if a Service already selects its pods, as after a rename. Changed settings count too, since
     * running pods see them at once in a volume, and otherwise at their next restart.
     */
    private boolean changesServingPods(Write write, Set<ObjectId> changedConfig) {
        Workload next = next(write);
        boolean changes = (!(write instanceof Operation.Unchanged)
                        && write.change().changesPodTemplate())
                || Lists.any(Reference.ofPods(next.object()), reference -> changedConfig.contains(reference.target()));
        return changes
                && !write.change().policy().skip()
                && next.wantsPods()
                && next.rollsPods()
                && (write.change().live().isPresent() || labelsIn(next).isServed(next));
    }

    private Optional<Canary> canary(Write write, List<Write> early, Set<ObjectId> copied, CanaryObjects objects) {
        ObjectChange change = write.change();
        Workload next = next(write);
        CanaryLabels.Choice choice = labelsIn(next).choose(next);
        Optional<String> obstacle = cannotOverlap(next)
                .or(() -> orderedAfterAChange(change.id(), early, copied))
                .or(choice::obstacle);
        obstacle.ifPresent(why -> warnings.add(change.id() + " gets no canary: " + why));
        return obstacle.isPresent()
                ? Optional.empty()
                : Optional.of(new Canary(
                        change.id(),
                        next.podLabels(),
                        objects.pod(change, next, choice.labels()),
                        objects.copies(change, next),
                        change.policy(),
                        choice.notes()));
    }

    /** The server's dry run shows what admission adds to the template. */
    private static Workload next(Write write) {
        Optional<KubeObject> admitted =
                write instanceof Operation.Patch patch ? patch.dryRunResult() : Optional.empty();
        return new Workload(admitted.orElse(write.change().after()));
    }

    private Optional<String> cannotOverlap(Workload next) {
        if (next.object().text("/spec/strategy/type").equals("Recreate")) {
            return Optional.of("its strategy is Recreate, so two versions must not run side by side");
        }
        if (!next.hostPorts().isEmpty() || Json.flag(next.object().podSpec(), "/hostNetwork")) {
            return Optional.of("its pods use a host port, which two pods cannot share");
        }
        return next.pvcs().stream()
                .filter(pvc -> !isShareable(pvc))
                .findFirst()
                .map(pvc -> "its pods mount " + pvc + ", which cannot be shared");
    }

    private boolean isShareable(ObjectId pvc) {
        return plan.objects()
                .after()
                .find(pvc)
                .or(() -> ApiException.unlessForbidden(() -> context.cluster().get(ApiResource.PVCS, pvc))
                        .flatMap(found -> found))
                .filter(BoundPvcs::isShareable)
                .isPresent();
    }

    private Optional<String> orderedAfterAChange(ObjectId deployment, List<Write> early, Set<ObjectId> copied) {
        return plan.all(Write.class).stream()
                .filter(write -> changesContent(write)
                        && !early.contains(write)
                        && !copied.contains(write.change().id()))
                .map(write -> write.change().id())
                .filter(id ->
                        !plan.ordering().allows(deployment, other -> !other.equals(id), other -> !other.equals(id)))
                .findFirst()
                .map(id -> "it is ordered after " + id + ", which the run changes first");
    }

    /** Labels change with every version of a chart. */
    public static boolean changesContent(Write write) {
        ObjectChange change = write.change();
        return !(write instanceof Operation.Unchanged)
                && Stream.of("/spec", "/rules", "/subjects", "/data", "/binaryData")
                        .anyMatch(change::changes);
    }

    /** A new ConfigMap or Secret counts if running pods read it as optional. */
    private Map<ObjectId, KubeObject> changedConfig() {
        Set<ObjectId> readNow = Set.copyOf(
                Lists.map(Lists.flatMap(plan.objects().before().objects(), Reference::ofPods), Reference::target));
        Map<ObjectId, KubeObject> changed = new HashMap<>();
        for (Write write : Lists.filter(
                plan.all(Write.class),
                each -> each.change().desired().isAny("ConfigMap", "Secret") && changesContent(each))) {
            if (write.change().live().isPresent()
                    || readNow.contains(write.change().id())) {
                changed.put(write.change().id(), write.change().after());
            }
        }
        return changed;
    }

    /** The new objects that a canary may need, such as its ServiceAccount or a new cache, and that leave running pods alone. */
    private List<Write> earlyCreations(Set<ObjectId> changedConfig) {
        Set<String> inTheWay = Set.copyOf(Lists.map(
                Lists.filter(plan.all(Operation.Delete.class), delete -> delete.when() == When.BEFORE_APPLY),
                delete -> delete.id().kind()));
        List<Write> early = new ArrayList<>();
        Set<ObjectId> ids = new HashSet<>();
        for (Write write : plan.all(Write.class)) {
            ObjectChange change = write.change();
            boolean isFree = change.live().isEmpty()
                    && !inTheWay.contains(change.id().kind())
                    && !changedConfig.contains(change.id())
                    && Lists.none(
                            Reference.ofPods(change.desired()), reference -> changedConfig.contains(reference.target()))
                    && plan.ordering().allows(change.id(), ids::contains, ids::contains);
            if (isFree && isInert(change.desired())) {
                early.add(write);
                ids.add(change.id());
            }
        }
        return early;
    }

    private boolean isInert(KubeObject object) {
        List<Workload> running = plan.objects().before().workloads().toList();
        if (object.is("NetworkPolicy")) {
            return Lists.none(
                    running, each -> LabelSelectors.matches(object.at("/spec/podSelector"), each.podLabels()));
        }
        if (object.id().isCustom()) {
            return CustomKinds.secretMadeBy(object)
                            .filter(made -> !plan.objects().before().has(made.secret()))
                            .isPresent()
                    || object.kind().equals("SecretProviderClass");
        }
        // A workload that is renamed must not run beside its predecessor, whose deletion comes after the canary.
        boolean replacesOne = Lists.any(
                plan.all(Operation.Delete.class),
                delete -> Workload.of(delete.live())
                        .filter(old -> !old.canOverlap())
                        .isPresent());
        return Workload.of(object)
                .map(workload -> !replacesOne && !labelsIn(workload).isServed(workload))
                .orElse(Lists.any(INERT, object::is));
    }

    private CanaryLabels labelsIn(Workload workload) {
        return labels.computeIfAbsent(
                workload.id().namespace(),
                namespace -> new CanaryLabels(
                        context, namespace, plan.objects().after().objects()));
    }
}
