package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.report.Event.Result;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies the policy to all objects together, since crashes are tolerated while another object is starting. */
final class ReleaseEvaluator {
    record ResourceStatus(Observation observed, Status status) {}

    private static final class ObjectState {
        final FailureBudget budget;
        final RolloutRate rate = new RolloutRate();
        final Instant since;
        final Instant deadline;
        Observation observed;
        Status status = Status.READY;
        boolean passedOnce;
        Optional<Problem> lastError = Optional.empty();

        ObjectState(Observation observed, Instant since) {
            this.observed = observed;
            this.budget = new FailureBudget(observed.tracked().policy());
            this.since = since;
            this.deadline = since.plus(observed.tracked().policy().tolerance().timeout());
        }

        boolean isStarting() {
            return status instanceof Pending pending && budget.isStarting(pending);
        }

        Finding passed(Result result, Ready remarks, Instant now) {
            passedOnce = true;
            return new Finding(observed, remarks, result, List.of(), Duration.between(since, now));
        }

        Finding notReady(Result result, List<Problem> problems, Instant now) {
            List<Problem> worstFirst = Lists.sorted(problems, Comparator.comparingInt(Problem::rank));
            return new Finding(observed, status, result, worstFirst, Duration.between(since, now));
        }
    }

    private final Map<ObjectId, ObjectState> states = new HashMap<>();
    private Instant latestDeadline = Instant.MIN;
    private boolean hookWasRunning;

    /** Makes the next evaluation treat a hook, which is tracked elsewhere, as an object that is starting. */
    void hookFinished() {
        hookWasRunning = true;
    }

    /** @param bystanders the statuses of objects that are not judged here, but excuse crashes while they start */
    List<Finding> evaluate(List<ResourceStatus> statuses, List<Status> bystanders, Instant now) {
        List<ObjectState> updated = Lists.map(statuses, status -> update(status, now));
        boolean elsewhere = hookWasRunning
                || bystanders.stream().anyMatch(status -> status instanceof Pending pending && pending.starting());
        long starting = updated.stream().filter(ObjectState::isStarting).count() + (elsewhere ? 1 : 0);
        hookWasRunning = false;
        return Lists.map(updated, state -> finding(state, starting > (state.isStarting() ? 1 : 0), now));
    }

    private ObjectState update(ResourceStatus current, Instant now) {
        ObjectId id = current.observed().tracked().id();
        ObjectState state = states.computeIfAbsent(id, first -> new ObjectState(current.observed(), now));
        state.observed = current.observed();
        state.status = state.budget.resolve(current.status(), now);
        if (state.deadline.isAfter(latestDeadline)) {
            latestDeadline = state.deadline;
        }
        return state;
    }

    private Finding finding(ObjectState state, boolean othersStarting, Instant now) {
        if (state.status instanceof Ready ready) {
            // A workload that is scaled to zero, as by KEDA, looks ready although its pods were failing.
            Optional<String> error = state.lastError.map(Problem::message);
            boolean masked = error.isPresent() && ready.caveat() == Status.Caveat.NO_POD_RAN;
            String warning = "its pods were failing before it was scaled to zero: " + error.orElse("");
            return state.passed(Result.READY, masked ? ready.withWarning(warning) : ready, now);
        }
        if (state.status instanceof Unverified unverified) {
            return state.passed(Result.UNVERIFIED, new Ready(unverified.note()), now);
        }
        if (state.status instanceof Failed failed) {
            return state.notReady(Result.FAILED, List.of(failed.problem()), now);
        }
        Pending pending = (Pending) state.status;
        state.rate.record(pending, now);
        if (!pending.worst().isWaiting()) {
            state.lastError = Optional.of(pending.worst());
        }
        List<Problem> failures = state.budget.failures(pending, othersStarting, now);
        if (!failures.isEmpty()) {
            return state.notReady(Result.FAILED, failures, now);
        }
        // A resource that was ready once keeps waiting until the release's latest deadline.
        Instant deadline = state.passedOnce ? latestDeadline : state.deadline;
        Result result = now.isBefore(deadline) ? Result.PENDING : Result.TIMED_OUT;
        Finding finding = state.notReady(result, state.budget.withBudgetNotes(pending, othersStarting), now);
        boolean worthSaying = result == Result.TIMED_OUT || finding.isLong();
        return worthSaying && !finding.hasErrors() && state.rate.isMoving(now)
                ? finding.adding("the rollout is still making progress, and may only need a longer --timeout")
                : finding;
    }

    /** Tells a rollout that is slow from one that is stuck. */
    private static final class RolloutRate {
        private static final Duration MIN_STEP_TIME = Duration.ofSeconds(30);

        private long mostReady = -1;
        private Instant lastStep = Instant.MIN;
        private boolean hasMoved;
        private Duration allowedStep = MIN_STEP_TIME;

        void record(Pending pending, Instant now) {
            if (pending.desired() == 0 || pending.ready() <= mostReady) {
                return;
            }
            if (mostReady >= 0) {
                hasMoved = true;
                Duration slack = Duration.between(lastStep, now).multipliedBy(3).dividedBy(2);
                allowedStep = Collections.max(List.of(allowedStep, slack));
            }
            mostReady = pending.ready();
            lastStep = now;
        }

        /** Whether pods have been becoming ready, and the next is not overdue compared with the slowest so far. */
        boolean isMoving(Instant now) {
            return hasMoved && now.isBefore(lastStep.plus(allowedStep));
        }
    }
}
