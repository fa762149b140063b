package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.ReleaseObjects;
import deploy.report.Event;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists what an uninstall leaves that the guard is never asked about, since it is not in the manifest. */
record OrphanReport(RunContext context, ReleaseObjects objects) {
    /** @param deleted what goes, which may be a Namespace with some of these in it */
    void report(List<ObjectId> deleted) {
        Predicate<KubeObject> stays = object -> !object.isTerminating()
                && !deleted.contains(object.id())
                && !deleted.contains(new ObjectId("", "Namespace", "", object.namespace()));
        try {
            pvcs().filter(stays).forEach(pvc -> keep(pvc, "a StatefulSet's PVCs outlive it, as under Helm"));
            hooks().filter(stays)
                    .forEach(hook -> keep(hook, "a hook's objects are not part of the release, as under Helm"));
        } catch (ApiException e) {
            context.events().warn("could not list what stays: " + e.getMessage());
        }
    }

    private Stream<KubeObject> pvcs() {
        BoundPvcs pvcs = new BoundPvcs(context);
        return objects.before()
                .workloads()
                .filter(set -> !set.object().items("/spec/volumeClaimTemplates").isEmpty()
                        && !BoundPvcs.deletesItsPvcs(set.object()))
                .flatMap(set -> pvcs.in(set.id().namespace()).orElse(List.of()).stream()
                        .filter(pvc -> set.ordinalOf(pvc.id()).isPresent()))
                .distinct();
    }

    private Stream<KubeObject> hooks() {
        return Parallel.map(
                        Lists.filter(objects.hooks(), hook -> !hook.name().isEmpty()),
                        hook -> context.discovery()
                                .find(hook.apiVersion(), hook.kind())
                                .flatMap(resource ->
                                        context.cluster().withoutRetry().get(resource, hook.namespace(), hook.name())))
                .stream()
                .flatMap(Optional::stream);
    }

    private void keep(KubeObject object, String why) {
        context.events().emit(new Event.Kept(object.id(), why, Event.Level.STEP));
    }
}
