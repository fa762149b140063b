package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a rule may see besides the object itself. */
public interface ClusterView {
    /** @param known false while the answer is on its way, or when the account may not ask */
    record Lookup(boolean known, Optional<KubeObject> object) {
        public static final Lookup UNKNOWN = new Lookup(false, Optional.empty());

        public boolean isAbsent() {
            return known && object.isEmpty();
        }
    }

    /**
     * What has been watched of one container.
     *
     * @param exits since the apply
     * @param runningSince the start of the present run, by our own clock
     * @param pullError the last one in full: a back-off message may not repeat it
     */
    record Past(int exits, boolean podIsNew, Optional<Instant> runningSince, String pullError) {}

    /** False when the account may not list the kind. */
    boolean canSee(ApiResource kind, String namespace);

    boolean canSeeEvents(String namespace);

    List<KubeObject> all(ApiResource kind, String namespace);

    /** By controller UID, never by labels. */
    List<KubeObject> ownedBy(KubeObject owner, ApiResource kind);

    Lookup find(ApiResource kind, String namespace, String name);

    /** Oldest first. Empty when the account may not read events. */
    List<KubeObject> warningsAbout(KubeObject object);

    boolean hasCompletedEvent(KubeObject job);

    boolean wasDeletedWhileRunning(KubeObject pod);

    Past past(KubeObject pod, String container);

    /** The release's objects of one kind, leaving out those that are still held back. */
    List<KubeObject> applied(String kind);
}
