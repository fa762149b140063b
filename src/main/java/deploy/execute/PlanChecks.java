package deploy.execute;

import deploy.health.Checker;
import deploy.health.UnhealthyException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.Operation.RunChecks;
import deploy.plan.Plan;
import deploy.release.ReleaseId;
import deploy.track.Tracker;
import deploy.util.DeployException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Ties a plan's checks to its waits: new pods are asked during the rollout, and everything again during --observe. */
public final class PlanChecks implements AutoCloseable {
    private final Executor executor;
    private final Tracker tracker;
    private final Checker.Options options;
    private final Optional<Checker> checker;

    /** @param revision the revision that the checks are about */
    public PlanChecks(Executor executor, Plan plan, Tracker tracker, int revision) {
        Optional<RunChecks> run = plan.all(RunChecks.class).stream().findFirst();
        ReleaseId release = executor.guard().id();
        Map<String, String> variables = Map.of(
                "DEPLOY_RELEASE",
                release.name(),
                "DEPLOY_NAMESPACE",
                release.namespace(),
                "DEPLOY_REVISION",
                String.valueOf(revision));
        this.executor = executor;
        this.tracker = tracker;
        this.options = new Checker.Options(
                executor.options().checks(),
                plan.objects().policy(),
                variables,
                run.filter(RunChecks::failsTheRun).isPresent());
        this.checker = run.map(
                each -> new Checker(executor.context(), each.checks(), options, tracker::pods, KubeObject::labels));
        if (run.filter(each -> each.timing() == RunChecks.Timing.DURING_ROLLOUT).isPresent()) {
            tracker.whileWaiting(checker.orElseThrow()::askNewPods);
        }
    }

    Checker.Options options() {
        return options;
    }

    /** Returns the failure of a check that does not fail the run. */
    public Optional<DeployException> run(RunChecks operation) {
        try {
            checker.orElseThrow().awaitAll();
            return Optional.empty();
        } catch (UnhealthyException e) {
            if (operation.failsTheRun()) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    /** The checks go on for all of --observe, even if the release has no workload to observe. */
    public void during(Runnable observation) {
        RunContext context = executor.context();
        Instant end = context.now().plus(options.policy().flags().observe());
        checker.ifPresent(each -> tracker.whileWaiting(each::repeat));
        observation.run();
        while (checker.isPresent() && context.now().isBefore(end)) {
            checker.get().repeat();
            context.stop().sleep(Duration.ofMillis(100));
        }
        checker.ifPresent(Checker::finish);
    }

    @Override
    public void close() {
        checker.ifPresent(Checker::close);
    }
}
