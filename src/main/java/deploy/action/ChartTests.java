package deploy.action;

import deploy.execute.HookRunner;
import deploy.model.KubeObject;
import deploy.plan.DueHook;
import deploy.policy.Policy;
import deploy.release.Release;
import deploy.report.Event;
import java.util.List;

/** The chart's test hooks, for --test. As with helm test, --no-hooks has no say in them. */
record ChartTests(ReleaseSession session) {
    /** None unless they were asked for. */
    List<DueHook> due(Release release) {
        if (!session.options().test()) {
            return List.of();
        }
        Policy policy = session.options().policy();
        return DueHook.on("test", release, policy).stream()
                .filter(due -> due.hook().objects().stream()
                        .map(object -> placed(object, release))
                        .noneMatch(object -> policy.of(object).skip()))
                .toList();
    }

    /** Throws at the first that fails. */
    void run(HookRunner.Scope scope) {
        Release release = scope.record().release();
        List<DueHook> tests = due(release);
        if (tests.isEmpty()) {
            session.events().warn("--test has nothing to run: the chart has no test hook that is not skipped");
        }
        session.events()
                .emit(new Event.Testing(tests.stream()
                        .flatMap(due -> due.hook().objects().stream())
                        .map(object -> placed(object, release).id())
                        .toList()));
        session.hooks().run(tests, scope);
    }

    private static KubeObject placed(KubeObject object, Release release) {
        return object.namespace().isEmpty()
                ? object.edit(json -> json.withObjectProperty("metadata").put("namespace", release.namespace()))
                : object;
    }
}
