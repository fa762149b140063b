package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Diff;
import deploy.plan.Plan;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.fields.MergePatch;
import deploy.plan.fields.ObjectWriter;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.report.Event;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives the objects that a failed revision took over their earlier content back. */
record AdoptedObjects(RunContext context, ObjectWriter writer, Ownership ownership) {
    /** How to reverse the plan's change to each of the objects that it found. */
    List<Adoption> among(Plan plan, Set<ObjectId> found) {
        return plan.changes().stream()
                .filter(change -> found.contains(change.id())
                        && change.live().filter(live -> !live.isTerminating()).isPresent())
                .map(change -> {
                    KubeObject live = change.live().orElseThrow();
                    return new Adoption(
                            change.id(),
                            live.uid(),
                            MergePatch.between(
                                    Diff.content(writer.decide(change).target()), Diff.content(live)));
                })
                .filter(adoption -> !adoption.undo().isEmpty())
                .toList();
    }

    /**
     * Returns what the server refused. The undo must then fail, since only the failed revision's record has that content.
     *
     * @param ofThisRun which its record may have had no room for
     */
    Map<ObjectId, String> giveBack(List<PruneCandidate> objects, History history, List<Adoption> ofThisRun) {
        Map<ObjectId, String> refused = new ConcurrentHashMap<>();
        if (objects.isEmpty()) {
            return refused;
        }
        List<Adoption> newestFirst = new ArrayList<>();
        history.unfinished().forEach(revision -> newestFirst.addAll(0, revision.adoptions()));
        newestFirst.addAll(0, ofThisRun);
        Parallel.each(
                objects,
                object -> giveBack(
                                object,
                                newestFirst.stream()
                                        .filter(each ->
                                                each.uid().equals(object.live().uid()))
                                        .distinct()
                                        .toList())
                        .ifPresent(why -> refused.put(object.id(), why)));
        return refused;
    }

    /** Once the release's marks are off, the object is as it was before any of the revisions. */
    private Optional<String> giveBack(PruneCandidate object, List<Adoption> newestFirst) {
        try {
            Optional<KubeObject> live = context.cluster()
                    .get(object.resource(), object.id().namespace(), object.id().name());
            for (Adoption adoption : newestFirst) {
                live = live.filter(found -> found.uid().equals(adoption.uid()) && ownership.owns(found))
                        .map(found -> context.cluster().mergePatch(object.resource(), found, adoption.undo()));
            }
            context.events()
                    .emit(new Event.Kept(
                            object.id(),
                            "it was there before" + (newestFirst.isEmpty() ? "" : ", and has its earlier content back"),
                            Event.Level.STEP));
            return Optional.empty();
        } catch (ApiException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            return Optional.of("it did not get its earlier content back: " + e.getMessage())
                    .filter(why -> !e.isNotFound());
        }
    }
}
