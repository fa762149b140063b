package deploy.release.lock;

import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Json;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets runs land in the order in which they began. A revision counts as later only if it appeared after this run first
 * read the history, or began and ended between this run's start and that read. So a clock that is off cannot stop a run that overlaps with no other.
 */
public final class RunOrder {
    /** A run that began later has changed the release, so this one must not. */
    public static final class Superseded extends DeployException {
        Superseded(String what) {
            super("superseded: a run that began after this one has " + what + ". Nothing was changed");
        }
    }

    private final Instant startedAt;
    private @Nullable History first;

    public RunOrder(Instant startedAt) {
        this.startedAt = startedAt;
    }

    public Instant startedAt() {
        return startedAt;
    }

    /** Call with each history that is read before the lock is taken. */
    void throwIfOvertaken(History history, boolean uninstalling, Instant now) {
        if (first == null) {
            first = history;
            history.latest().filter(latest -> wasMadeWhileStarting(latest, now)).ifPresent(later -> {
                throw new Superseded("made revision " + later.number());
            });
        }
        Set<String> known = first.revisions().stream()
                .map(revision -> revision.metadata().uid())
                .collect(Collectors.toSet());
        history.last(revision -> !known.contains(revision.metadata().uid())
                        && start(revision, history).isAfter(startedAt))
                .ifPresent(later -> {
                    throw new Superseded("made revision " + later.number());
                });
        if (!uninstalling && first.lastGood().isPresent() && history.isAbsent()) {
            throw new Superseded("uninstalled the release");
        }
    }

    /** A slow login or a stalled machine can keep a run from its first read for that long. Labels hold whole seconds. */
    private boolean wasMadeWhileStarting(Revision revision, Instant now) {
        return revision.recoveryState().startedAt().filter(startedAt::isBefore).isPresent()
                && LockWaiter.lastTouched(revision).plusSeconds(1).isBefore(now);
    }

    /** Helm does not queue, so its run began with its revision, or with the failed one that this rolls back. */
    private static Instant start(Revision revision, History history) {
        return revision.recoveryState().startedAt().orElseGet(() -> {
            Optional<Release> release = revision.releaseIfReadable();
            return history.find(revision.number() - 1)
                    .filter(before -> before.status() == ReleaseStatus.FAILED
                            && before.recoveryState().startedAt().isEmpty()
                            && release.filter(Release::isRollback).isPresent())
                    .map(before -> start(before, history))
                    .or(() -> release.flatMap(found -> Json.time(found.json(), "/info/last_deployed")))
                    .orElse(Instant.MIN);
        });
    }
}
