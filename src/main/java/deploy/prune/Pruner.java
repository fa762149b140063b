package deploy.prune;

import deploy.apply.fields.ObjectWriter;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Deletes stale objects, by UID and in Helm's order. */
public final class Pruner {
    private final RunContext context;
    private final Ownership ownership;
    private final Set<String> deleted = ConcurrentHashMap.newKeySet();

    public Pruner(RunContext context, ReleaseId release) {
        this.context = context;
        this.ownership = new Ownership(release);
    }

    /** Tries them all, then throws if any was refused. */
    public void delete(List<PruneCandidate> stale, Cascade cascade) {
        List<PruneCandidate> due = remaining(stale);
        if (!due.isEmpty()) {
            context.events()
                    .step("Deleting "
                            + Words.some(due.stream().map(PruneCandidate::id).toList()));
        }
        List<String> faults = new ArrayList<>();
        for (List<PruneCandidate> kind : KindOrder.UNINSTALL.groups(due, PruneCandidate::id)) {
            Parallel.map(kind, each -> delete(each, cascade)).forEach(fault -> fault.ifPresent(faults::add));
        }
        if (!faults.isEmpty()) {
            throw new DeployException("could not delete " + Words.faults(faults));
        }
    }

    public void deleteBlockingPod(KubeObject pod) {
        context.events()
                .step("Deleting Pod/" + pod.name()
                        + ": it belongs to an abandoned revision, and its StatefulSet would wait for it for ever");
        try {
            context.cluster().delete(ApiResource.PODS, pod, Cascade.BACKGROUND);
        } catch (ApiException e) {
            context.events().warn(e.getMessage());
        }
    }

    public List<PruneCandidate> remaining(List<PruneCandidate> stale) {
        return stale.stream()
                .filter(each -> !deleted.contains(each.live().uid()))
                .toList();
    }

    public void awaitGone(List<PruneCandidate> stale) {
        Parallel.each(stale, each -> {
            if (current(each).isPresent()) {
                ObjectWriter.awaitGone(context, each.resource(), each.live());
            }
        });
    }

    private Optional<String> delete(PruneCandidate stale, Cascade cascade) {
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
    private Optional<PruneCandidate> current(PruneCandidate stale) {
        return context.cluster()
                .get(stale.resource(), stale.id().namespace(), stale.id().name())
                .filter(live ->
                        live.uid().equals(stale.live().uid()) && ownership.owns(live) && !Ownership.isKept(live))
                .map(live -> stale);
    }
}
