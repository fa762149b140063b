package deploy.plan.delete;

import deploy.argo.Rollouts;
import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects.Purpose;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides when each object that has left the chart is deleted. The table is in docs/deleting.md. */
public final class DeletionSchedule {
    /** @param services for {@link When#ONCE_REPLACED}, the Services that would lose their last ready endpoints */
    public record Timing(When when, List<KubeObject> services) {
        public static Timing of(When when) {
            return new Timing(when, List.of());
        }
    }

    private static final List<String> AFTER_SUCCESS = List.of(
            "ConfigMap",
            "Secret",
            "ServiceAccount",
            "PersistentVolumeClaim",
            "PersistentVolume",
            "CustomResourceDefinition",
            "Namespace");

    private final RunningPods pods;
    private final ReleaseObjects release;
    private final List<KubeObject> leaving;
    private final Predicate<ObjectId> awaitedDuringApply;
    private final Map<ObjectId, List<Reference>> references;

    /**
     * @param leaving all the live objects that are to be deleted
     * @param awaitedDuringApply the new objects that must be ready before the apply can end
     */
    public DeletionSchedule(
            KubeClient client,
            ReleaseObjects release,
            List<KubeObject> leaving,
            Predicate<ObjectId> awaitedDuringApply) {
        this.pods = new RunningPods(client);
        this.release = release;
        this.leaving = leaving;
        this.awaitedDuringApply = awaitedDuringApply;
        this.references = leaving.isEmpty()
                ? Map.of()
                : release.users().references().keySet().stream().collect(Collectors.groupingBy(Reference::target));
    }

    /** @param waits whether the run waits for the new pods, without which no workload is kept serving */
    public Timing of(KubeObject old, boolean waits) {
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
        return Timing.of(AFTER_SUCCESS.stream().anyMatch(old::is) ? When.AFTER_SUCCESS : When.AFTER_APPLY);
    }

    private boolean conflicts(KubeObject old) {
        return RequiredObjects.givesWayToMaker(old.id(), release)
                || (!old.is("ConfigMap")
                        && !old.is("Secret")
                        && release.after().objects().stream().anyMatch(next -> conflict(old, next)));
    }

    private boolean conflict(KubeObject old, KubeObject next) {
        // A kind of another group, such as Knative's Service or OpenKruise's StatefulSet, makes objects of the same
        // names.
        boolean namesake = next.name().equals(old.name())
                && next.kind().equals(old.kind())
                && next.namespace().equals(old.namespace());
        return namesake
                || (old.is("Service")
                        && next.is("Service")
                        && !Collections.disjoint(Services.addresses(old), Services.addresses(next)))
                || (old.is("Pod") && next.kind().equals("StatefulSet") && wantsPodName(new Workload(next), old))
                || (ObjectGraph.scaleTarget(old).isPresent() && ObjectGraph.scales(old, next.id()))
                || CustomKinds.secretMadeBy(old)
                        .filter(made -> writesSecret(next, made.secret()))
                        .isPresent()
                || (old.podSpec().isObject()
                        && next.podSpec().isObject()
                        && holdsWhatIsAwaited(new Workload(old), new Workload(next)));
    }

    private static boolean wantsPodName(Workload statefulSet, KubeObject pod) {
        return statefulSet
                .ordinalOfPod(pod.id())
                .filter(statefulSet::hasOrdinal)
                .isPresent();
    }

    private boolean writesSecret(KubeObject next, ObjectId secret) {
        return next.id().equals(secret)
                || (CustomKinds.secretMadeBy(next)
                                .filter(made -> made.secret().equals(secret))
                                .isPresent()
                        && !release.before().has(next.id()));
    }

    /** An ordered apply would wait for ever for pods that need the old workload's PVC or host port. */
    private boolean holdsWhatIsAwaited(Workload old, Workload next) {
        return awaitedDuringApply.test(next.id())
                && !(Collections.disjoint(old.pvcs(), next.pvcs())
                        && Collections.disjoint(old.hostPorts(), next.hostPorts()));
    }

    /** New pods would start with its content, which the chart has switched off by dropping it. */
    private boolean isOptionalConfig(KubeObject old) {
        ObjectId config = CustomKinds.secretMadeBy(old)
                .map(CustomKinds.MadeSecret::secret)
                .orElse(old.id());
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
                .filter(service -> {
                    List<Workload> successors = release.after()
                            .behind(service)
                            .filter(Workload::wantsPods)
                            .toList();
                    return !successors.isEmpty() && successors.stream().allMatch(Workload::canOverlap);
                })
                .filter(service -> {
                    List<KubeObject> endpoints = pods.readyBehind(service);
                    return endpoints.stream().anyMatch(workload::controls) && !RunningPods.anyStays(endpoints, leaving);
                })
                .toList();
    }
}
