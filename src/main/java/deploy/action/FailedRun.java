package deploy.action;

import deploy.execute.CanaryException;
import deploy.execute.NotReadyException;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.delete.When;
import deploy.release.Commands;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.track.Finding;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A revision that has failed while its lock is held, and the sentences that say what it leaves behind.
 *
 * @param history has the failed revision in it
 */
record FailedRun(PlannedRevision revision, ReleaseLock lock, RevisionRun.Failed outcome, History history) {
    int number() {
        return revision.release().revision();
    }

    DeployException cause() {
        return outcome.cause();
    }

    RecoveryState state() {
        List<Finding> findings = cause() instanceof NotReadyException notReady
                ? notReady.verdict().findings()
                : List.of();
        return revision.recoveryState().failedAt(outcome.done().stage(), Set.copyOf(Lists.map(findings, Finding::id)));
    }

    /** The failed revisions before this one. */
    Stream<RecoveryState> earlier() {
        return revision.history().unfinished().stream().map(Revision::recoveryState);
    }

    String nothingChanged() {
        List<ObjectId> crds = revision.appliedCrds();
        String changed = crds.isEmpty() ? "Nothing was changed" : "Only crds/ was applied (" + Words.some(crds) + ")";
        return history.lastGood()
                .filter(good -> earlier().noneMatch(state -> state.stage().wroteObjects()))
                .map(good -> changed + ": revision " + good.number() + " still runs.")
                .orElse(changed + ".");
    }

    /** A rollback must recreate what this run or an earlier try has recreated, so it needs the same flag. */
    String stillInPlace(Commands commands) {
        boolean isRetry = earlier().findAny().isPresent();
        boolean recreated = outcome.plan().all(Operation.Write.class).stream()
                .anyMatch(write -> write.change().policy().recreateOnImmutable()
                        && (isRetry || write instanceof Operation.Replace));
        String flag = recreated ? " --recreate-on-immutable" : "";
        String wayBack = rollbackTarget()
                .filter(good -> !revision.isRollback())
                .map(good ->
                        " The last good revision is " + good.number() + ": " + commands.rollback(good.number()) + flag)
                .orElse("");
        return "Revision " + number() + whatIsLeft() + wayBack;
    }

    private String whatIsLeft() {
        if (cause() instanceof CanaryException) {
            return " failed before any running workload was changed. What its hooks did, and what it created, is still in place.";
        }
        return outcome.done().stage() == RecoveryState.Stage.HOOK_FAILED
                ? " failed in a pre hook, before the apply. What its hooks did is still in place."
                : " failed, and what it changed is still in place.";
    }

    String stillThere() {
        List<ObjectId> ids = outcome.done().undeleted().stream()
                .sorted(Comparator.comparing(delete -> delete.when() == When.AFTER_SUCCESS))
                .map(Operation.Delete::id)
                .toList();
        return ids.isEmpty()
                ? ""
                : "\nNo longer in the chart, and still there until a run succeeds: " + Words.some(ids) + ".";
    }

    Optional<Revision> rollbackTarget() {
        return history.lastGood()
                .map(good -> history.lastGoodBelow(number(), Map.of()).orElse(good));
    }
}
