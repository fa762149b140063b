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
import deploy.readiness.pod.Container;
import deploy.readiness.pod.ContainerExits;
import deploy.readiness.pod.Pod;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Job is ready once it is complete. */
public final class JobRule implements WorkloadRule {
    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject job = snapshot.live();
        if (job.condition("Complete").isTrue()) {
            return Status.READY;
        }
        Optional<Condition> failure =
                Lists.first(List.of(job.condition("Failed"), job.condition("FailureTarget")), Condition::isTrue);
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
        return snapshot.origin() == Origin.HOOK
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
        Problem idle = Problem.waiting("waiting for its controller").with(Reason.PROGRESSING);
        return lastExit(snapshot).map(Problem::asWaiting).orElse(idle);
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

    /** Detects a failed pod that a sidecar keeps running. The Job counts a failure only once the pod ends. */
    private record JobSidecars(Snapshot job) {
        private static final Pattern SIDECAR_NAME =
                Pattern.compile("proxy|sidecar|envoy|istio|linkerd|daprd|vault-agent");

        /** The problem of a pod in which one container has failed for good while another runs on. */
        Optional<Problem> failureBeside(Pod pod) {
            List<Container> running = pod.stillRunning();
            return pod.containers().stream()
                    .filter(container -> container.hasFailedForGood() && !running.isEmpty())
                    .min(Comparator.comparing(this::isSidecar))
                    .map(failed -> ContainerExits.problem(pod, failed, signal(failed, running))
                            .adding(Words.some(Lists.map(running, Container::name))
                                    + " keeps the pod running, so the Job neither fails nor tries again"));
        }

        /** Fails the Job early only if no running container does real work, which would end and let the Job go on. */
        private Problem.Signal signal(Container failed, List<Container> running) {
            boolean onlySidecars = running.stream().allMatch(this::isSidecar);
            boolean lastTry = isLastTry(job.live());
            if (onlySidecars && lastTry) {
                return new Problem.Final();
            }
            // Some sidecars watch the main container and end soon after it.
            boolean isMain = failed.name().equals(Json.text(job.declared().podSpec(), "/containers/0/name"))
                    && !isSidecar(failed);
            return onlySidecars || (isMain && lastTry)
                    ? new Problem.Persistent("sidecar", false, Problem.Certainty.LIKELY)
                    : new Problem.Waiting();
        }

        private static boolean isLastTry(KubeObject job) {
            return Stream.of("podFailurePolicy", "successPolicy", "backoffLimitPerIndex")
                            .noneMatch(job.at("/spec")::has)
                    && job.number("/status/failed", 0) >= job.number("/spec/backoffLimit", 6);
        }

        /** Whether the container was injected by a webhook, or has the name of a well-known sidecar. */
        private boolean isSidecar(Container container) {
            List<String> declared = Json.texts(job.declared().podSpec(), "/containers", "/name");
            return SIDECAR_NAME.matcher(container.name()).find() || !declared.contains(container.name());
        }
    }
}
