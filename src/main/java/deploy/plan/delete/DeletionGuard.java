package deploy.plan.delete;

import deploy.graph.Reference;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Kept;
import deploy.plan.delete.DeletionDecision.Kept.Reason;
import deploy.plan.delete.DeletionDecision.NotYet;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.Removal.Purpose;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.release.RetainedObjects.Password;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides whether an object may be deleted. Every deletion asks here, and the table is in docs/deleting.md. It only reads. */
public final class DeletionGuard {
    private final RunContext context;
    private final ReleaseId release;

    public DeletionGuard(RunContext context, ReleaseId release) {
        this.context = context;
        this.release = release;
    }

    /** For pruning, undoing and uninstalling. What is kept keeps what it needs in turn. */
    public PruneSet review(Removal removal, Cascade cascade) {
        return review(removal, cascade, Optional.empty());
    }

    PruneSet review(Removal removal, Cascade cascade, Optional<NameDemand> demand) {
        BoundPvcs claims = new BoundPvcs(context);
        Handover handover = new Handover(removal, demand);
        Map<ObjectId, Kept> kept = new LinkedHashMap<>();
        for (PruneCandidate candidate : removal.candidates()) {
            marked(candidate)
                    .or(() -> handover.takenOver(candidate))
                    .or(() -> holdsSomething(candidate, removal, claims))
                    .or(() -> handover.risksAPassword(candidate, claims))
                    .ifPresent(answer -> kept.put(answer.id(), answer));
        }
        Set<Password> passwords = passwords(removal, claims);
        for (int before = -1;
                before < kept.size() && kept.size() < removal.candidates().size(); ) {
            before = kept.size();
            List<KubeObject> users = Stream.concat(
                            removal.users().stream(), kept.values().stream().map(Kept::live))
                    .toList();
            neededBy(users, removal, kept.keySet(), passwords).stream()
                    .filter(answer -> !handover.isReplaced(answer.live()))
                    .forEach(answer -> kept.put(answer.id(), answer));
        }
        return new PruneSet(
                removal.candidates().stream()
                        .filter(candidate -> !kept.containsKey(candidate.id()))
                        .map(candidate -> new Permit(
                                candidate.resource(),
                                candidate.live(),
                                handover.leavesItsSecret(candidate) ? Cascade.ORPHAN : cascade))
                        .toList(),
                List.copyOf(kept.values()));
    }

    /** For a hook's object from an earlier run, in whose place the next is to be created. */
    public DeletionDecision replaceHook(PruneCandidate old, Removal release) {
        if (old.live().is("Job") || old.live().is("Pod")) {
            // It cannot run again while it is there, so no annotation keeps it.
            return new RunningPods(context.cluster()).areAtWorkFor(old.live())
                    ? new NotYet("it still runs")
                    : stopHook(old);
        }
        return answer(
                marked(old).or(() -> holdsSomething(old, release, new BoundPvcs(context))), old, Cascade.BACKGROUND);
    }

    /** For a hook Job or Pod that has failed or hangs. Its pods go first, so that two migrations never overlap. */
    public Permit stopHook(PruneCandidate hook) {
        return new Permit(
                hook.resource(),
                hook.live(),
                hook.live().number("/status/active", 0) > 0 ? Cascade.FOREGROUND : Cascade.BACKGROUND);
    }

    /** @param hasEnded whether it has a verdict, as opposed to having run out of time */
    public DeletionDecision cleanUpHook(PruneCandidate hook, Removal release, boolean hasEnded) {
        if (!hasEnded && new RunningPods(context.cluster()).areAtWorkFor(hook.live())) {
            return new NotYet("it still runs");
        }
        boolean comesBack =
                release.staying().stream().anyMatch(staying -> staying.id().equals(hook.id()));
        return answer(
                marked(hook)
                        .or(() -> holdsSomething(hook, release, new BoundPvcs(context)))
                        .or(() -> comesBack ? Optional.empty() : usedBy(hook, usersOf(release.staying()))),
                hook,
                Cascade.BACKGROUND);
    }

    /**
     * For an immutable field. A StatefulSet leaves its pods and claims to its successor.
     *
     * @param replacesClaim whether a claim may go. Nothing else that holds data ever does
     */
    public DeletionDecision recreate(PruneCandidate old, boolean replacesClaim) {
        if (old.live().is("PersistentVolumeClaim") && replacesClaim) {
            return answer(marked(old), old, Cascade.BACKGROUND);
        }
        return old.live().is("StatefulSet")
                ? new Permit(old.resource(), old.live(), Cascade.ORPHAN)
                : answer(lostByRecreating(old.live()).or(() -> marked(old)), old, Cascade.BACKGROUND);
    }

    /** For a hook that cannot be updated in place. Its content was to change anyway, so a mark does not keep it. */
    public DeletionDecision recreateHook(PruneCandidate old) {
        return answer(lostByRecreating(old.live()), old, Cascade.BACKGROUND);
    }

    private Optional<Kept> lostByRecreating(KubeObject live) {
        Optional<String> loss =
                Stream.of("PersistentVolume", "CustomResourceDefinition", "Namespace", "PersistentVolumeClaim")
                                .anyMatch(live::is)
                        ? Optional.of("data would be lost")
                        : new BoundPvcs(context).dataLostWith(live);
        return loss.map(why -> new Kept(live, Reason.DATA, why));
    }

