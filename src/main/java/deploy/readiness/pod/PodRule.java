package deploy.readiness.pod;

import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Log;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A pod that the chart declares itself. */
public final class PodRule implements WorkloadRule {
    @Override
    public List<KubeObject> pods(KubeObject pod, ClusterView cluster) {
        return List.of(pod);
    }

    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject object = snapshot.live();
        Pod pod = new Pod(object, snapshot);
        String phase = object.text("/status/phase");
        boolean hook = snapshot.origin() == Origin.HOOK;
        // A pod that is deleted while running also ends as Succeeded, if it exits with 0 on SIGTERM.
        if (phase.equals("Succeeded") && !snapshot.cluster().history(object).deletedWhileRunning()) {
            return Status.READY;
        }
        if (snapshot.gone() || object.isTerminating()) {
            return Status.deleted("was deleted unfinished");
        }
        Predicate<Container> exited = it -> it.runsOnce() && it.isTerminated() && it.exitCode() != 0;
        Optional<Problem> exit =
                Lists.first(pod.containers(), exited).map(it -> ContainerExits.problem(pod, it, new Final()));
        if (phase.equals("Failed") || pod.containers().stream().anyMatch(Container::hasFailedForGood)) {
            String why = (object.text("/status/reason") + " " + object.text("/status/message")).strip();
            Problem failed =
                    Problem.fatal("failed: " + why, "See the pod's events.").at(object, "", Log.NONE);
            return new Failed(why.isEmpty() ? exit.orElse(failed) : failed);
        }
        if (hook && pod.isReady()) {
            Problem running =
                    Problem.waiting("running").at(object, object.text("/spec/containers/0/name"), Log.THIS_RUN);
            return new Pending(0, 1, List.of(running), true, List.of());
        }
        boolean changed = snapshot.origin() == Origin.CHANGED;
        if (changed && pod.isReady() && Lists.any(pod.containers(), Container::runsAnotherImage)) {
            // A pod's image can change in place. The runtime may report the same image under another name, so the
            // mismatch is awaited only for the grace period.
            Pending restarting = Pending.starting("restarting with its new image");
            return new Provisional(restarting, snapshot.tolerance().failureGrace(), "image", Status.READY);
        }
        return pod.isStablyReady() ? Status.READY : new Pending(0, 1, pod.problems(), pod.isStarting(), List.of());
    }
}
