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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the leaving objects that the next revision, or something retained, cannot do without. */
final class RequiredObjects {
    private final ReleaseObjects release;
    private final PvcPasswords passwords;
    private final ObjectGraph users;

    RequiredObjects(ReleaseObjects release, BoundPvcs pvcs, List<Retained> retained) {
        this.release = release;
        this.passwords = new PvcPasswords(pvcs, release);
        this.users = release.users()
                .and(retained.stream()
                        .flatMap(each -> Stream.concat(Stream.of(each.live()), pvcs.statefulSetsOf(each.live())))
                        .toList());
    }

    List<Retained> among(List<PruneCandidate> leaving) {
        if (release.purpose() == Purpose.UNINSTALL) {
            return leaving.stream()
                    .flatMap(candidate -> containsUser(candidate).stream())
                    .toList();
        }
        Map<Reference, ObjectId> references = users.references();
        Set<ObjectId> going = leaving.stream().map(PruneCandidate::id).collect(Collectors.toSet());
        return leaving.stream()
                .flatMap(candidate -> (givesWayToMaker(candidate.id(), release)
                                ? unrecoverablePassword(candidate)
                                : requiredBy(references, candidate.live())
                                        .or(() -> declaredAsHook(candidate))
                                        .or(() -> runsPods(candidate))
                                        .or(() -> containsUser(candidate))
                                        .or(() -> opensData(candidate, going)))
                        .stream())
                .toList();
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
        return references.entrySet().stream()
                .filter(use -> use.getKey().target().name().equals(live.name())
                        && !use.getKey().optional())
                .filter(use -> isRetainable(live.id()) && use.getKey().target().equals(live.id()))
                .findFirst()
                .map(use -> new Retained(live, Reason.REQUIRED, use.getValue() + " still uses it"));
    }

    static boolean isRetainable(ObjectId id) {
        return id.is("Secret") || id.is("ConfigMap") || id.is("PersistentVolumeClaim");
    }

    private Optional<Retained> declaredAsHook(PruneCandidate candidate) {
        return release.hooks().stream()
                .filter(hook -> isRetainable(candidate.id()) && hook.id().equals(candidate.id()))
                .findFirst()
                .map(hook -> new Retained(candidate.live(), Reason.REQUIRED, "the chart now declares it as a hook"));
    }

    /** A ServiceAccount stays while pods of the release run with it. */
    private Optional<Retained> runsPods(PruneCandidate candidate) {
        return (candidate.id().is("ServiceAccount") ? users.workloads() : Stream.<Workload>empty())
                .filter(workload -> workload.isLongRunning()
                        && workload.wantsPods()
                        && workload.id().namespace().equals(candidate.id().namespace())
                        && workload.serviceAccount().equals(candidate.id().name()))
                .findFirst()
                .map(user -> new Retained(candidate.live(), Reason.REQUIRED, user.id() + " still uses it"));
    }

    private Optional<Retained> containsUser(PruneCandidate candidate) {
        boolean container = candidate.id().is("Namespace") || candidate.id().is("CustomResourceDefinition");
        return (container ? users.objects().stream() : Stream.<KubeObject>empty())
                .map(KubeObject::id)
                .filter(candidate::contains)
                .findFirst()
                .map(other -> new Retained(candidate.live(), Reason.REQUIRED, "deleting it would delete " + other));
    }

    /** After an undo, the PVC of a workload that stays may already expect the failed revision's password. */
    private Optional<Retained> opensData(PruneCandidate secret, Set<ObjectId> going) {
        return pvcOpenedBy(secret, release.purpose() == Purpose.UNDO, going)
                .map(pvc -> new Retained(
                        secret.live(),
                        Reason.PASSWORD,
                        "it may hold the only password to the data in " + pvc + ", and goes when that has gone"));
    }

    /** The new maker may never write the Secret. A rollback brings back only the values that the chart declared. */
    private Optional<Retained> unrecoverablePassword(PruneCandidate secret) {
        return Json.contains(secret.declared().at("/data"), secret.live().at("/data"))
                ? Optional.empty()
                : pvcOpenedBy(secret, true, Set.of())
                        .map(pvc -> new Retained(
                                secret.live(),
                                Reason.DATA,
                                "it may hold the only password to the data in " + pvc
                                        + ", and no revision has its values"));
    }

    private Optional<String> pvcOpenedBy(PruneCandidate secret, boolean mountedToo, Set<ObjectId> going) {
        if (!secret.id().is("Secret") || release.deletesData(secret.declared())) {
            return Optional.empty();
        }
        return (mountedToo ? passwords.ofAllPvcs() : passwords.ofUnmountedPvcs())
                .stream()
                        .filter(password -> password.secret().equals(secret.id()) && !going.contains(password.claim()))
                        .map(Password::claim)
                        .map(Object::toString)
                        .sorted()
                        .findFirst();
    }
}
