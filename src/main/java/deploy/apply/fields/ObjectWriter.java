package deploy.apply.fields;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import java.util.Optional;

/** Brings one object to its desired state, or asks the server what that would give. */
public final class ObjectWriter {
    /** @param change with its slips mended */
    public record Result(Change change, KubeObject object) {}

    private static final int MOST_CONFLICTS = 20;

    private final RunContext context;
    private final boolean replace;

    /** @param replace Helm's --force: PUT the whole object, dropping what others added */
    public ObjectWriter(RunContext context, boolean replace) {
        this.context = context;
        this.replace = replace;
    }

    /** @param mend whether slips that the server names are mended, with a warning */
    public Result preview(Change change, boolean mend) {
        KubeClient dryRun = context.cluster().dryRun().impatientWith(ApiException::isWebhookDown);
        if (replaces(change)) {
            return new Result(change, put(dryRun, change));
        }
        if (DuplicateListKeys.areIn(change.desired())) {
            return new Result(change, merge(dryRun, change));
        }
        boolean needsHandover = ManagedFieldsUpgrade.before(change).isPresent();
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

    public KubeObject write(KubeClient cluster, Change change, boolean mend) {
        int conflicts = 0;
        while (true) {
            try {
                if (replaces(change)) {
                    return put(cluster, change);
                }
                if (DuplicateListKeys.areIn(change.desired())) {
                    return merge(cluster, change.withLive(read(change)));
                }
                if (ManagedFieldsUpgrade.needsPatchFirst(change)) {
                    change = change.withLive(Optional.of(merge(cluster, change.withLive(read(change)))));
                }
                Optional<ManagedFieldsUpgrade> handover = ManagedFieldsUpgrade.before(change);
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
    public Change clear(Change change) {
        change.live().ifPresent(live -> {
            if (!live.isTerminating()) {
                context.cluster()
                        .delete(change.resource(), live, live.is("StatefulSet") ? Cascade.ORPHAN : Cascade.BACKGROUND);
            }
            awaitGone(context, change.resource(), live);
        });
        return change.withLive(Optional.empty());
    }

    public static void awaitGone(RunContext context, ApiResource resource, KubeObject live) {
        context.await(
                "the old " + live.id() + " to go",
                () -> context.cluster()
                        .get(resource, live.namespace(), live.name())
                        .filter(found -> found.uid().equals(live.uid()))
                        .isEmpty());
    }

    public boolean replaces(Change change) {
        return replace && change.live().isPresent();
    }

    /** What an apply would give, by a plain create or patch. */
    private static KubeObject merge(KubeClient cluster, Change change) {
        return change.live()
                .map(live -> LocalMerge.patch(ManagedFieldsUpgrade.of(change, live), change.desired()))
                .map(patch -> cluster.patch(change.resource(), change.desired(), patch))
                .orElseGet(() -> cluster.create(change.resource(), change.desired()));
    }

    private KubeObject put(KubeClient cluster, Change change) {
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
                ? ManifestFixups.mend(change.desired(), refusal, context.events()::warn)
                        .map(change::withDesired)
                : Optional.empty();
    }
}
