package deploy.apply;

import deploy.common.DeployException;
import deploy.common.Words;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.report.Event.Result;
import deploy.report.Event.Verdict;
import deploy.report.Events;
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
public record Plan(List<Change> changes, List<Stale> stale, List<ObjectId> kept, Map<ObjectId, String> faults) {
    public List<KubeObject> desired() {
        return changes.stream().map(Change::desired).toList();
    }

    public Plan pruningOnly(Predicate<Stale> test) {
        return new Plan(changes, stale.stream().filter(test).toList(), kept, faults);
    }

    public Plan withFaults(Map<ObjectId, String> more) {
        Map<ObjectId, String> all = new LinkedHashMap<>(faults);
        all.putAll(more);
        return new Plan(changes, stale, kept, all);
    }

    public void requireSound(Events events) {
        refuse(faults, events);
    }

    /** Throws all the faults together, if there are any. */
    static void refuse(Map<ObjectId, String> faults, Events events) {
        faults.forEach((id, why) -> events.emit(new Verdict(id, Result.FAILED, why, Duration.ZERO)));
        if (!faults.isEmpty()) {
            throw new DeployException(Words.faults(faults.entrySet().stream()
                    .map(fault -> fault.getKey() + ": " + fault.getValue())
                    .toList()));
        }
    }
}
