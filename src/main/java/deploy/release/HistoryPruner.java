package deploy.release;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Leaves the history with one deployed revision at most, none pending, and no more than the limit. */
public final class HistoryPruner {
    public static final String INTERRUPTED = "Interrupted: its run ended without finishing it";

    private final ReleaseStore records;
    private final Events events;
    private final int limit;

    /** @param limit zero or less for none */
    public HistoryPruner(ReleaseStore records, Events events, int limit) {
        this.records = records;
        this.events = events;
        this.limit = limit;
    }

    /** The outcome is already stored, so a fault here only warns: the next run tidies again. */
    public void tidy(History history) {
        List<Revision> surplus = surplus(history, limit);
        int current = history.lastGood()
                .or(() -> history.last(revision -> revision.status() == ReleaseStatus.UNINSTALLED))
                .map(Revision::number)
                .orElse(0);
        int latest = history.nextNumber() - 1;
        Parallel.each(history.revisions(), revision -> {
            ReleaseStatus status = revision.status();
            try {
                if (surplus.contains(revision)) {
                    records.delete(revision);
                } else if (status.isPending() && revision.number() < latest) {
                    mark(revision, ReleaseStatus.FAILED, INTERRUPTED);
                } else if ((status == ReleaseStatus.DEPLOYED || status.isRemoved()) && revision.number() < current) {
                    mark(revision, ReleaseStatus.SUPERSEDED, "");
                }
            } catch (DeployException e) {
                events.warn("could not tidy revision " + revision.number() + ": " + e.getMessage());
            }
        });
    }

    /** For a quota that has room for the limit and not one more. False if there is nothing to delete. */
    public boolean makeRoom(History history) {
        List<Revision> surplus = surplus(history, limit == 1 ? 1 : limit - 1);
        surplus.forEach(records::delete);
        return !surplus.isEmpty();
    }

    private void mark(Revision revision, ReleaseStatus status, String description) {
        try {
            records.mark(revision, status, description);
        } catch (ApiException e) {
            if (e.isConflict()) {
                records.reread(revision.number())
                        .filter(now -> now.status() == revision.status())
                        .ifPresent(now -> records.mark(now, status, description));
            } else if (!e.isNotFound()) {
                throw e;
            }
        }
    }

    /** The oldest, sparing the last good one, the latest, and any that alone knows of an object to be pruned. */
    static List<Revision> surplus(History history, int limit) {
        int excess = limit <= 0 ? 0 : history.revisions().size() - limit;
        List<Revision> inForce = history.inForce();
        List<Revision> kept = new ArrayList<>(Stream.concat(history.lastGood().stream(), history.latest().stream())
                .toList());
        List<Revision> surplus = new ArrayList<>();
        for (Revision revision : history.revisions()) {
            if (surplus.size() >= excess || kept.contains(revision)) {
                continue;
            }
            boolean needed = inForce.contains(revision) && !ids(kept).containsAll(ids(List.of(revision)));
            (needed ? kept : surplus).add(revision);
        }
        return surplus;
    }

    private static Set<ObjectId> ids(List<Revision> revisions) {
        Set<ObjectId> ids = new HashSet<>();
        for (Revision revision : revisions) {
            try {
                revision.declared().stream().map(KubeObject::id).forEach(ids::add);
            } catch (Revision.Unreadable knowsNothing) {
                // Already reported, when the plan was made.
            }
        }
        return ids;
    }
}
