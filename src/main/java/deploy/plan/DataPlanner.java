package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseData;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.ReleaseIndex;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Plans what uninstall --delete-data deletes besides the manifest: the PVCs of StatefulSets, and the objects of hooks. */
record DataPlanner(RunContext context, ReleaseStore store, AppliedObjects applied, Policy policy) {
    /**
     * Every stored revision counts, since a renamed StatefulSet or hook leaves its objects behind.
     *
     * @param going the live objects that the rest of the uninstall deletes
     */
    Optional<Operation.DeleteData> plan(History history, List<KubeObject> going) {
        if (!policy.mayDeleteData()) {
            return Optional.empty();
        }
        Parallel.each(history.revisions(), Revision::releaseIfReadable);
        Predicate<KubeObject> asked = object -> policy.of(object).deleteData();
        // As in Helm, a hook's CRD is never deleted. Neither is its Namespace, since both take others' objects along.
        List<KubeObject> hooks = notOthers(Lists.filter(
                applied.hooksOf(history.revisions()),
                hook -> asked.test(hook) && !hook.isAny("CustomResourceDefinition", "Namespace")));
        ReleaseData data = new ReleaseData(context, store.id());
        List<PruneCandidate> left = Lists.filter(
                data.hookObjects(hooks),
                each -> Lists.none(going, live -> live.uid().equals(each.live().uid())));
        List<KubeObject> declared =
                Lists.flatMap(history.revisions(), revision -> AppliedObjects.declared(revision, context.events()));
        List<KubeObject> sets =
                Lists.filter(Lists.concat(declared, hooks), object -> object.is("StatefulSet") && asked.test(object));
        List<PruneCandidate> pvcs = data.pvcs(
                Lists.map(sets, set -> set.inNamespace(store.id().namespace())),
                Lists.concat(going, Lists.map(left, PruneCandidate::live)));
        return Optional.of(new Operation.DeleteData(pvcs, left, hooks));
    }

    /** Helm does not mark a hook's objects with their release, so one that another release declares too may be that one's. */
    private List<KubeObject> notOthers(List<KubeObject> hooks) {
        String home = store.id().namespace();
        List<KubeObject> inside = Lists.filter(hooks, hook -> hook.namespace().equals(home));
        List<KubeObject> outside = Lists.filter(hooks, hook -> !hook.namespace().equals(home));
        Optional<List<KubeObject>> everywhere =
                outside.isEmpty() ? Optional.empty() : ApiException.unlessForbidden(() -> othersHooks(""));
        List<KubeObject> others = everywhere.orElseGet(() -> inside.isEmpty() ? List.of() : othersHooks(home));
        return Lists.filter(
                everywhere.isPresent() ? hooks : inside, hook -> Lists.none(others, other -> isSame(hook, other)));
    }

    private static boolean isSame(KubeObject hook, KubeObject other) {
        KubeObject placed = hook.namespace().isEmpty() ? hook.inNamespace(other.namespace()) : hook;
        return Hook.made(placed, other)
                && other.labels().entrySet().containsAll(hook.labels().entrySet());
    }

    private List<KubeObject> othersHooks(String namespace) {
        List<ReleaseIndex.Entry> others = Lists.filter(
                new ReleaseIndex(context, store.driver()).in(namespace),
                entry -> !entry.store().id().equals(store.id()));
        List<List<KubeObject>> hooks = Parallel.map(
                others,
                ReleaseIndex.AT_ONCE,
                entry -> Lists.map(
                        entry.history().isAbsent()
                                ? List.of()
                                : Lists.flatMap(entry.history().sinceLastGood(), Revision::hookObjects),
                        hook -> hook.inNamespace(entry.store().id().namespace())));
        return Lists.flatMap(hooks, ofOne -> ofOne);
    }
}
