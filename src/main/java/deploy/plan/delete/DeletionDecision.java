package deploy.plan.delete;

import deploy.kube.ApiResource;
import deploy.kube.KubeClient.Cascade;
import deploy.model.KubeObject;
import deploy.model.ObjectId;

/** What the {@link DeletionGuard} says of one deletion. */
public sealed interface DeletionDecision {
    /** Only the gate gives one, and nothing is deleted without one. */
    record Permit(ApiResource resource, KubeObject live, Cascade cascade) implements DeletionDecision {
        public ObjectId id() {
            return live.id();
        }
    }

    record Kept(KubeObject live, Reason reason, String why) implements DeletionDecision {
        public enum Reason {
            /** Marked by an annotation. The release lets go of it. */
            RESOURCE_POLICY,
            /** A resource of the release now controls it. The release lets go of it. */
            TAKEN_OVER,
            DATA,
            FOREIGN_OBJECTS,
            IN_USE,
            PASSWORD,
            /** The Namespace that holds the release's records. */
            HISTORY
        }

        public ObjectId id() {
            return live.id();
        }

        /** With the way to say yes, where there is one. */
        public String explanation() {
            return why
                    + (reason == Reason.DATA || reason == Reason.FOREIGN_OBJECTS ? "; --delete-data deletes it" : "");
        }
    }

    /** The answer may change without anyone's doing, so it is worth asking again. */
    record NotYet(String why) implements DeletionDecision {}
}
