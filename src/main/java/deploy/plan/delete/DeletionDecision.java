package deploy.plan.delete;

import deploy.kube.KubeClient.Cascade;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.util.List;

/** What the {@link DeletionGuard} says of one deletion. */
public sealed interface DeletionDecision {
    /**
     * Only the guard makes a permit, and nothing is deleted without one.
     *
     * @param detachedPvcs the bound PVCs that a StatefulSet would take along, and from which it is detached first
     */
    record Permit(PruneCandidate object, Cascade cascade, List<KubeObject> detachedPvcs) implements DeletionDecision {
        public ObjectId id() {
            return object.id();
        }

        public KubeObject live() {
            return object.live();
        }

        public Permit with(Cascade other) {
            return new Permit(object, other, detachedPvcs);
        }
    }

    record Retained(KubeObject live, Reason reason, String why) implements DeletionDecision {
        public enum Reason {
            /** An annotation marks it to be kept. */
            RESOURCE_POLICY,
            /** A custom resource of the release now controls it, or someone has written new data to it during the run. */
            TAKEN_OVER,
            /** A StatefulSet's PVC that no pod will mount any more. */
            UNMOUNTED,
            /** It is a bound PVC or PV, or deleting it would delete one. */
            DATA,
            /** The same, and it still runs pods. */
            RUNNING_DATA,
            /** A CRD or Namespace that holds objects of others. */
            FOREIGN_OBJECTS,
            /** The next revision requires it. */
            REQUIRED,
            /** Running pods of an earlier revision still use it. */
            OLD_PODS,
            /** A Secret, or a key of it, that the pods of a bound PVC required. */
            PASSWORD,
            /** An undo found it there, so it is not the undo's to delete. */
            PREEXISTING,
            /** The Namespace that holds the release's records. */
            HISTORY;

            /** Whether the object stays the release's, so that later runs ask about it again. */
            public boolean staysOwned() {
                return this != RESOURCE_POLICY && this != TAKEN_OVER && this != UNMOUNTED;
            }
        }

        public ObjectId id() {
            return live.id();
        }

        /** The reason, with the flag that deletes the object where there is one. */
        public String explanation() {
            return switch (reason) {
                case DATA, RUNNING_DATA, FOREIGN_OBJECTS -> why + "; --delete-data deletes it";
                default -> why;
            };
        }
    }

    /** The decision may change by itself, so it is worth asking again. */
    record NotYet(String why) implements DeletionDecision {}
}
