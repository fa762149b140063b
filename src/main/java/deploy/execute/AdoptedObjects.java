package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.delete.PruneCandidate;
import deploy.release.Adoption;
import deploy.report.Event;
import java.util.Map;
import java.util.Optional;

/** Gives the objects that a failed revision adopted their earlier content back. */
record AdoptedObjects(Executor executor) {
    /** Returns the server's refusal, if there is one. The undo must then fail, since only the failed record has that content. */
    Map<ObjectId, String> giveBack(Operation.RestoreAdopted restore) {
        PruneCandidate object = restore.object();
        KubeClient cluster = executor.context().cluster();
        try {
            // Once Helm's annotations are off, the object is as it was before any of the revisions.
            Optional<KubeObject> live = cluster.reread(object.resource(), object.live());
            for (Adoption adoption : restore.adoptions()) {
                live = live.filter(executor.ownership()::owns)
                        .map(found -> cluster.writer().mergePatch(object.resource(), found, adoption.undo()));
            }
            String why =
                    "it was there before" + (restore.adoptions().isEmpty() ? "" : ", and has its earlier content back");
            executor.context().events().emit(new Event.Kept(object.id(), why, Event.Level.STEP));
            return Map.of();
        } catch (ApiException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            return e.isNotFound()
                    ? Map.of()
                    : Map.of(object.id(), "it did not get its earlier content back: " + e.getMessage());
        }
    }
}
