package deploy.release;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.util.Json;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Leaves the history with one deployed revision at most, none pending, and no more than a limit that is above zero. */
public record HistoryPruner(RunContext context, ReleaseStore store, int limit) {
    public static final String INTERRUPTED = "Interrupted: its run ended without finishing it";

    /** How long the quota controller may take to count a deletion. */
    private static final Duration QUOTA_LAG = Duration.ofSeconds(20);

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
                    store.delete(revision);
                } else if (status.isPending() && revision.number() < latest) {
                    mark(revision, ReleaseStatus.FAILED, INTERRUPTED);
                } else if ((status == ReleaseStatus.DEPLOYED || status.isRemoved()) && revision.number() < current) {
                    mark(revision, ReleaseStatus.SUPERSEDED, "");
                }
            } catch (RuntimeException e) {
                context.events().warn("could not tidy revision " + revision.number() + ": " + e.getMessage());
            }
        });
    }

    /** Creates a record. If a quota refuses it, first deletes the old ones that --history-max would delete afterwards. */
    public <T> T withRoomForRecord(History history, Supplier<T> create) {
        Optional<Instant> deadline = Optional.empty();
        while (true) {
            try {
                return create.get();
            } catch (ApiException e) {
                if (!e.isOverQuota() || deadline.map(context.now()::isAfter).orElseGet(() -> !makeRoom(history))) {
                    throw e;
                }
                deadline = deadline.or(() -> Optional.of(context.now().plus(QUOTA_LAG)));
                context.stop().sleep(Duration.ofMillis(300));
            }
        }
    }

    /** Returns false if there is nothing to delete. */
    private boolean makeRoom(History history) {
        List<Revision> surplus = surplus(history, limit == 1 ? 1 : limit - 1);
        surplus.forEach(store::delete);
        return !surplus.isEmpty();
    }

    private void mark(Revision revision, ReleaseStatus status, String description) {
        try {
            store.mark(revision, status, description);
        } catch (ApiException e) {
            if (e.isConflict()) {
                store.reread(revision.number())
                        .filter(now -> now.status() == revision.status())
                        .ifPresent(now -> store.mark(now, status, description));
            } else if (!e.isNotFound()) {
                throw e;
            }
        }
    }

    /** The oldest, sparing the last good one, the latest, and any that alone knows of an object or field to be removed. */
    static List<Revision> surplus(History history, int limit) {
        int excess = limit <= 0 ? 0 : history.revisions().size() - limit;
        List<Revision> sinceLastGood = history.sinceLastGood();
        List<Revision> kept = new ArrayList<>(Stream.concat(history.lastGood().stream(), history.latest().stream())
                .toList());
        List<Revision> surplus = new ArrayList<>();
        for (Revision revision : history.revisions()) {
            if (surplus.size() >= excess || kept.contains(revision)) {
                continue;
            }
            boolean needed = sinceLastGood.contains(revision) && !fields(kept).containsAll(fields(List.of(revision)));
            (needed ? kept : surplus).add(revision);
        }
        return surplus;
    }

    private static Set<String> fields(List<Revision> revisions) {
        Set<String> fields = new HashSet<>();
        for (Revision revision : revisions) {
            try {
                revision.declared()
                        .forEach(object -> addFields(object.namespace() + "/" + object.id(), object.json(), fields));
            } catch (Revision.Unreadable knowsNothing) {
                // Already reported, when the plan was made.
            }
        }
        return fields;
    }

    private static void addFields(String path, JsonNode value, Set<String> fields) {
        fields.add(path);
        value.forEachEntry((key, child) -> addFields(path + "." + key, child, fields));
        Json.items(value, "").forEach(item -> addFields(path + "[" + Json.text(item, "/name") + "]", item, fields));
    }
}
