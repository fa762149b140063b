package deploy.track;

import deploy.graph.Owner;
import deploy.model.ObjectId;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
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

    private final class ObjectState {
        final FailureBudget budget;
        final RolloutRate rate = new RolloutRate();
        final Instant since;
        final Optional<UntouchedResource> untouched;
        Instant deadline;
        boolean starting;
        Observation observed;
        Status status = Status.READY;
        boolean passedOnce;
        Optional<Problem> lastError = Optional.empty();

        ObjectState(Observation observed, Instant since) {
            this.observed = observed;
            this.budget = new FailureBudget(observed.tracked(), states.keySet());
            this.untouched = Optional.of(new UntouchedResource(rules, runBegan))
                    .filter(unused -> UntouchedResource.is(observed.tracked(), rules));
            this.since = since;
            this.deadline = since.plus(observed.tracked().policy().tolerance().timeout());
        }

        void update(ResourceStatus current, Instant now) {
            observed = current.observed();
            Status resolved = budget.resolve(current.status(), now);
            starting = resolved instanceof Pending pending && budget.isStarting(pending);
            status = untouched
                    .map(resource -> resource.judge(observed, resolved))
                    .orElse(resolved);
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

    private final Rules rules;
    private final Instant runBegan;
    private final Map<ObjectId, ObjectState> states = new HashMap<>();
    private Instant latestDeadline = Instant.MIN;
    private boolean hookWasRunning;

    ReleaseEvaluator(Rules rules, Instant runBegan) {
        this.rules = rules;
        this.runBegan = runBegan;
    }

    /** The next evaluation counts the post hooks as starting, and the custom resources' timeout begins. */
    void postHooksFinished(Instant now) {
        hookWasRunning = true;
        for (ObjectState state : states.values()) {
            if (state.observed.tracked().id().isCustom()) {
                state.deadline =
                        now.plus(state.observed.tracked().policy().tolerance().timeout());
            }
        }
    }

    /** @param bystanders objects that are not judged here, but excuse crashes while they start */
    List<Finding> evaluate(
            List<ResourceStatus> statuses, List<ResourceStatus> bystanders, Neighbours neighbours, Instant now) {
        List<ObjectState> updated = Lists.map(statuses, status -> update(status, now));
        List<Observation> starting = Lists.concat(
                Lists.map(Lists.filter(updated, state -> state.starting), state -> state.observed),
                Lists.map(
                        Lists.filter(bystanders, it -> it.status() instanceof Pending pending && pending.starting()),
                        ResourceStatus::observed));
        Optional<String> hook = Optional.of("a hook").filter(unused -> hookWasRunning);
        hookWasRunning = false;
        return Lists.map(
                updated, state -> finding(state, other(starting, state.observed).or(() -> hook), neighbours, now));
    }

    /** An object's own start does not excuse its crashes, and nor does its owner's. */
    private static Optional<String> other(List<Observation> starting, Observation own) {
        List<String> owners = starting.isEmpty() ? List.of() : Lists.map(Owner.of(own.live()), Owner::uid);
        return Lists.first(
                        starting,
                        it -> !it.tracked().id().equals(own.tracked().id())
                                && !owners.contains(it.live().uid()))
                .map(it -> it.tracked().id().toString());
    }

    private ObjectState update(ResourceStatus current, Instant now) {
        ObjectId id = current.observed().tracked().id();
        ObjectState state = states.computeIfAbsent(id, first -> new ObjectState(current.observed(), now));
        state.update(current, now);
        if (state.deadline.isAfter(latestDeadline)) {
            latestDeadline = state.deadline;
        }
        return state;
    }

    private Finding finding(ObjectState state, Optional<String> starting, Neighbours neighbours, Instant now) {
        if (state.status instanceof Ready ready) {
            // A workload that is scaled to zero, as by KEDA, looks ready although its pods were failing.
            Optional<String> error = state.lastError.map(Problem::message);
            boolean masked = error.isPresent() && ready.caveat() == Status.Caveat.NO_POD_RAN;
            String warning = "its pods were failing before it was scaled to zero: " + error.orElse("");
            return state.passed(Result.READY, masked ? ready.withWarning(warning) : ready, now);
        }
        if (state.status instanceof Unverified unverified) {
            return state.passed(Result.UNVERIFIED, new Ready(unverified.note()).withWarning(unverified.warning()), now);
        }
        if (state.status instanceof Failed failed) {
            return state.notReady(Result.FAILED, List.of(failed.problem()), now);
        }
        Pending pending = (Pending) state.status;
        state.rate.record(pending, now);
        if (!pending.worst().isWaiting()) {
            state.lastError = Optional.of(pending.worst());
        }
        List<Problem> failures = state.budget.failures(state.observed, pending, starting, neighbours, now);
        if (!failures.isEmpty()) {
            return state.notReady(Result.FAILED, failures, now);
        }
        // A resource that was ready once keeps waiting until the release's latest deadline.
        Instant deadline = state.passedOnce ? latestDeadline : state.deadline;
        Result result = now.isBefore(deadline) ? Result.PENDING : Result.TIMED_OUT;
        Finding finding = state.notReady(result, state.budget.withBudgetNotes(pending), now);
        return result == Result.TIMED_OUT
                        && !finding.hasErrors()
                        && !finding.has(Reason.UNSCHEDULABLE)
                        && state.rate.isMoving(now)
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
