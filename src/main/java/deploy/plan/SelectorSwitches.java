package deploy.plan;

import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import java.util.List;

/** Finds the Services that would lose a recreated workload's old pods before its new ones are ready. */
final class SelectorSwitches {
    private SelectorSwitches() {}

    /** Earlier declarations count, so that the retry of a failed or killed upgrade is as careful as its first try. */
    static List<Operation.SwitchSelector> among(List<ObjectChange> changes, ReleaseObjects objects) {
        List<ObjectChange> workloads = Lists.filter(
                changes,
                each -> each.policy().recreateOnImmutable()
                        && each.desired().isAny("Deployment", "StatefulSet", "DaemonSet"));
        List<ObjectChange> services = Lists.filter(
                changes, each -> each.id().is("Service") && each.live().isPresent());
        return Lists.map(
                Lists.filter(
                        services,
                        service -> Lists.any(workloads, workload -> losesOldPods(service, workload, objects))),
                Operation.SwitchSelector::new);
    }

    static String warningWithoutWait(Operation.SwitchSelector operation) {
        return operation.service().id()
                + " leaves its old pods before the new ones are ready, since the run does not wait for them";
    }

    private static boolean losesOldPods(ObjectChange service, ObjectChange workload, ReleaseObjects objects) {
        return Services.selects(service.desired(), new Workload(workload.desired()))
                && objects.before()
                        .workloads()
                        .anyMatch(old -> old.id().equals(workload.id())
                                && !old.object()
                                        .at("/spec/selector")
                                        .equals(workload.desired().at("/spec/selector"))
                                && Services.selects(service.live().orElseThrow(), old)
                                && !Services.selects(service.desired(), old));
    }
}
