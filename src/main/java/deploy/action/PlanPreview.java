package deploy.action;

import deploy.action.RevisionPlanner.Draft;
import deploy.model.KubeObject;
import deploy.plan.DryRun.Checked;
import deploy.plan.Preview;
import deploy.report.PlanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tries a draft on the server before the namespace, crds/ and hooks are in. It writes nothing. */
record PlanPreview(ReleaseSession session, ReleaseNamespace namespace) {
    PlanReport report(Draft draft) {
        PlannedRevision next = draft.require();
        return new Preview(session.events()).of(next.release(), check(draft), draft.definitions(), hooks(next));
    }

    Checked check(Draft draft) {
        PlannedRevision next = draft.require();
        List<KubeObject> beforehand = new ArrayList<>();
        draft.definitions().forEach(step -> beforehand.add(step.change().desired()));
        due(next, next.operation().preHooks()).forEach(beforehand::add);
        namespace.toCreateFor(next).ifPresent(beforehand::add);
        return session.dryRun().check(next.plan(), beforehand);
    }

    private List<PlanReport.Hook> hooks(PlannedRevision next) {
        return Stream.of(next.operation().preHooks(), next.operation().postHooks())
                .flatMap(event -> due(next, event).map(object -> new PlanReport.Hook(event, object.id())))
                .toList();
    }

    private Stream<KubeObject> due(PlannedRevision next, String event) {
        return session.hooks().due(next.release(), event, next.target().policy()).stream()
                .filter(hook -> session.options().hooks())
                .flatMap(hook -> hook.objects().stream());
    }
}
