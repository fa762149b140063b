package deploy.plan.delete;

import deploy.graph.Canaries;
import deploy.graph.CustomKinds;
import deploy.graph.CustomKinds.MadeSecret;
import deploy.graph.Owner;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.NotYet;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionDecision.Retained.Reason;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether an object may be deleted. Every deletion needs its permit. It only reads; docs/reference/pruning.md has the rules. */
public record DeletionGuard(RunContext context, ReleaseId id) {
    public record Review(List<Permit> permits, List<Retained> retained) {}

    /**
     * Decides on objects that leave the release. An object that is retained keeps what it requires in turn.
     *
     * @param retainedBefore what this run has retained already
     */
    public Review review(
            List<PruneCandidate> candidates, ReleaseObjects release, List<Retained> retainedBefore, Cascade cascade) {
        BoundPvcs pvcs = new BoundPvcs(context);
        ForeignObjects foreign = ForeignObjects.among(candidates, context, id, release);
        Map<ObjectId, Retained> retained = new LinkedHashMap<>();
        for (PruneCandidate candidate : candidates) {
            marked(candidate)
                    .or(() -> takenOver(candidate, release))
                    .or(() -> holdsSomething(candidate, release, pvcs, foreign))
                    .ifPresent(decision -> retained.put(decision.id(), decision));
        }
        for (int count = -1; count < retained.size() && retained.size() < candidates.size(); ) {
            count = retained.size();
            List<Retained> soFar = Lists.concat(retainedBefore, retained.values());
            new RequiredObjects(release, pvcs, soFar)
                    .among(notIn(retained, candidates))
                    .forEach(decision -> retained.put(decision.id(), decision));
        }
        return new Review(
                Lists.map(notIn(retained, candidates), candidate -> permit(candidate, release, pvcs, cascade)),
                List.copyOf(retained.values()));
    }

    private static List<PruneCandidate> notIn(Map<ObjectId, Retained> retained, List<PruneCandidate> candidates) {
        return Lists.filter(candidates, candidate -> !retained.containsKey(candidate.id()));
    }

    private static Permit permit(PruneCandidate candidate, ReleaseObjects release, BoundPvcs pvcs, Cascade cascade) {
        // An operator's Secret goes with its resource, unless the chart declares that Secret again.
        Optional<ObjectId> secret = CustomKinds.secretMadeBy(candidate.live()).map(MadeSecret::secret);
        boolean leavesSecret = secret.isPresent() && release.after().has(secret.get());
        boolean detaches = candidate.id().is("StatefulSet") && protectsData(candidate, release);
        List<KubeObject> detached = detaches ? pvcs.lostWith(candidate.live()).pvcs() : List.of();
        return new Permit(candidate, leavesSecret ? Cascade.ORPHAN : cascade, detached);
    }

    /** After a success, retains the ConfigMaps, Secrets, ServiceAccounts and PVCs that running pods still use. */
    public List<Retained> usedByRunningPods(List<PruneCandidate> candidates, ReleaseObjects release) {
        return pods().using(candidates, release);
    }

    /** Decides on a hook's object from an earlier run, in whose place the next is to be created. */
    public DeletionDecision replaceHook(PruneCandidate old, ReleaseObjects release) {
        if (old.live().is("Job") || old.live().is("Pod")) {
            // A Job or Pod cannot run again while it is there, so no annotation keeps it.
            return pods().areAtWorkFor(old.live()) ? new NotYet("it still runs") : stopHook(old);
        }
        return single(old, release);
    }

    /** Permits the deletion of a hook Job or Pod. Its pods go first, so that two migrations never overlap. */
    public Permit stopHook(PruneCandidate hook) {
        return plain(hook, hook.live().number("/status/active", 0) > 0 ? Cascade.FOREGROUND : Cascade.BACKGROUND);
    }

    /** @param hasEnded whether the hook has a verdict, as opposed to having run out of time */
    public DeletionDecision cleanUpHook(PruneCandidate hook, ReleaseObjects release, boolean hasEnded) {
        if (!hasEnded && pods().areAtWorkFor(hook.live())) {
            return new NotYet("it still runs");
        }
        Optional<Retained> required = release.after().has(hook.id())
                ? Optional.empty()
                : RequiredObjects.requiredBy(release.after().references(), hook.live());
        return required.isPresent() ? required.get() : single(hook, release);
    }

    private DeletionDecision single(PruneCandidate candidate, ReleaseObjects release) {
        BoundPvcs pvcs = new BoundPvcs(context);
        Optional<Retained> retained = marked(candidate)
                .or(() -> holdsSomething(
                        candidate, release, pvcs, ForeignObjects.among(List.of(candidate), context, id, release)));
        return retained.isPresent() ? retained.get() : permit(candidate, release, pvcs, Cascade.BACKGROUND);
    }

