package deploy.plan;

import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DesiredState.Mode;
import deploy.release.Ownership;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.List;
import java.util.Set;

/** Decides whether the release may write to an object that exists already. */
record Adoptability(Ownership ownership, ReleaseStore store, Mode mode, Set<ObjectId> claimed, ObjectGraph before) {
    boolean mayWrite(KubeObject live) {
        if (mode == Mode.TAKE_OWNERSHIP || ownership.mayAdopt(live)) {
            return true;
        }
        // An object that the release has declared is its own even when its annotations have gone.
        if (Ownership.isUnclaimed(live)) {
            return claimed.contains(live.id()) || isMadeByOwnResource(live);
        }
        return ownership.owns(live) ? claimed.contains(live.id()) : isOnlyRetainedByItsRelease(live);
    }

    /** The chart may take back a Secret that one of its custom resources has made. */
    private boolean isMadeByOwnResource(KubeObject live) {
        return live.is("Secret") && Lists.any(before.objects(), maker -> CustomKinds.makesSecret(maker, live.id()));
    }

    /** Under Helm the other release would have deleted the object and freed its name. It never gives up a PVC's password. */
    private boolean isOnlyRetainedByItsRelease(KubeObject live) {
        if (!live.isAny("Secret", "ConfigMap", "PersistentVolumeClaim")) {
            return false;
        }
        try {
            ObjectId id = live.id();
            List<Revision> revisions =
                    store.historyOf(Ownership.releaseIdOf(live)).sinceLastGood();
            RetainedObjects retained = RetainedObjects.of(revisions);
            return retained.has(id)
                    && !Lists.any(retained.passwords(), password -> id.equals(password.secret()))
                    && !Lists.any(
                            revisions, each -> new ObjectGraph(each.release().objects()).has(id));
        } catch (DeployException cannotTell) {
            return false;
        }
    }
}
