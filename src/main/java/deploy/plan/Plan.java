package deploy.plan;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.prune.PruneCandidate;
import deploy.prune.PruneTiming;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The way from the live objects to a revision.
 *
 * @param kept what would be stale but for helm.sh/resource-policy
 * @param faults objects that cannot be part of it, and why
 */
public record Plan(
        List<Change> changes, List<PruneCandidate> stale, List<ObjectId> kept, Map<ObjectId, String> faults) {
    public List<KubeObject> desired() {
        return changes.stream().map(Change::desired).toList();
    }

    public List<PruneCandidate> staleAt(PruneTiming timing) {
        return stale.stream()
                .filter(candidate -> PruneTiming.of(candidate, changes) == timing)
                .toList();
    }

    public Plan pruningOnly(Predicate<PruneCandidate> test) {
        return new Plan(changes, stale.stream().filter(test).toList(), kept, faults);
    }

    public Plan withFaults(Map<ObjectId, String> more) {
        Map<ObjectId, String> all = new LinkedHashMap<>(faults);
        all.putAll(more);
        return new Plan(changes, stale, kept, all);
    }

    public void throwIfErrors(Events events) {
        refuse(faults, events);
    }

    /** Throws all the faults together, if there are any. */
    static void refuse(Map<ObjectId, String> faults, Events events) {
        faults.forEach((id, why) -> events.emit(new ResourceVerdict(id, Result.FAILED, why, Duration.ZERO)));
        if (!faults.isEmpty()) {
            throw new DeployException(Words.faults(faults.entrySet().stream()
                    .map(fault -> fault.getKey() + ": " + fault.getValue())
                    .toList()));
        }
    }
}
