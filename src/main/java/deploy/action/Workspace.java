package deploy.action;

import deploy.apply.Planner;
import deploy.common.DeployException;
import deploy.kube.ApiException;
import deploy.kube.Context;
import deploy.release.History;
import deploy.release.Housekeeping;
import deploy.release.Lock;
import deploy.release.Locks;
import deploy.release.Notes;
import deploy.release.Records;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.Turn;
import deploy.report.Event.Started;
import deploy.report.Events;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** One release in one cluster, and the means to work on it. */
public record Workspace(Context context, Records records, Turn turn, Locks locks, Housekeeping housekeeping) {
    ReleaseId id() {
        return records.id();
    }

    Events events() {
        return context.events();
    }

    Planner planner() {
        return new Planner(context, id());
    }

    void announce(int revision) {
        events().emit(new Started(id().name(), id().namespace(), revision));
    }

    /** Empty if another run was first. */
    Optional<Lock> lock(History history, Release pending, Map<String, String> labels, Notes notes) {
        try {
            return locks.open(history, pending, labels, notes);
        } catch (ApiException e) {
            if (e.isOverQuota() && housekeeping.makeRoom(history)) {
                context.stop().sleep(Duration.ofSeconds(1));
                return Optional.empty();
            }
            throw e;
        }
    }

    DeployException notFound() {
        return new DeployException("release: not found");
    }
}
