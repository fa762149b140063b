package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Waiting;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.ContainerExits;
import deploy.readiness.pod.Pod;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Job is ready once it is complete. */
public final class JobRule implements WorkloadRule {
    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject job = snapshot.live();
        if (job.condition("Complete").isTrue()) {
            return Status.READY;
        }
        Optional<Condition> failure = Stream.of("Failed", "FailureTarget")
                .map(job::condition)
                .filter(Condition::isTrue)
                .findFirst();
        if (failure.isPresent()) {
            return failed(failure.get(), snapshot);
        }
        if (snapshot.gone() || job.isTerminating()) {
            // ttlSecondsAfterFinished may have deleted the finished Job while the watch was disconnected.
            return snapshot.cluster().hasCompletedEvent(job) ? Status.READY : Status.deleted("was deleted unfinished");
        }
        if (job.flag("/spec/suspend")) {
            return suspended(snapshot);
        }
        return running(snapshot);
    }

    /** Only the chart's own suspend means "do not wait": a queue such as Kueue suspends a Job until its turn. */
    private static Status suspended(Snapshot snapshot) {
        if (!snapshot.declared().flag("/spec/suspend")) {
            String queue = snapshot.live().label("kueue.x-k8s.io/queue-name");
            return Pending.starting(
                    Reason.JOB_SUSPENDED,
                    queue.isEmpty()
                            ? "suspended, and not by the chart: a queue may have yet to admit it"
                            : "suspended until the queue " + queue + " admits it");
        }
        // A suspended hook does not pass, since the later steps rely on its having run.
        return snapshot.tracked().origin() == Origin.HOOK
                ? Pending.because(Reason.JOB_SUSPENDED, "suspended")
                : new Ready("suspended: it does not run until it is resumed");
    }

    /** The Job's backoffLimit decides about exits. Only a pod that cannot start, or cannot end, fails the Job early. */
    private static Pending running(Snapshot snapshot) {
        KubeObject job = snapshot.live();
        OwnedPods pods = OwnedPods.of(job, snapshot);
        List<Problem> problems = new ArrayList<>(pods.list().isEmpty() ? PodCreationErrors.inEvents(pods) : List.of());
        pods.list().stream()
                .filter(pod -> !pod.isReady())
                .forEach(pod -> problems.addAll(JobSidecars.failureBeside(pod, snapshot)
                        .map(List::of)
                        .orElseGet(() -> withoutExitCounts(pod))));
        if (problems.isEmpty()) {
            problems.add(
                    pods.list().isEmpty()
                            ? betweenPods(snapshot)
                            : runningPod(job, pods.list().get(0)));
        }
        boolean moving = problems.stream().allMatch(problem -> problem.signal() instanceof Waiting);
        return new Pending(
                job.number("/status/succeeded", 0), job.number("/spec/completions", 1), problems, moving, List.of());
    }

    private static List<Problem> withoutExitCounts(Pod pod) {
        return pod.problems().stream()
                .map(problem -> problem.signal() instanceof Counted ? problem.asWaiting() : problem)
                .toList();
    }

    private static Problem betweenPods(Snapshot snapshot) {
        return lastExit(snapshot)
                .map(Problem::asWaiting)
                .orElse(Problem.waiting(Reason.PROGRESSING, "waiting for its controller"));
    }

    private static Problem runningPod(KubeObject job, Pod pod) {
        long failed = job.number("/status/failed", 0);
        return Problem.waiting(
                        Reason.RUNNING, failed == 0 ? "running" : "running, after " + Words.count(failed, "failed pod"))
                .at(pod.object(), pod.object().text("/spec/containers/0/name"), Log.THIS_RUN);
    }

    private static Failed failed(Condition failure, Snapshot snapshot) {
        return new Failed(lastExit(snapshot)
                .map(exit -> Problem.of(
                                Reason.JOB_FAILED,
                                new Final(),
                                exit.message() + " (" + failure.why() + ")",
                                exit.advice())
                        .atSiteOf(exit))
                .orElse(Problem.fatal(
                        Reason.JOB_FAILED, "failed: " + failure.why(), "See the Job's events and its pods' logs.")));
    }

    private static Optional<Problem> lastExit(Snapshot snapshot) {
        return snapshot.cluster().ownedBy(snapshot.live(), ApiResource.PODS).stream()
                .sorted(Comparator.comparing((KubeObject pod) -> pod.text("/metadata/creationTimestamp"))
                        .reversed())
                .map(pod -> new Pod(pod, snapshot))
                .flatMap(pod -> pod.containers().stream()
                        .filter(container -> container.runsOnce() && container.exitCode() != 0)
                        .map(container -> ContainerExits.problem(pod, container, new Final())))
                .findFirst();
    }
}