    /**
     * For a StatefulSet's unready pod that holds up its update.
     *
     * @param everSucceeded whether a good revision of the release had this StatefulSet
     */
    public DeletionDecision unblock(KubeObject pod, KubeObject statefulSet, boolean everSucceeded) {
        if (statefulSet.text("/spec/updateStrategy/type").equals("OnDelete")) {
            return new Kept(pod, Reason.IN_USE, "its StatefulSet's strategy is OnDelete");
        }
        boolean succeeded = everSucceeded
                && pod.label("controller-revision-hash").equals(statefulSet.text("/status/currentRevision"));
        return succeeded && RunningPods.isRunning(pod, pod.podSpec())
                ? new NotYet("a container of it still runs, and its revision has worked")
                : new Permit(ApiResource.PODS, pod, Cascade.BACKGROUND);
    }

    /** For --recreate-pods, which asks for just this. */
    public List<Permit> restart(KubeObject workload) {
        return new RunningPods(context.cluster())
                .of(workload).stream()
                        .map(pod -> new Permit(ApiResource.PODS, pod, Cascade.BACKGROUND))
                        .toList();
    }

    private static DeletionDecision answer(Optional<Kept> kept, PruneCandidate candidate, Cascade cascade) {
        return kept.isPresent() ? kept.get() : new Permit(candidate.resource(), candidate.live(), cascade);
    }

    private static Optional<Kept> marked(PruneCandidate candidate) {
        return Ownership.keepAnnotation(candidate.live())
                .or(() -> Ownership.keepAnnotation(candidate.declared()))
                .map(mark -> new Kept(candidate.live(), Reason.RESOURCE_POLICY, "it is marked " + mark));
    }

    private Optional<Kept> holdsSomething(PruneCandidate candidate, Removal removal, BoundPvcs claims) {
        KubeObject live = candidate.live();
        boolean uninstalls = removal.purpose() == Purpose.UNINSTALL;
        if (!uninstalls && candidate.contains(release.asObject())) {
            return Optional.of(new Kept(live, Reason.HISTORY, "it holds the release's history"));
        }
        if (removal.deletesData(candidate) || live.isTerminating()) {
            return Optional.empty();
        }
        return (uninstalls ? Optional.<String>empty() : claims.dataLostWith(live))
                .map(why -> new Kept(live, Reason.DATA, why))
                .or(() -> new ForeignObjects(context, release, removal)
                        .lostWith(live)
                        .map(why -> new Kept(live, Reason.FOREIGN_OBJECTS, why)));
    }

    private static Set<Password> passwords(Removal removal, BoundPvcs claims) {
        if (removal.purpose() == Purpose.UNINSTALL
                || removal.candidates().stream()
                        .noneMatch(candidate -> candidate.id().is("Secret"))) {
            return Set.of();
        }
        Passwords passwords = new Passwords(claims, removal);
        return removal.purpose() == Purpose.UNDO ? passwords.ofAllClaims() : passwords.ofUnusedClaims();
    }

    /** The candidates, among those not kept yet, that these objects or the data that stays cannot do without. */
    private static List<Kept> neededBy(
            List<KubeObject> users, Removal removal, Set<ObjectId> kept, Set<Password> passwords) {
        Map<ObjectId, ObjectId> used = removal.purpose() == Purpose.UNINSTALL ? Map.of() : usersOf(users);
        Set<ObjectId> going = removal.candidates().stream()
                .map(PruneCandidate::id)
                .filter(id -> !kept.contains(id))
                .collect(Collectors.toSet());
        return removal.candidates().stream()
                .filter(candidate -> going.contains(candidate.id()))
                .flatMap(candidate -> usedBy(candidate, used)
                        .or(() -> declaredAsHook(candidate, removal))
                        .or(() -> containsOneOf(candidate, users))
                        .or(() -> opensOneOf(candidate, passwords, going))
                        .stream())
                .toList();
    }

    /** An optional reference does not count: a chart drops such an object to switch its settings off. */
    private static Map<ObjectId, ObjectId> usersOf(List<KubeObject> users) {
        Map<ObjectId, ObjectId> used = new HashMap<>();
        users.forEach(user -> Reference.in(user).stream()
                .filter(reference -> !reference.optional())
                .forEach(reference -> used.putIfAbsent(reference.target(), user.id())));
        users.stream()
                .filter(user -> !Successors.createsItsSecret(user))
                .forEach(
                        user -> Successors.secretMadeBy(user).ifPresent(secret -> used.putIfAbsent(secret, user.id())));
        return used;
    }

    private static Optional<Kept> usedBy(PruneCandidate candidate, Map<ObjectId, ObjectId> used) {
        return Optional.ofNullable(used.get(candidate.id()))
                .map(user -> new Kept(candidate.live(), Reason.IN_USE, user + " still uses it"));
    }

    private static Optional<Kept> declaredAsHook(PruneCandidate candidate, Removal removal) {
        return removal.hooks().stream()
                .filter(hook ->
                        removal.purpose() != Purpose.UNINSTALL && hook.id().equals(candidate.id()))
                .findFirst()
                .map(hook -> new Kept(candidate.live(), Reason.IN_USE, "the chart now declares it as a hook"));
    }

    private static Optional<Kept> containsOneOf(PruneCandidate candidate, List<KubeObject> users) {
        boolean container = candidate.id().is("Namespace") || candidate.id().is("CustomResourceDefinition");
        return (container ? users.stream() : Stream.<KubeObject>empty())
                .map(KubeObject::id)
                .filter(candidate::contains)
                .findFirst()
                .map(other -> new Kept(candidate.live(), Reason.IN_USE, "deleting it would delete " + other));
    }

    private static Optional<Kept> opensOneOf(PruneCandidate candidate, Set<Password> passwords, Set<ObjectId> going) {
        return passwords.stream()
                .filter(password -> password.secret().equals(candidate.id()) && !going.contains(password.claim()))
                .map(password -> password.claim().toString())
                .sorted()
                .findFirst()
                .map(claim -> new Kept(
                        candidate.live(),
                        Reason.PASSWORD,
                        "it may hold the only password to the data in " + claim + ", and goes when that has gone"));
    }
}
