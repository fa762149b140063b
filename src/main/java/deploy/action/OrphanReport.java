package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.ReleaseObjects;
import deploy.report.Event;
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
            claims().filter(stays).forEach(claim -> keep(claim, "a StatefulSet's claims outlive it, as under Helm"));
            hooks().filter(stays)
                    .forEach(hook -> keep(hook, "a hook's objects are not part of the release, as under Helm"));
        } catch (ApiException e) {
            context.events().warn("could not list what stays: " + e.getMessage());
        }
    }

    private Stream<KubeObject> claims() {
        BoundPvcs claims = new BoundPvcs(context);
        return objects.before()
                .workloads()
                .filter(set -> !set.object().items("/spec/volumeClaimTemplates").isEmpty()
                        && !BoundPvcs.deletesItsPvcs(set.object()))
                .flatMap(set -> claims.in(set.id().namespace()).orElse(List.of()).stream()
                        .filter(claim -> set.ordinalOf(claim.id()).isPresent()))
                .distinct();
    }

    private Stream<KubeObject> hooks() {
        return Parallel.map(
                        objects.hooks().stream()
                                .filter(hook -> !hook.name().isEmpty())
                                .toList(),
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
