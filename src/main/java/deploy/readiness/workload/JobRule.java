package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Log;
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
import deploy.util.Lists;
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
            boolean completed =
                    !snapshot.cluster().eventsAbout(job, "Completed").isEmpty();
            return completed ? Status.READY : Status.deleted("was deleted unfinished");
        }
        return job.flag("/spec/suspend") ? suspended(snapshot) : running(snapshot);
    }

    /** Only the chart's own suspend means "do not wait": a queue such as Kueue suspends a Job until its turn. */
    private static Status suspended(Snapshot snapshot) {
        if (!snapshot.declared().flag("/spec/suspend")) {
            String queue = snapshot.live().label("kueue.x-k8s.io/queue-name");
            return queue.isEmpty()
                    ? Pending.starting("suspended, and not by the chart: a queue may have yet to admit it")
                    : Pending.starting("suspended until the queue " + queue + " admits it");
        }
        // A suspended hook does not pass, since the later steps rely on its having run.
        return snapshot.tracked().origin() == Origin.HOOK
                ? Pending.because("suspended")
                : new Ready("suspended: it does not run until it is resumed");
    }

    /** The Job's backoffLimit decides about exits. Only a pod that cannot start, or cannot end, fails the Job early. */
    private static Pending running(Snapshot snapshot) {
        KubeObject job = snapshot.live();
        OwnedPods pods = OwnedPods.of(job, snapshot);
        List<Problem> problems = new ArrayList<>(pods.list().isEmpty() ? PodCreationErrors.inEvents(pods) : List.of());
        for (Pod pod : Lists.filter(pods.list(), pod -> !pod.isReady())) {
            Optional<Problem> beside = new JobSidecars(snapshot).failureBeside(pod);
            problems.addAll(beside.map(List::of).orElseGet(() -> withoutExitCounts(pod)));
        }
        if (problems.isEmpty()) {
            problems.add(pods.list().isEmpty() ? betweenPods(snapshot) : runningPod(job, pods));
        }
        boolean moving = problems.stream().allMatch(Problem::isWaiting);
        long succeeded = job.number("/status/succeeded", 0);
        return new Pending(succeeded, job.number("/spec/completions", 1), problems, moving, List.of());
    }

    private static List<Problem> withoutExitCounts(Pod pod) {
        return Lists.map(
                pod.problems(), problem -> problem.signal() instanceof Counted ? problem.asWaiting() : problem);
    }

    private static Problem betweenPods(Snapshot snapshot) {
        return lastExit(snapshot)
                .map(Problem::asWaiting)
                .orElse(Problem.waiting("waiting for its controller").with(Reason.PROGRESSING));
    }

    private static Problem runningPod(KubeObject job, OwnedPods pods) {
        Pod pod = pods.list().get(0);
        long failed = job.number("/status/failed", 0);
        return Problem.waiting(failed == 0 ? "running" : "running, after " + Words.count(failed, "failed pod"))
                .at(pod.object(), pod.object().text("/spec/containers/0/name"), Log.THIS_RUN);
    }

    private static Failed failed(Condition failure, Snapshot snapshot) {
        return new Failed(lastExit(snapshot)
                .map(exit -> exit.withMessage(exit.message() + " (" + failure.why() + ")"))
                .orElse(Problem.fatal("failed: " + failure.why(), "See the Job's events and its pods' logs.")));
    }

    private static Optional<Problem> lastExit(Snapshot snapshot) {
        return snapshot.owned(ApiResource.PODS).stream()
                .sorted(Comparator.comparing(KubeObject::created).reversed())
                .map(pod -> new Pod(pod, snapshot))
                .flatMap(pod -> pod.containers().stream()
                        .filter(container -> container.runsOnce() && container.exitCode() != 0)
                        .map(container -> ContainerExits.problem(pod, container, new Final())))
                .findFirst();
    }
}
