package deploy.action;

import deploy.execute.NotReadyException;
import deploy.health.UnhealthyException;
import deploy.model.ObjectId;
import deploy.plan.diff.RevisionDiff;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.report.Event;
import deploy.report.Events;
import deploy.track.Finding;
import deploy.util.DeployException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports how the objects that failed differ from the last good revision. */
record FailedChanges(Events events) {
    void report(Throwable failure, Release failed, History history) {
        try {
            history.lastGood()
                    .filter(good -> good.number() != failed.revision())
                    .ifPresent(good -> Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                            .flatMap(cause -> workloads(cause).stream())
                            .findFirst()
                            .ifPresent(workloads -> report(workloads, good, failed)));
        } catch (RuntimeException e) {
            // An explanation must not stand in the way of the undo.
            events.debug(
                    "cannot compare the revisions: " + DeployException.of(e).getMessage());
        }
    }

    /** Maps each diagnosed object, check or canary to the workload whose changes may explain its failure. */
    private static Optional<Map<ObjectId, ObjectId>> workloads(Throwable failure) {
        if (failure instanceof NotReadyException notReady) {
            return Optional.of(notReady.verdict().findings().stream()
                    .map(Finding::id)
                    .distinct()
                    .collect(Collectors.toMap(id -> id, id -> id)));
        }
        return failure instanceof UnhealthyException unhealthy ? Optional.of(unhealthy.workloads()) : Optional.empty();
    }

    private void report(Map<ObjectId, ObjectId> workloads, Revision good, Release failed) {
        RevisionDiff diff = new RevisionDiff(good.release(), failed, events.redactor());
        workloads.forEach((diagnosed, workload) -> events.emit(new Event.Changed(diagnosed, diff.of(workload))));
    }
}
