package deploy.release;

import deploy.release.RecoveryState.RolloutState;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A release's revisions, in numerical order. */
public record History(List<Revision> revisions) {
    public History {
        revisions = revisions.stream()
                .sorted(Comparator.comparingInt(Revision::number))
                .toList();
    }

    public History with(Revision revision) {
        return new History(Stream.concat(
                        revisions.stream().filter(other -> other.number() != revision.number()), Stream.of(revision))
                .toList());
    }

    public Optional<Revision> latest() {
        return last(revision -> true);
    }

    public Optional<Revision> find(int number) {
        return last(revision -> revision.number() == number);
    }

    public int nextNumber() {
        return latest().map(Revision::number).orElse(0) + 1;
    }

    /** Never installed, or uninstalled to the end. */
    public boolean isAbsent() {
        return latest().map(revision -> revision.status() == ReleaseStatus.UNINSTALLED)
                .orElse(true);
    }

    /**
     * The revision to fall back on: the highest deployed one. A superseded one counts only when none is deployed, since
     * Helm gives that status to a failed revision when a rollback from it fails.
     */
    public Optional<Revision> lastGood() {
        int removal = last(revision -> revision.status().isRemoved())
                .map(Revision::number)
                .orElse(0);
        return last(revision -> revision.number() > removal && revision.status() == ReleaseStatus.DEPLOYED)
                .or(() -> last(revision ->
                        revision.number() > removal && revision.status().isGood()));
    }

    /** The state of each revision's Argo Rollouts, as later runs have recorded it. The latest record counts. */
    public Map<Integer, RolloutState> rollouts(Map<Integer, RolloutState> justFound) {
        Map<Integer, RolloutState> states = new HashMap<>();
        revisions.forEach(revision -> states.putAll(revision.recoveryState().rollouts()));
        states.putAll(justFound);
        return states;
    }

    /** The revisions that succeeded, newest first. An uninstall overwrites the status, so as in Helm such a one counts. */
    public List<Revision> succeeded() {
        int newest = lastGood().map(Revision::number).orElse(Integer.MAX_VALUE);
        return revisions.stream()
                .filter(revision -> revision.number() <= newest
                        && (revision.status().isGood() || revision.status() == ReleaseStatus.UNINSTALLED))
                .sorted(Comparator.comparingInt(Revision::number).reversed())
                .toList();
    }

    /** The revisions that succeeded, and whose Argo Rollout is not known to have been aborted. */
    public List<Revision> restorable(Map<Integer, RolloutState> justFound) {
        Map<Integer, RolloutState> states = rollouts(justFound);
        return Lists.filter(succeeded(), revision -> states.get(revision.number()) != RolloutState.ABORTED);
    }

    /**
     * The revision that a rollback restores if it is given no number: the newest good one below this number. One whose
     * rollout was aborted is taken only if there is no other.
     */
    public Optional<Revision> lastGoodBelow(int number, Map<Integer, RolloutState> justFound) {
        return restorable(justFound).stream()
                .filter(revision -> revision.number() < number && !revision.hasFailedOnce())
                .findFirst()
                .or(() -> last(revision ->
                                revision.number() < number && revision.status().isGood())
                        .filter(revision -> !revision.hasFailedOnce()));
    }

    /** The revisions whose objects may be in the cluster: the last good or removed one, and all later ones. */
    public List<Revision> sinceLastGood() {
        int first = lastGood().map(Revision::number).orElseGet(this::firstLeftByRemoval);
        return revisions.stream().filter(revision -> revision.number() >= first).toList();
    }

    /** An uninstall overwrites the status of the latest revision. If that had failed, earlier revisions' objects may still be in the cluster. */
    private int firstLeftByRemoval() {
        Optional<Revision> removal = last(revision -> revision.status().isRemoved());
        int number = removal.map(Revision::number).orElse(0);
        if (removal.isEmpty() || removal.get().status() == ReleaseStatus.UNINSTALLED) {
            return number;
        }
        boolean anySuperseded = revisions.stream().anyMatch(revision -> revision.status() == ReleaseStatus.SUPERSEDED);
        return last(revision -> revision.number() < number && revision.status() == ReleaseStatus.DEPLOYED)
                .map(Revision::number)
                .orElse(anySuperseded ? number : 0);
    }

    /** The revisions after the last good one, none of which succeeded. */
    public List<Revision> unfinished() {
        int good = lastGood().map(Revision::number).orElse(0);
        return Lists.filter(
                sinceLastGood(),
                revision -> revision.number() > good && !revision.status().isRemoved());
    }

    public Optional<Revision> last(Predicate<Revision> test) {
        return Lists.last(revisions, test);
    }
}
