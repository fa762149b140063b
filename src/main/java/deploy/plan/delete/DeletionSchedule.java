package deploy.plan.delete;

import deploy.argo.Rollouts;
import deploy.graph.CustomKinds;
import deploy.graph.CustomKinds.MadeSecret;
import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides when each object that has left the chart is deleted. The table is in docs/reference/pruning.md. */
public final class DeletionSchedule {
    /** @param services for {@link When#ONCE_REPLACED}, the Services that would lose their last ready endpoints */
    public record Timing(When when, List<KubeObject> services) {
        public static Timing of(When when) {
            return new Timing(when, List.of());
        }

        public String condition() {
            String verb = services.size() == 1 ? " has" : " each have";
            return Words.some(Lists.map(services, KubeObject::id)) + verb + " a new ready endpoint";
        }
    }

    private final RunningPods pods;
    private final ReleaseObjects release;
    private final List<KubeObject> leaving;
    private final Map<ObjectId, List<Reference>> references;
    private final Set<ObjectId> nextNames = new HashSet<>();
    private final Set<String> nextAddresses = new HashSet<>();
    private final List<Workload> awaitedWorkloads;

    /**
     * @param leaving all the live objects that are to be deleted
     * @param awaited the new objects that must be ready before the apply can end
     */
    public DeletionSchedule(
            KubeClient client, ReleaseObjects release, List<KubeObject> leaving, Set<ObjectId> awaited) {
        this.pods = new RunningPods(client);
        this.release = release;
        this.leaving = leaving;
        Set<Reference> uses =
                leaving.isEmpty() ? Set.of() : release.users().references().keySet();
        this.references = uses.stream().collect(Collectors.groupingBy(Reference::target));
        ObjectGraph after = release.after();
        this.awaitedWorkloads =
                after.workloads().filter(each -> awaited.contains(each.id())).toList();
        after.objects().forEach(next -> nextNames.add(withoutGroup(next.id())));
        after.ofKind("Service").forEach(service -> nextAddresses.addAll(Services.addresses(service)));
    }

    private static ObjectId withoutGroup(ObjectId id) {
        return new ObjectId("", id.kind(), id.namespace(), id.name());
    }

    /** @param waits whether the run waits for the new pods, without which no workload is kept serving */
    public Timing of(KubeObject old, boolean waits) {
        if (release.purpose() == Purpose.UNINSTALL) {
            return Timing.of(When.AFTER_APPLY);
        }
        if (conflicts(old) || isOptionalConfig(old)) {
            return Timing.of(When.BEFORE_APPLY);
        }
        List<KubeObject> served = waits ? servedOnlyByLeaving(old) : List.of();
        if (!served.isEmpty()) {
            return new Timing(When.ONCE_REPLACED, served);
        }
        if (release.purpose() == Purpose.UNDO) {
            return Timing.of(When.BEFORE_APPLY);
        }
        if (old.is("ServiceAccount")
                && Lists.any(release.hooks(), hook -> hook.id().equals(old.id()))) {
            // A later deletion would remove what the post hook has just created.
            return Timing.of(When.AFTER_APPLY);
        }
        boolean usedByPods = old.isAny("ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim");
        boolean holdsOthers = old.isAny("PersistentVolume", "CustomResourceDefinition", "Namespace");
        return Timing.of(usedByPods || holdsOthers ? When.AFTER_SUCCESS : When.AFTER_APPLY);
    }

    private boolean conflicts(KubeObject old) {
        if (old.isAny("ConfigMap", "Secret")) {
            return RequiredObjects.givesWayToMaker(old.id(), release);
        }
        // Another group's kind, such as Knative's Service or OpenKruise's StatefulSet, makes objects of that name.
        boolean namesake = nextNames.contains(withoutGroup(old.id()));
        Optional<ObjectId> scaled = ObjectGraph.scaleTarget(old).map(DeletionSchedule::withoutGroup);
        return namesake
                || scaled.filter(nextNames::contains).isPresent()
                || (old.is("Service") && Lists.any(Services.addresses(old), nextAddresses::contains))
                || (old.is("Pod") && release.after().workloads().anyMatch(next -> wantsPodName(next, old.id())))
                || CustomKinds.secretMadeBy(old).filter(this::getsNewWriter).isPresent()
                || Workload.of(old).filter(this::holdsWhatIsAwaited).isPresent();
    }

    private static boolean wantsPodName(Workload next, ObjectId pod) {
        return next.id().kind().equals("StatefulSet")
                && next.ordinalOfPod(pod).filter(next::hasOrdinal).isPresent();
    }

    private boolean getsNewWriter(MadeSecret made) {
        Predicate<KubeObject> isNewMaker = next -> CustomKinds.makesSecret(next, made.secret())
                && !release.before().has(next.id());
        return release.after().has(made.secret()) || Lists.any(release.after().objects(), isNewMaker);
    }

    /** An ordered apply would wait for ever for pods that need the old workload's PVC or host port. */
    private boolean holdsWhatIsAwaited(Workload old) {
        return Lists.any(
                awaitedWorkloads,
                next -> !Collections.disjoint(old.pvcs(), next.pvcs())
                        || !Collections.disjoint(old.hostPorts(), next.hostPorts()));
    }

    /** New pods would start with its content, which the chart has switched off by dropping it. */
    private boolean isOptionalConfig(KubeObject old) {
        ObjectId config = CustomKinds.secretMadeBy(old).map(MadeSecret::secret).orElse(old.id());
        List<Reference> uses = references.getOrDefault(config, List.of());
        return !uses.isEmpty() && uses.stream().allMatch(Reference::optional);
    }

    /** The Services that stay, have a successor to this workload behind them, and have no ready endpoint that stays. */
    private List<KubeObject> servedOnlyByLeaving(KubeObject old) {
        // A Rollout with a workloadRef has pods, but no pod template of its own.
        Workload workload = new Workload(old);
        Optional<Workload> template = Workload.of(
                Rollouts.workloadRef(old).flatMap(release.before()::find).orElse(old));
        if (template.isEmpty() || !template.get().canOverlap()) {
            return List.of();
        }
        return release.after()
                .ofKind("Service")
                .filter(service -> Services.selects(service, template.get()))
                .filter(service -> hasOverlappingSuccessor(service) && dependsOn(service, workload))
                .toList();
    }

    private boolean hasOverlappingSuccessor(KubeObject service) {
        List<Workload> successors =
                release.after().behind(service).filter(Workload::wantsPods).toList();
        return !successors.isEmpty() && successors.stream().allMatch(Workload::canOverlap);
    }

    private boolean dependsOn(KubeObject service, Workload old) {
        List<KubeObject> endpoints = pods.readyBehind(service);
        return Lists.any(endpoints, old::controls) && !RunningPods.anyStays(endpoints, leaving);
    }
}
