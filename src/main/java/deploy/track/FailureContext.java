package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.pod.Container;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The notes on a failure that say whether it began before this run, and how many old pods still serve.
 *
 * @param before the cluster just before the apply
 */
record FailureContext(Rules rules, ClusterView before) {
    /** A younger pod that is merely not ready is taken to be starting. */
    private static final Duration USUAL_START = Duration.ofSeconds(30);

    List<String> of(Finding finding, WorkloadPods pods) {
        List<String> notes = new ArrayList<>();
        long old = pods.oldServing();
        if (old > 0) {
            notes.add(Words.count(old, "old pod") + (old == 1 ? " still serves." : " still serve."));
        }
        if (wasFailing(finding)) {
            notes.add("It was already failing before this run.");
            notes.add("If it need not work, --skip " + finding.id() + " leaves it out.");
        } else if (finding.tracked().isUntouched()) {
            notes.add("This run did not change it, and it was ready before, so it may only be a victim.");
        }
        return notes;
    }

    private boolean wasFailing(Finding finding) {
        Origin origin = finding.tracked().origin();
        if (origin != Origin.CHANGED && origin != Origin.UNCHANGED) {
            return false;
        }
        // An apply does not change the status, so the applied object still shows the earlier conditions.
        KubeObject applied = finding.tracked().applied();
        return Lists.any(finding.problems(), problem -> problem.signal() instanceof Problem.Preexisting)
                || (origin == Origin.UNCHANGED
                        && applied.id().isCustom()
                        && !rules.isWorkload(applied.id())
                        && rules.wasUnready(finding.tracked()))
                || applied.condition("ReplicaFailure").isTrue()
                || applied.condition("Failed").isTrue()
                || WorkloadPods.of(applied, rules, before).all().stream()
                        .anyMatch(pod -> PodPhase.isActive(pod) && isFailing(pod, before.now()));
    }

    private static boolean isFailing(KubeObject pod, Instant now) {
        List<Container> containers = Container.of(pod);
        if (PodPhase.serves(pod)) {
            return Lists.any(containers, container -> container.restarts() > 1 && container.isInCrashLoop(now));
        }
        Instant created = pod.time("/metadata/creationTimestamp").orElse(now);
        return PodPhase.hasFallenUnready(pod)
                || created.isBefore(now.minus(USUAL_START))
                || Lists.any(containers, container -> container.exits() > 0)
                || Lists.any(containers, each -> !each.waitingReason().matches("|ContainerCreating|PodInitializing"));
    }
}
