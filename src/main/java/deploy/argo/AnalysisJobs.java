package deploy.argo;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Snapshot;
import deploy.readiness.Status.Pending;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.workload.JobRule;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;

/**
 * Finds what is wrong with the Jobs of the analyses that hold up a Rollout. The controller reads only whether such a
 * Job has ended, so one whose pod cannot start keeps its AnalysisRun "Running" for ever. See
 * https://github.com/argoproj/argo-rollouts/blob/master/metricproviders/job/job.go
 */
record AnalysisJobs(Snapshot rollout) {
    private static final ApiResource RUNS =
            new ApiResource(Rollouts.API_VERSION, "AnalysisRun", "analysisruns", true, false);

    List<Problem> problems() {
        List<KubeObject> runs = Lists.mapPresent(
                new RolloutStatus(rollout.live()).blockingAnalyses(),
                name -> rollout.find(RUNS, name).object());
        return Lists.flatMap(Lists.flatMap(runs, this::unfinishedJobs), this::problemsOf);
    }

    private List<KubeObject> unfinishedJobs(KubeObject run) {
        return run.items("/status/metricResults").stream()
                .flatMap(metric -> Json.items(metric, "/measurements").stream())
                .filter(measurement -> Json.text(measurement, "/phase").equals("Running"))
                .map(measurement -> Json.text(measurement, "/metadata/job-name"))
                .filter(name -> !name.isEmpty())
                .flatMap(name -> rollout.find(ApiResource.JOBS, name).object().stream())
                .toList();
    }

    /** What a failed Job means is for the analysis to say. A Job with a deadline ends by itself, so it fails nothing. */
    private List<Problem> problemsOf(KubeObject job) {
        TrackedResource tracked = new TrackedResource(
                ApiResource.JOBS, job, Origin.CREATED, rollout.tracked().policy());
        Snapshot snapshot = new Snapshot(tracked, job, false, rollout.cluster().wholeNamespace());
        if (!(new JobRule().evaluate(snapshot) instanceof Pending pending)) {
            return List.of();
        }
        boolean endsByItself = job.at("/spec").has("activeDeadlineSeconds");
        String metric = job.annotation("analysisrun.argoproj.io/metric-name");
        return pending.problems().stream()
                .filter(problem -> !(problem.isWaiting() && isOfRunningPod(problem)))
                // A waiting problem loses its pod, or --stall-timeout would no longer spare the analysis.
                .map(problem -> endsByItself || problem.isWaiting() ? Problem.waiting(problem.message()) : problem)
                .map(problem ->
                        problem.withMessage("the Job of its analysis metric " + metric + ": " + problem.message()))
                .toList();
    }

    private static boolean isOfRunningPod(Problem problem) {
        return problem.site()
                .filter(site -> site.pod().text("/status/phase").equals("Running"))
                .isPresent();
    }
}
