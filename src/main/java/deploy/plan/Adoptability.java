package deploy.plan;

import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DesiredState.Mode;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.LastApplied;
import deploy.plan.fields.ObjectChange;
import deploy.release.Ownership;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides whether the release may write to an object that exists already. */
record Adoptability(Events events, ReleaseStore store, Mode mode, Set<ObjectId> own, ReleaseObjects objects) {
    /** The changes that the release may make, each with its live object. The others are added to the faults. */
    List<ObjectChange> owned(Collection<ObjectChange> desired, LiveObjects live, Map<ObjectId, String> faults) {
        List<ObjectChange> owned = new ArrayList<>();
        for (ObjectChange change : desired) {
            Optional<KubeObject> found = live.get(change.id());
            Optional<LastApplied> asHook = found.flatMap(this::asHook);
            boolean foreign = found.isPresent() && asHook.isEmpty() && !mayWrite(found.get());
            if (foreign && mode == Mode.STORED) {
                events.warn(change.id() + " no longer belongs to this release, and is left alone");
            } else if (foreign) {
                faults.put(change.id(), new Ownership(store.id()).refusal(found.orElseThrow()));
            } else if (!faults.containsKey(change.id())) {
                owned.add(change.withLive(found).withLastApplied(asHook.orElse(change.lastApplied())));
            }
        }
        return owned;
    }

    /** A hook of a stored revision may have made the object, or a pre hook of this one. */
    private Optional<LastApplied> asHook(KubeObject live) {
        if (live.annotation("helm.sh/hook").isEmpty() || !Ownership.isUnclaimed(live)) {
            return Optional.empty();
        }
        Optional<KubeObject> next =
                Lists.first(objects.hooks(), hook -> hook.id().equals(live.id()));
        return objects.past().asHook(live).or(() -> next.map(hook -> LastApplied.adopted(List.of(hook.json()))));
    }

    private boolean mayWrite(KubeObject live) {
        Ownership ownership = new Ownership(store.id());
        if (mode == Mode.TAKE_OWNERSHIP || ownership.mayAdopt(live)) {
            return true;
        }
        // An object that the release has declared is its own even when its annotations have gone.
        if (Ownership.isUnclaimed(live)) {
            return own.contains(live.id()) || isMadeByOwnResource(live);
        }
        return ownership.owns(live) ? own.contains(live.id()) : isOnlyRetainedByItsRelease(live);
    }

    /** The chart may take back a Secret that one of its custom resources has made. */
    private boolean isMadeByOwnResource(KubeObject live) {
        List<KubeObject> before = objects.before().objects();
        return live.is("Secret") && Lists.any(before, maker -> CustomKinds.makesSecret(maker, live.id()));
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
            List<KubeObject> declared =
                    Lists.flatMap(revisions, each -> each.release().objects());
            boolean isPassword = Lists.any(retained.passwords(), password -> id.equals(password.secret()));
            return retained.has(id) && !isPassword && !new ObjectGraph(declared).has(id);
        } catch (DeployException cannotTell) {
            return false;
        }
    }
}
