package deploy.action;

import deploy.action.Preparer.Draft;
import deploy.apply.Checker;
import deploy.apply.Checker.Checked;
import deploy.apply.Hooks;
import deploy.apply.Preview;
import deploy.apply.Writer;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.report.PlanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tries a draft on the server before the namespace, crds/ and hooks are in. It writes nothing. */
record Rehearsal(Context context, Settings settings, HomeNamespace namespace) {
    /** Throws with every refusal. */
    void requireSound(Draft draft) {
        check(draft).requireSound(context.events());
    }

    PlanReport report(Draft draft) {
        Candidate candidate = draft.require();
        return new Preview(context.events())
                .of(candidate.release(), check(draft), draft.definitions(), hooks(candidate));
    }

    private Checked check(Draft draft) {
        Candidate candidate = draft.require();
        List<KubeObject> beforehand = new ArrayList<>();
        draft.definitions().forEach(step -> beforehand.add(step.change().desired()));
        candidate.release().hooks().stream()
                .filter(hook ->
                        settings.hooks() && hook.runsOn(candidate.operation().preHooks()))
                .forEach(hook -> beforehand.addAll(hook.objects()));
        namespace.toCreateFor(candidate).ifPresent(beforehand::add);
        return new Checker(context, new Writer(context, settings.force())).check(candidate.plan(), beforehand);
    }

    private List<PlanReport.Hook> hooks(Candidate candidate) {
        Hooks hooks = new Hooks(context, settings.tracking(), settings.policy());
        return Stream.of(candidate.operation().preHooks(), candidate.operation().postHooks())
                .filter(event -> settings.hooks())
                .flatMap(event -> hooks.due(candidate.release(), event).stream()
                        .flatMap(hook -> hook.objects().stream())
                        .map(object -> new PlanReport.Hook(event, object.id())))
                .toList();
    }
}
