package deploy.plan.delete;

import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.RetainedObjects.Password;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the Secrets that may open the data in a bound PVC: those that the pods which mounted it required. */
public final class PvcPasswords {
    private final BoundPvcs pvcs;
    private final ReleaseObjects release;
    private @Nullable Set<Password> unmounted;
    private @Nullable Map<Reference, ObjectId> references;

    public PvcPasswords(BoundPvcs pvcs, ReleaseObjects release) {
        this.pvcs = pvcs;
        this.release = release;
    }

    /** The passwords of the bound PVCs that no workload of the release will mount. */
    public Set<Password> ofUnmountedPvcs() {
        if (unmounted == null) {
            Stream<Password> stored =
                    release.retained().passwords().stream().filter(password -> pvcs.mayBeBound(password.pvc()));
            Stream<Password> found =
                    release.before().workloads().filter(this::losesPvc).flatMap(old -> of(old, pvcs));
            unmounted = Stream.concat(stored, found)
                    .filter(password -> release.after().workloads().noneMatch(next -> next.mounts(password.pvc())))
                    .collect(Collectors.toSet());
        }
        return unmounted;
    }

    Set<Password> ofAllPvcs() {
        Stream<Password> all = release.before().workloads().flatMap(old -> of(old, pvcs));
        return Stream.concat(ofUnmountedPvcs().stream(), all).collect(Collectors.toSet());
    }

    /**
     * Why a Secret that stays must keep a key that the chart has dropped; empty if it need not.
     *
     * @param leaving a custom resource among them may own a StatefulSet whose pods read the key
     */
    public Optional<String> reasonToKeep(KubeObject secret, String key, List<PruneCandidate> leaving) {
        if (references == null) {
            references = release.users().references();
        }
        return Optional.ofNullable(references.get(new Reference(secret.id(), key, false)))
                .map(user -> user + " still reads its key " + key)
                .or(() -> pvcOpenedBy(secret, key, leaving)
                        .map(pvc -> "its key " + key + " may be the only password to the data in " + pvc
                                + ", and goes when that has gone"));
    }

    private Optional<ObjectId> pvcOpenedBy(KubeObject secret, String key, List<PruneCandidate> leaving) {
        Stream<KubeObject> operated = leaving.stream().map(PruneCandidate::live).flatMap(pvcs::statefulSetsOf);
        return Stream.concat(ofUnmountedPvcs().stream(), operated.flatMap(set -> of(new Workload(set), pvcs)))
                .filter(each -> each.secret().equals(secret.id()) && !release.deletesData(secret))
                .filter(each -> each.key().equals(key) || (each.key().isEmpty() && !isStillReadWhole(each)))
                .map(Password::pvc)
                .filter(pvc -> release.after().has(pvc)
                        || !release.before().find(pvc).map(release::deletesData).orElse(false))
                .findFirst();
    }

    /** A workload that stays, and reads the whole Secret, would go on seeing a key that the chart has dropped. */
    private boolean isStillReadWhole(Password password) {
        ObjectGraph after = release.after();
        return release.before().workloads().anyMatch(old -> old.mounts(password.pvc()) && after.has(old.id()))
                && Lists.any(
                        after.references().keySet(),
                        use -> use.key().isEmpty() && use.target().equals(password.secret()));
    }

    /** The manifests alone tell this, which spares the usual upgrade a list of PVCs. */
    private boolean losesPvc(Workload old) {
        Optional<KubeObject> next = release.after().find(old.id());
        return next.isPresent()
                ? losesPvc(old.object(), next.get())
                : !old.pvcs().isEmpty();
    }

    /** Whether the next version of a workload lacks one of the old one's PVCs. */
    public static boolean losesPvc(KubeObject old, KubeObject next) {
        return !new Workload(next).pvcs().containsAll(new Workload(old).pvcs());
    }

    /** Each Secret that the workload's pods require, with each bound PVC that they mount. */
    public static Stream<Password> of(Workload workload, BoundPvcs pvcs) {
        List<Reference> secrets = Lists.filter(
                Reference.readByPods(workload.object()),
                reference -> reference.target().is("Secret") && !reference.optional());
        return (secrets.isEmpty() ? Stream.<ObjectId>empty() : pvcs.mountedBy(workload))
                .flatMap(pvc -> secrets.stream().map(secret -> new Password(pvc, secret.target(), secret.key())));
    }
}
