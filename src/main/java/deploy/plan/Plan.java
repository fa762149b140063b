package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way from the live objects to a revision.
 *
 * @param keptKeys Secrets that keep a key which the chart has dropped
 * @param leftovers what the revision has to remember, whatever comes of the removal
 * @param faults objects that cannot be part of it, and why
 */
public record Plan(
        List<ObjectChange> changes,
        Removal removal,
        List<DeletionDecision.Kept> keptKeys,
        RetainedObjects leftovers,
        Map<ObjectId, String> faults) {
    public List<KubeObject> desired() {
        return changes.stream().map(ObjectChange::desired).toList();
    }

    public Plan with(Removal other, List<KubeObject> moreLeftovers) {
        return new Plan(changes, other, keptKeys, leftovers.and(moreLeftovers), faults);
    }

    /** The Services that the release has or had. */
    public Set<ObjectId> services() {
        return Stream.concat(removal.staying().stream(), removal.former().stream())
                .map(KubeObject::id)
                .filter(id -> id.is("Service"))
                .collect(Collectors.toSet());
    }

    /** With changes that are not the manifest's. */
    public Plan and(List<ObjectChange> more) {
        return new Plan(Stream.concat(changes.stream(), more.stream()).toList(), removal, keptKeys, leftovers, faults);
    }

    /** For a plan that is made again after hooks: it deletes nothing that the earlier one would not have. */
    public Plan within(Plan earlier) {
        Set<String> doomed = earlier.removal.candidates().stream()
                .map(candidate -> candidate.live().uid())
                .collect(Collectors.toSet());
        Set<ObjectId> declared = removal.staying().stream().map(KubeObject::id).collect(Collectors.toSet());
        return with(
                        removal.sparing(
                                candidate -> !doomed.contains(candidate.live().uid())),
                        earlier.leftovers.objects())
                .and(earlier.changes.stream()
                        .filter(change -> !declared.contains(change.id()))
                        .toList())
                .withFaults(earlier.faults);
    }

    public Plan withFaults(Map<ObjectId, String> more) {
        Map<ObjectId, String> all = new LinkedHashMap<>(faults);
        all.putAll(more);
        return new Plan(changes, removal, keptKeys, leftovers, all);
    }

    public void throwIfErrors(Events events) {
        refuse("", faults, events);
    }

    /** Throws all the faults together, if there are any. */
    public static void refuse(String preface, Map<ObjectId, String> faults, Events events) {
        faults.forEach(
                (id, why) -> events.emit(new Event.ResourceVerdict(id, Event.Result.FAILED, why, Duration.ZERO)));
        if (!faults.isEmpty()) {
            throw new DeployException(preface
                    + Words.faults(faults.entrySet().stream()
                            .map(fault -> fault.getKey() + ": " + fault.getValue())
                            .toList()));
        }
    }
}
