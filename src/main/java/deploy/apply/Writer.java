package deploy.apply;

import deploy.kube.ApiException;
import deploy.kube.Cluster;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import java.util.Optional;

/** Brings one object to its desired state, or asks the server what that would give. */
public final class Writer {
    /** @param change with its slips mended */
    record Result(Change change, KubeObject object) {}

    private static final int MOST_CONFLICTS = 20;

    private final Context context;
    private final boolean replace;

    /** @param replace Helm's --force: PUT the whole object, dropping what others added */
    public Writer(Context context, boolean replace) {
        this.context = context;
        this.replace = replace;
    }

    /** @param mend whether slips that the server names are mended, with a warning */
    Result preview(Change change, boolean mend) {
        Cluster dryRun = context.cluster().dryRun().impatientWith(ApiException::isWebhookDown);
        if (replaces(change)) {
            return new Result(change, put(dryRun, change));
        }
        if (Twins.areIn(change.desired())) {
            return new Result(change, merge(dryRun, change));
        }
        boolean needsHandover = Handover.before(change).isPresent();
        try {
            // With a handover ahead, this only finds the slips.
            KubeObject applied = dryRun.apply(change.resource(), change.desired());
            return new Result(change, needsHandover ? merge(dryRun, change) : applied);
        } catch (ApiException e) {
            Optional<Change> mended = mended(change, e, mend);
            if (mended.isPresent()) {
                return preview(mended.get(), mend);
            }
            if (needsHandover && e.isInvalid()) {
                // Perhaps only for a field that the handover will remove.
                return new Result(change, merge(dryRun, change));
            }
            throw e;
        }
    }

    KubeObject write(Cluster cluster, Change change, boolean mend) {
        int conflicts = 0;
        while (true) {
            try {
                if (replaces(change)) {
                    return put(cluster, change);
                }
                if (Twins.areIn(change.desired())) {
                    return merge(cluster, change.withLive(read(change)));
                }
                if (Handover.needsPatchFirst(change)) {
                    change = change.withLive(Optional.of(merge(cluster, change.withLive(read(change)))));
                }
                Optional<Handover> handover = Handover.before(change);
                if (handover.isPresent()) {
                    KubeObject handedOver = cluster.patch(
                            change.resource(), change.desired(), handover.get().patch());
                    change = change.withLive(Optional.of(handedOver));
                }
                return cluster.apply(change.resource(), change.desired());
            } catch (ApiException e) {
                boolean moved =
                        e.isConflict() || (e.isNotFound() && change.live().isPresent());
                change = moved && ++conflicts < MOST_CONFLICTS
                        ? change.withLive(read(change))
                        : mended(change, e, mend).orElseThrow(() -> e);
            }
        }
    }

    /** Deletes the live object and waits until it is gone. A StatefulSet leaves its pods and claims to its successor. */
    Change clear(Change change) {
        change.live().ifPresent(live -> {
            if (!live.isTerminating()) {
                context.cluster()
                        .delete(change.resource(), live, live.is("StatefulSet") ? Cascade.ORPHAN : Cascade.BACKGROUND);
            }
            awaitGone(context, change.resource(), live);
        });
        return change.withLive(Optional.empty());
    }

    static void awaitGone(Context context, Resource resource, KubeObject live) {
        context.await(
                "the old " + live.id() + " to go",
                () -> context.cluster()
                        .get(resource, live.namespace(), live.name())
                        .filter(found -> found.uid().equals(live.uid()))
                        .isEmpty());
    }

    boolean replaces(Change change) {
        return replace && change.live().isPresent();
    }

    /** What an apply would give, by a plain create or patch. */
    private static KubeObject merge(Cluster cluster, Change change) {
        return change.live()
                .map(live -> LocalMerge.patch(Handover.of(change, live), change.desired()))
                .map(patch -> cluster.patch(change.resource(), change.desired(), patch))
                .orElseGet(() -> cluster.create(change.resource(), change.desired()));
    }

    private KubeObject put(Cluster cluster, Change change) {
        KubeObject live = read(change).or(change::live).orElseThrow();
        return cluster.replace(change.resource(), change.desired().edit(json -> {
            json.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion());
            if (change.autoscaled()) {
                json.withObjectProperty("spec").set("replicas", live.at("/spec/replicas"));
            }
        }));
    }

    private Optional<KubeObject> read(Change change) {
        return context.cluster()
                .get(change.resource(), change.id().namespace(), change.id().name());
    }

    private Optional<Change> mended(Change change, ApiException refusal, boolean mend) {
        return mend
                ? Slips.mend(change.desired(), refusal, context.events()::warn).map(change::withDesired)
                : Optional.empty();
    }
}
