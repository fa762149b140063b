package deploy.track;

import deploy.graph.Canaries;
import deploy.model.KubeObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Staleness;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.report.Event.Result;
import deploy.track.PodHealth.Symptom;
import deploy.util.GoDuration;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Applies --observe to one object that has been ready. */
final class WorkloadHealth {
    private final Rules rules;
    private final Instant began;
    private Optional<Instant> awaitedSince = Optional.empty();
    private Instant othersReplacedUntil = Instant.MIN;
    private Optional<Finding> passed = Optional.empty();
    private boolean replacingAllPods;

    WorkloadHealth(Rules rules, Instant began) {
        this.rules = rules;
        this.began = began;
    }

    /** Whether it has lost all its pods, as to an eviction, so that pods which depend on it may be unready. */
    boolean isReplacingAllPods() {
        return replacingAllPods;
    }

    /**
     * The workload is pending until the observation period ends, and after that while a symptom may still turn out to
     * be a failure.
     *
     * @param readiness the verdict of the object's rule, whose timeout no longer counts
     */
    Finding judge(Finding readiness, Snapshot snapshot, boolean othersReplacing) {
        if (passed.isPresent()) {
            return passed.get();
        }
        Instant now = snapshot.now();
        Duration period = snapshot.tolerance().observe();
        WorkloadPods pods = WorkloadPods.of(snapshot.live(), rules, snapshot.cluster());
        boolean noneReady =
                readiness.status() instanceof Pending pending && pending.desired() != 0 && pending.ready() == 0;
        boolean down =
                !readiness.passes() && (noneReady || !pods.all().isEmpty()) && Lists.none(pods.all(), PodPhase::serves);
        Optional<Problem> unseen = snapshot.cluster().staleness().map(Staleness::problem);
        List<Symptom> symptoms = unseen.isPresent() ? List.of() : symptoms(readiness, pods, snapshot);
        replacingAllPods = down && unseen.isEmpty() && symptoms.isEmpty();
        // Being down or out of sight is not the release's fault, but must end within the timeout.
        Optional<Problem> awaited =
                replacingAllPods ? Optional.of(readiness.problems().get(0)) : unseen;
        awaitedSince = awaited.map(problem -> awaitedSince.orElse(now));
        if (awaited.isPresent()) {
            symptoms = List.of(new Symptom(
                    awaited.get(),
                    awaitedSince.orElse(now),
                    snapshot.tolerance().timeout(),
                    false));
        }
        othersReplacedUntil = othersReplacing ? now : othersReplacedUntil;
        List<Problem> failures = Lists.map(Lists.filter(symptoms, each -> hasLasted(each, now)), Symptom::problem);
        if (failures.isEmpty() && readiness.hasFailed() && (down || !isOnlyShortOfPods(readiness))) {
            failures = readiness.problems();
        }
        if (!failures.isEmpty()) {
            boolean isCanary = !snapshot.live().label(Canaries.LABEL).isEmpty();
            String when = GoDuration.format(Duration.between(began, now))
                    + (isCanary ? " into --canary " : " into --observe ");
            return readiness.as(Result.FAILED, failures).adding(when + GoDuration.format(period));
        }
        if (!symptoms.isEmpty() || now.isBefore(began.plus(period))) {
            String doubt = symptoms.isEmpty() ? "" : "; a pod is in trouble";
            Problem observing = Problem.waiting("observing it for " + GoDuration.format(period) + doubt);
            return readiness.as(Result.PENDING, List.of(observing));
        }
        passed = Optional.of(pass(readiness));
        return passed.get();
    }

    private List<Symptom> symptoms(Finding readiness, WorkloadPods pods, Snapshot snapshot) {
        if (snapshot.tracked().policy().ignoreErrors()) {
            return List.of();
        }
        boolean onDelete = snapshot.live().text("/spec/updateStrategy/type").equals("OnDelete");
        List<KubeObject> judged = onDelete ? pods.all() : pods.current();
        return new PodHealth(snapshot, began, readiness.passes()).symptoms(judged);
    }

    private boolean hasLasted(Symptom symptom, Instant now) {
        boolean excused = symptom.mayBeDependency() && othersReplacedUntil.isAfter(symptom.since());
        return !now.isBefore((excused ? othersReplacedUntil : symptom.since()).plus(symptom.grace()));
    }

    /** An autoscaler may run into a quota, which says nothing about the health of the running pods. */
    private static boolean isOnlyShortOfPods(Finding readiness) {
        return readiness.problems().stream().allMatch(problem -> problem.reason() == Reason.EXCEEDED_QUOTA);
    }

    private static Finding pass(Finding readiness) {
        if (readiness.passes()) {
            return readiness;
        }
        Problem why = readiness.problems().get(0);
        Status.Ready remarks = Status.READY.withWarning("not fully ready at the end of --observe: " + why.message());
        return new Finding(readiness.observed(), remarks, Result.READY, List.of(), readiness.elapsed());
    }
}
