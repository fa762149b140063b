package deploy.action;

import deploy.action.RevisionPlanner.Draft;
import deploy.apply.fields.Change;
import deploy.kube.ApiResource;
import deploy.plan.DryRun.Checked;
import deploy.plan.Preview;
import deploy.plan.Step;
import deploy.report.PlanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tries a draft on the server before the namespace, crds/ and hooks are in. It writes nothing. */
record PlanPreview(ReleaseSession session, ReleaseNamespace namespace) {
    PlanReport report(Draft draft) {
        PlannedRevision next = draft.require();
        List<PlanReport.Hook> hooks = Stream.of(next.hooks().pre(), next.hooks().post(), new ChartTests(session).due(next.release())).flatMap(List::stream)
                .flatMap(due ->
                        due.hook().objects().stream().map(object -> new PlanReport.Hook(due.event(), object.id())))
                .toList();
        return new Preview(session.events(), session.writer())
                .of(next.release(), check(draft), next.plan().keptKeys(), draft.crds(), hooks);
    }

    Checked check(Draft draft) {
        PlannedRevision next = draft.require();
        List<Change> prerequisites =
                new ArrayList<>(draft.crds().stream().map(Step::change).toList());
        namespace
                .toCreateFor(next)
                .ifPresent(object -> prerequisites.add(new Change(
                        ApiResource.NAMESPACES,
                        object,
                        Optional.empty(),
                        session.options().policy().of(object))));
        return new Preflight(session, next).beforeHooks(prerequisites);
    }
}
