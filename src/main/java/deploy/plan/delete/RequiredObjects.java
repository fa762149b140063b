package deploy.plan.delete;

import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionDecision.Retained.Reason;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.release.RetainedObjects.Password;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the leaving objects that the next revision, or something retained, cannot do without. */
final class RequiredObjects {
    private final ReleaseObjects release;
    private final PvcPasswords passwords;
    private final ObjectGraph users;
    private final BoundPvcs pvcs;

    RequiredObjects(ReleaseObjects release, BoundPvcs pvcs, List<Retained> retained) {
        this.release = release;
        this.pvcs = pvcs;
        this.passwords = new PvcPasswords(pvcs, release);
        List<KubeObject> staying = Lists.map(retained, Retained::live);
        this.users = release.users()
                .and(Lists.concat(
                        staying, staying.stream().flatMap(pvcs::statefulSetsOf).toList()));
    }

    List<Retained> among(List<PruneCandidate> leaving) {
        if (release.purpose() == Purpose.UNINSTALL) {
            return Lists.mapPresent(leaving, this::containsUser);
        }
        Map<Reference, ObjectId> references = users.references();
        Set<ObjectId> going = Set.copyOf(Lists.map(leaving, PruneCandidate::id));
        return Lists.mapPresent(leaving, candidate -> {
            if (givesWayToMaker(candidate.id(), release)) {
                return unrecoverablePassword(candidate);
            }
            return requiredBy(references, candidate.live())
                    .or(() -> declaredAsHook(candidate))
                    .or(() -> runsPods(candidate))
                    .or(() -> containsUser(candidate))
                    .or(() -> opensData(candidate, going));
        });
    }

    /** Whether a custom resource of the release makes this Secret, and will not while the old one is there. */
    static boolean givesWayToMaker(ObjectId secret, ReleaseObjects release) {
        return secret.is("Secret")
                && release.after().objects().stream()
                        .flatMap(maker -> CustomKinds.secretMadeBy(maker).stream())
                        .anyMatch(made -> made.secret().equals(secret) && !made.overwrites());
    }

    /** An optional reference does not count: a chart drops such an object to switch its settings off. */
    static Optional<Retained> requiredBy(Map<Reference, ObjectId> references, KubeObject live) {
        ObjectId id = live.id();
        return Lists.first(references.keySet(), use -> isRetainable(id) && !use.optional() && id.equals(use.target()))
                .map(use -> new Retained(live, Reason.REQUIRED, references.get(use) + " still uses it"));
    }

    static boolean isRetainable(ObjectId id) {
        return id.is("Secret") || id.is("ConfigMap") || id.is("PersistentVolumeClaim");
    }

    private Optional<Retained> declaredAsHook(PruneCandidate candidate) {
        return Lists.first(
                        release.hooks(),
                        hook -> isRetainable(candidate.id()) && hook.id().equals(candidate.id()))
                .map(hook -> new Retained(candidate.live(), Reason.REQUIRED, "the chart now declares it as a hook"));
    }

    /** A ServiceAccount stays while pods of the release run with it. */
    private Optional<Retained> runsPods(PruneCandidate candidate) {
        ObjectId account = candidate.id();
        return (account.is("ServiceAccount") ? users.workloads() : Stream.<Workload>empty())
                .filter(user -> user.isLongRunning() && user.wantsPods())
                .filter(user -> account.equals(
                        new ObjectId("", account.kind(), user.id().namespace(), user.serviceAccount())))
                .findFirst()
                .map(user -> new Retained(candidate.live(), Reason.REQUIRED, user.id() + " still uses it"));
    }

    private Optional<Retained> containsUser(PruneCandidate candidate) {
        boolean container = candidate.live().isAny("Namespace", "CustomResourceDefinition");
        return Lists.first(container ? users.objects() : List.of(), user -> candidate.contains(user.id()))
                .map(user -> new Retained(candidate.live(), Reason.REQUIRED, "deleting it would delete " + user.id()));
    }

    /** After an undo, the PVC of a workload that stays may already expect the failed revision's password. */
    private Optional<Retained> opensData(PruneCandidate secret, Set<ObjectId> going) {
        return onlyPassword(secret, release.purpose() == Purpose.UNDO, going)
                .map(why -> new Retained(secret.live(), Reason.PASSWORD, why + ", and goes when that has gone"));
    }

    /** The new maker may never write the Secret. A rollback brings back only the values that the chart declared. */
    private Optional<Retained> unrecoverablePassword(PruneCandidate secret) {
        if (Json.contains(secret.declared().at("/data"), secret.live().at("/data"))) {
            return Optional.empty();
        }
        return onlyPassword(secret, true, Set.of())
                .map(why -> new Retained(secret.live(), Reason.DATA, why + ", and no revision has its values"));
    }

    /** Says which PVC the Secret may open; empty if it opens none. */
    private Optional<String> onlyPassword(PruneCandidate secret, boolean mountedToo, Set<ObjectId> going) {
        if (!secret.id().is("Secret") || release.deletesData(secret.declared())) {
            return Optional.empty();
        }
        Set<Password> known = mountedToo ? passwords.ofAllPvcs() : passwords.ofUnmountedPvcs();
        // A custom resource may not name the Secret that its operator gives to the pods.
        Stream<Password> operated =
                pvcs.podsRunFor(users, secret.id().namespace()).flatMap(pod -> PvcPasswords.of(pod, pvcs));
        return Stream.concat(known.stream(), operated)
                .filter(password -> password.secret().equals(secret.id()) && !going.contains(password.pvc()))
                .map(password -> "it may hold the only password to the data in " + password.pvc())
                .min(Comparator.naturalOrder());
    }
}
