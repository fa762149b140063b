package deploy.action;

import deploy.execute.NotReadyException;
import deploy.plan.diff.RevisionDiff;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import java.util.Objects;
import java.util.stream.Stream;

/** Reports how the objects that failed differ from the last good revision. */
record FailedChanges(Events events) {
    void report(Throwable failure, Release failed, History history) {
        try {
            history.lastGood()
                    .filter(good -> good.number() != failed.revision())
                    .ifPresent(good -> Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                            .filter(NotReadyException.class::isInstance)
                            .findFirst()
                            .ifPresent(cause -> report((NotReadyException) cause, good, failed)));
        } catch (RuntimeException e) {
            // An explanation must not stand in the way of the undo.
            events.debug(
                    "cannot compare the revisions: " + DeployException.of(e).getMessage());
        }
    }

    private void report(NotReadyException failure, Revision good, Release failed) {
        RevisionDiff diff = new RevisionDiff(good.release(), failed, events.redactor());
        failure.verdict()
                .findings()
                .forEach(finding -> events.emit(new Event.Changed(finding.id(), diff.of(finding.id()))));
    }
}
