package deploy.plan;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.AppliedObjects.Declared;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.PvcPasswords;
import deploy.release.Ownership;
import deploy.release.RetainedObjects;
import deploy.release.RetainedObjects.Password;
import deploy.release.Revision;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds again what was retained, or not yet pruned, before Helm made a revision. Helm drops our annotation from the record
 * that it supersedes. It would have deleted those objects itself, so one that is still marked as the release's is ours.
 */
record OwedPruning(RunContext context, Ownership ownership, AppliedObjects applied) {

    /** Helm's default for --history-max. */
    private static final int USUAL_HISTORY = 10;

    /** @param known the objects that the revisions since the last good one declare */
    RetainedObjects find(Set<ObjectId> known) {
        List<Revision> all = applied.beforeHelmsTurn();
        // With no sign of deploy, a long history is Helm's alone, and only its end is read.
        boolean ours = Lists.any(all, revision -> revision.hasLeftovers() || AppliedObjects.hasNotes(revision));
        List<Revision> older = ours ? all : all.subList(Math.max(0, all.size() - USUAL_HISTORY), all.size());
        Parallel.each(older, Revision::releaseIfReadable);
        Map<ObjectId, Declared> declared = applied.latestOf(older);
        // Without a sign that deploy left something, an object may be one that its owner took out of Helm's hands.
        boolean hasLeftovers = Lists.any(older, Revision::hasLeftovers);
        List<Revision> failed = Lists.filter(older, each -> !each.status().isGood());
        Set<ObjectId> owed = (hasLeftovers ? declared : applied.latestOf(failed)).keySet();
        Map<ObjectId, ApiResource> wanted = new HashMap<>();
        declared.forEach((id, former) -> {
            if (!known.contains(id)
                    && (owed.contains(id) || mayHoldData(former.object()))
                    && !isMarked(former.object())) {
                wanted.put(id, former.resource());
            }
        });
        BoundPvcs pvcs = new BoundPvcs(context);
        Set<Password> passwords = new HashSet<>(RetainedObjects.of(older).passwords());
        for (Workload workload : Lists.mapPresent(declared.values(), former -> Workload.of(former.object()))) {
            PvcPasswords.of(workload, pvcs).forEach(passwords::add);
        }
        Set<ObjectId> secrets = passwords.stream().map(Password::secret).collect(Collectors.toSet());
        List<KubeObject> found =
                List.copyOf(LiveObjects.read(context.cluster(), wanted).found().values());
        List<KubeObject> owned = Lists.filter(found, live -> ownership.owns(live) && !isMarked(live));
        Predicate<KubeObject> holdsData =
                live -> secrets.contains(live.id()) || pvcs.lostWith(live).why().isPresent();
        List<KubeObject> left = Lists.filter(owned, live -> owed.contains(live.id()) || holdsData.test(live));
        return new RetainedObjects(Lists.map(left, RetainedObjects::stub), passwords);
    }

    private static boolean mayHoldData(KubeObject object) {
        return object.id().isCustom()
                || object.isAny("PersistentVolumeClaim", "PersistentVolume", "Secret")
                || object.isAny("StatefulSet", "Namespace", "CustomResourceDefinition");
    }

    private static boolean isMarked(KubeObject object) {
        return Ownership.keepAnnotation(object).isPresent();
    }
}
