package deploy.plan;

import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.DesiredState.Mode;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.util.DeployException;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether the release may write to an object that exists already. */
record Adoptability(Ownership ownership, ReleaseStore store, Mode mode, Set<ObjectId> claimed, ObjectGraph before) {
    boolean mayWrite(KubeObject live) {
        if (mode == Mode.TAKE_OWNERSHIP || ownership.mayAdopt(live)) {
            return true;
        }
        // An object that the release has claimed is its own even when its annotations have gone.
        if (Ownership.isUnclaimed(live)) {
            return claimed.contains(live.id()) || isMadeByOwnResource(live);
        }
        return ownership.owns(live) ? claimed.contains(live.id()) : isOnlyRetainedByItsRelease(live);
    }

    /** A Secret that was handed to an operator may be handed back to the chart. */
    private boolean isMadeByOwnResource(KubeObject live) {
        return before.objects().stream()
                .flatMap(maker -> CustomKinds.secretMadeBy(maker).stream())
                .anyMatch(made -> made.secret().equals(live.id()));
    }

    /** Under Helm the other release would have deleted it, and left its name free. The password of a PVC stays its own. */
    private boolean isOnlyRetainedByItsRelease(KubeObject live) {
        if (Stream.of("Secret", "ConfigMap", "PersistentVolumeClaim").noneMatch(live::is)) {
            return false;
        }
        try {
            History history = store.historyOf(Ownership.releaseIdOf(live));
            RetainedObjects retained = history.lastGood()
                    .map(good -> good.recoveryState().leftovers())
                    .orElse(RetainedObjects.NONE);
            return retained.objects().stream().anyMatch(stub -> stub.id().equals(live.id()))
                    && retained.passwords().stream()
                            .noneMatch(password -> password.secret().equals(live.id()))
                    && history.sinceLastGood().stream()
                            .map(Revision::release)
                            .flatMap(release -> Stream.concat(
                                            Manifest.objects(release.manifest()).stream(),
                                            release.hookObjects().stream())
                                    .map(object -> object.inNamespace(release.namespace())))
                            .noneMatch(object -> object.id().equals(live.id()));
        } catch (DeployException cannotTell) {
            return false;
        }
    }
}
