package deploy.plan;

import deploy.health.DueCheck;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionSchedule;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.release.Adoption;
import java.util.List;
import java.util.Optional;

/** One step of a {@link Plan}. Nothing is written or deleted that is not one of these. */
public sealed interface Operation {
    default boolean runsHooks(RunHooks.Phase phase) {
        return this instanceof RunHooks hooks && hooks.phase() == phase;
    }

    /** Creates the Namespace of the release's records. */
    record CreateNamespace(ObjectChange change) implements Operation {}

    /** Writes objects from the chart's crds/, which belong to no release, and waits until their kinds are served. */
    record InstallCrds(List<Write> writes) implements Operation {}

    /** Runs hooks one at a time, and deletes their objects as their delete policies say. */
    record RunHooks(Phase phase, List<DueHook> hooks, OnError onError) implements Operation {
        public enum Phase {
            PRE,
            POST,
            TEST
        }

        public enum OnError {
            STOP,
            WARN,
            /** The rest of the plan runs, and the command fails afterwards. */
            FAIL_AT_END
        }
    }

    /** What becomes of one object of the manifest. It waits for what the plan's {@link Ordering} puts before it. */
    sealed interface Write extends Operation {
        ObjectChange change();

        /** The write that the object needs, as far as that is known without asking the server. */
        static Write of(ObjectChange change) {
            if (change.isTerminating()) {
                return new Replace(change, "the old one is still being deleted");
            }
            return switch (change.decision().verb()) {
                case NONE -> new Unchanged(change);
                case CREATE -> new Create(change);
                case PATCH, REPLACE -> new Patch(change, Optional.empty());
            };
        }
    }

    record Unchanged(ObjectChange change) implements Write {}

    record Create(ObjectChange change) implements Write {}

    /**
     * Changes the object in place. Under --force the request is a PUT.
     *
     * @param dryRunResult the object as the server would store it, once the server has been asked
     */
    record Patch(ObjectChange change, Optional<KubeObject> dryRunResult) implements Write {}

    /** Deletes the object and creates it anew. This takes several writes, so it is first stored in the pending record. */
    record Replace(ObjectChange change, String reason) implements Write {}

    /** A create or patch that the dry run cannot judge, because earlier operations may change the server's answer. */
    record Deferred(ObjectChange change, String reason, Cause cause) implements Write {
        public enum Cause {
            NAMESPACE_IS_COMING,
            CRD_IS_CHANGING,
            OTHER
        }
    }

    /** A write that the dry run has refused. It stops an upgrade before it begins, and a rollback passes over it. */
    record Refused(ObjectChange change, String reason) implements Write {}

    /**
     * Gives an object that a failed revision adopted its earlier content back.
     *
     * @param adoptions newest first
     */
    record RestoreAdopted(PruneCandidate object, List<Adoption> adoptions) implements Operation {}

    /** @param recheck whether the guard is asked again when the deletion is due, and may then still retain the object */
    record Delete(Permit permit, DeletionSchedule.Timing timing, boolean recheck) implements Operation {
        public Delete(Permit permit, DeletionSchedule.Timing timing) {
            this(permit, timing, true);
        }

        public ObjectId id() {
            return permit.id();
        }

        public KubeObject live() {
            return permit.live();
        }

        public When when() {
            return timing.when();
        }

        public Delete at(When when) {
            return new Delete(permit, DeletionSchedule.Timing.of(when));
        }
    }

    /**
     * Ends an uninstall under --delete-data, once the post-delete hooks no longer need any of this.
     *
     * @param hookObjects the objects of the hooks as they were at the time of the plan
     * @param hooks their declarations, by which they are found again, since the delete hooks make new ones
     */
    record DeleteData(List<PruneCandidate> pvcs, List<PruneCandidate> hookObjects, List<KubeObject> hooks)
            implements Operation {}

    /** Leaves an object, or a key of a Secret, that would otherwise be deleted, and says so. */
    record Retain(Retained decision) implements Operation {}

    /** Says that a workload's patch is there only to make its pods load these ConfigMaps and Secrets. */
    record AnnounceRestart(ObjectId workload, List<ObjectId> config) implements Operation {}

    /** Deletes all the pods of a workload, for --recreate-pods. */
    record RestartPods(KubeObject workload) implements Operation {}

    /**
     * During any wait, deletes the unready pods that block this StatefulSet's update, if the guard permits it.
     *
     * @param everSucceeded whether a good revision of the release had the StatefulSet
     */
    record UnblockStatefulSet(ObjectId id, boolean everSucceeded) implements Operation {}

    /** During any wait of a rollback, takes this object past its canary or blue-green steps. */
    record Promote(ObjectId id) implements Operation {}

    /** The write of this Service leaves its selector, which is changed once the new one has ready pods. */
    record SwitchSelector(ObjectChange service) implements Operation {}

    /** Before the apply, stops a Rollout from scaling down the Deployment that is to run its own pods again. */
    record StopScaleDown(ApiResource resource, KubeObject rollout) implements Operation {}

    /** Runs each canary with the checks of its Services, and deletes it. A failure ends the plan. */
    record RunCanaries(List<Canary> canaries) implements Operation {}

    /** Deletes the canaries that a killed run has left, and their copies of ConfigMaps and Secrets. */
    record RemoveCanaries(List<Permit> permits) implements Operation {}

    /** Waits until these checks have passed. They are repeated during a later {@link Wait.Until#OBSERVED}. */
    record RunChecks(List<DueCheck> checks, Timing timing) implements Operation {
        public enum Timing {
            /** Each new pod is also asked during the waits before this operation, so that the first bad one fails the run. */
            DURING_ROLLOUT,
            /** A first install serves nobody yet and may need its post hooks, and a rollback restores all first. */
            ONCE_READY,
            /** A failure only keeps the undo from being called healthy. */
            AFTER_UNDO
        }

        public boolean failsTheRun() {
            return timing != Timing.AFTER_UNDO;
        }
    }

    record Wait(Until until) implements Operation {
        public enum Until {
            READY,
            /** The part of {@link #READY} that comes before the post hooks, as Helm 3's wait does. */
            BUILT_IN_KINDS_READY,
            /** The part that comes after them, since a custom resource may need what a hook does. */
            CUSTOM_RESOURCES_READY,
            /** The workloads have stayed ready for as long as --observe asks. */
            OBSERVED,
            /** Every {@link Promote} has been carried out, in a rollback that waits for nothing else. */
            PROMOTED,
            /** The deleted objects have gone. */
            GONE
        }
    }

    /**
     * In a plan with this operation, a refused write does not stop the ones after it. The run fails here instead.
     *
     * @param deletionsToo whether a refused deletion fails the run, which otherwise leaves it to the next
     */
    record StopIfRefused(String preface, boolean deletionsToo) implements Operation {}
}