    /**
     * Decides on an object whose immutable field changes. A StatefulSet always leaves its pods and PVCs to its successor.
     *
     * @param replacesPvc whether a PVC may go. Nothing else that holds data ever does
     */
    public DeletionDecision recreate(PruneCandidate old, boolean replacesPvc, Cascade cascade) {
        if (old.live().is("StatefulSet")) {
            return plain(old, Cascade.ORPHAN);
        }
        boolean mayGo = old.live().is("PersistentVolumeClaim") && replacesPvc;
        Optional<Retained> retained =
                (mayGo ? Optional.<Retained>empty() : lostByRecreating(old.live())).or(() -> marked(old));
        return retained.isPresent() ? retained.get() : plain(old, cascade);
    }

    /** Decides on a hook that cannot be updated in place. Its content was to change anyway, so no mark keeps it. */
    public DeletionDecision recreateHook(PruneCandidate old) {
        return unless(lostByRecreating(old.live()), old);
    }

    private Optional<Retained> lostByRecreating(KubeObject live) {
        Optional<String> loss =
                live.isAny("PersistentVolume", "CustomResourceDefinition", "Namespace", "PersistentVolumeClaim")
                        ? Optional.of("data would be lost")
                        : new BoundPvcs(context).lostWith(live).why();
        return loss.map(why -> new Retained(live, Reason.DATA, why));
    }

    /**
     * Decides on a StatefulSet's unready pod that blocks its update.
     *
     * @param everSucceeded whether a good revision of the release had this StatefulSet
     */
    public DeletionDecision unblock(KubeObject pod, KubeObject statefulSet, boolean everSucceeded) {
        return StatefulSetPods.objection(pod, statefulSet, everSucceeded)
                .<DeletionDecision>map(NotYet::new)
                .orElseGet(() -> plain(new PruneCandidate(ApiResource.PODS, pod), Cascade.BACKGROUND));
    }

    /** Permits the deletion of a workload's pods, which --recreate-pods asks for. */
    public List<Permit> restart(KubeObject workload) {
        List<KubeObject> pods = pods().of(new Workload(workload));
        return Lists.map(pods, pod -> plain(new PruneCandidate(ApiResource.PODS, pod), Cascade.BACKGROUND));
    }

    /** Permits the deletion of a canary of this release, or of its copy of a ConfigMap or Secret. */
    public Optional<Permit> removeCanary(PruneCandidate candidate) {
        return Optional.of(plain(candidate, Cascade.BACKGROUND))
                .filter(permit -> Canaries.isOf(id.name(), permit.live()));
    }

    private static DeletionDecision unless(Optional<Retained> retained, PruneCandidate candidate) {
        return retained.isPresent() ? retained.get() : plain(candidate, Cascade.BACKGROUND);
    }

    private RunningPods pods() {
        return new RunningPods(context.cluster());
    }

    private static Permit plain(PruneCandidate candidate, Cascade cascade) {
        return new Permit(candidate, cascade, List.of());
    }

    private static Optional<Retained> marked(PruneCandidate candidate) {
        return Ownership.keepAnnotation(candidate.live())
                .or(() -> Ownership.keepAnnotation(candidate.declared()))
                .map(mark -> new Retained(candidate.live(), Reason.RESOURCE_POLICY, "it is marked " + mark));
    }

    /** An operator may adopt the object that it finds under the name that it wants. */
    private static Optional<Retained> takenOver(PruneCandidate candidate, ReleaseObjects release) {
        return Owner.of(candidate.live()).stream()
                .filter(Owner::controller)
                .flatMap(owner -> Stream.of(owner.id(candidate.id().namespace()), owner.id("")))
                .filter(owner -> owner.isCustom() && release.after().has(owner))
                .findFirst()
                .map(owner -> new Retained(candidate.live(), Reason.TAKEN_OVER, owner + " has taken it over"));
    }

    private static boolean protectsData(PruneCandidate candidate, ReleaseObjects release) {
        return release.purpose() != Purpose.UNINSTALL && !release.deletesData(candidate.declared());
    }

    private Optional<Retained> holdsSomething(
            PruneCandidate candidate, ReleaseObjects release, BoundPvcs pvcs, ForeignObjects foreign) {
        KubeObject live = candidate.live();
        if (release.purpose() != Purpose.UNINSTALL && candidate.contains(id.asObject())) {
            return Optional.of(new Retained(live, Reason.HISTORY, "it holds the release's history"));
        }
        if (release.deletesData(candidate.declared()) || live.isTerminating()) {
            return Optional.empty();
        }
        return (protectsData(candidate, release) ? holdsData(live, pvcs) : Optional.<Retained>empty())
                .or(() -> foreign.lostWith(live).map(why -> new Retained(live, Reason.FOREIGN_OBJECTS, why)));
    }

    private Optional<Retained> holdsData(KubeObject live, BoundPvcs pvcs) {
        BoundPvcs.Loss loss = pvcs.lostWith(live);
        if (live.is("StatefulSet") && !loss.pvcs().isEmpty()) {
            // Its permit detaches it from those PVCs instead.
            return Optional.empty();
        }
        return loss.why()
                .map(why -> pods().mountAnyOf(loss.pvcs())
                        ? new Retained(live, Reason.RUNNING_DATA, why + ", and its pods still run")
                        : new Retained(live, Reason.DATA, why));
    }
}
