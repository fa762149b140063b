package deploy.apply;

import deploy.common.DeployException;
import deploy.common.Parallel;
import deploy.common.Words;
import deploy.kube.ApiException;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.manifest.KindOrder;
import deploy.release.ReleaseId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Deletes stale objects, by UID and in Helm's order. */
public final class Pruner {
    private final Context context;
    private final Ownership ownership;
    private final Set<String> deleted = ConcurrentHashMap.newKeySet();

    public Pruner(Context context, ReleaseId release) {
        this.context = context;
        this.ownership = new Ownership(release);
    }

    /** Tries them all, then throws if any was refused. */
    public void delete(List<Stale> stale, Cascade cascade) {
        List<Stale> due = remaining(stale);
        if (!due.isEmpty()) {
            context.events()
                    .step("Deleting " + Words.some(due.stream().map(Stale::id).toList()));
        }
        List<String> faults = new ArrayList<>();
        for (List<Stale> kind : KindOrder.UNINSTALL.groups(due, Stale::id)) {
            Parallel.map(kind, each -> delete(each, cascade)).forEach(fault -> fault.ifPresent(faults::add));
        }
        if (!faults.isEmpty()) {
            throw new DeployException("could not delete " + Words.faults(faults));
        }
    }

    public List<Stale> remaining(List<Stale> stale) {
        return stale.stream()
                .filter(each -> !deleted.contains(each.live().uid()))
                .toList();
    }

    public void awaitGone(List<Stale> stale) {
        Parallel.each(stale, each -> {
            if (current(each).isPresent()) {
                Writer.awaitGone(context, each.resource(), each.live());
            }
        });
    }

    private Optional<String> delete(Stale stale, Cascade cascade) {
        try {
            current(stale).ifPresent(still -> context.cluster().delete(still.resource(), still.live(), cascade));
            deleted.add(stale.live().uid());
            return Optional.empty();
        } catch (ApiException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            return Optional.of(stale.id() + ": " + e.getMessage());
        }
    }

    /** Minutes may have passed since the plan, in which another release took it or someone marked it to be kept. */
    private Optional<Stale> current(Stale stale) {
        return context.cluster()
                .get(stale.resource(), stale.id().namespace(), stale.id().name())
                .filter(live ->
                        live.uid().equals(stale.live().uid()) && ownership.owns(live) && !Ownership.isKept(live))
                .map(live -> stale);
    }
}
