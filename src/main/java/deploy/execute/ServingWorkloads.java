package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.Operation.Delete;
import deploy.plan.Plan;
import deploy.plan.delete.RunningPods;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Deletes each old workload once its Services have other ready endpoints. It watches beside the hooks and the wait. */
final class ServingWorkloads implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(500);

    private final RunContext context;
    private final Pruner pruner;
    private final Plan plan;
    private final StopSignal ended = new StopSignal();
    private List<Delete> held = List.of();
    private CompletableFuture<Void> watcher = CompletableFuture.completedFuture(null);

    ServingWorkloads(RunContext context, Pruner pruner, Plan plan) {
        this.context = context;
        this.pruner = pruner;
        this.plan = plan;
    }

    /** After half the timeout the old workloads are deleted anyway, since the new pods may be waiting for their nodes. */
    void deleteOnceReplaced(List<Delete> deletes) {
        held = deletes;
        for (Delete delete : deletes) {
            context.events()
                    .step(delete.id() + " keeps serving until "
                            + delete.timing().condition());
        }
        Instant deadline = context.now().plus(context.timeout().dividedBy(2));
        watcher = CompletableFuture.runAsync(() -> watch(deletes, deadline), Parallel::background);
    }

    private void watch(List<Delete> deletes, Instant deadline) {
        List<KubeObject> leaving = Lists.map(plan.all(Delete.class), Delete::live);
        RunningPods pods = new RunningPods(context.cluster().withoutRetry());
        while (deletes.stream().anyMatch(pruner::isPending)) {
            try {
                ended.sleep(POLL);
                List<Delete> due = deletes.stream()
                        .filter(pruner::isPending)
                        .filter(delete -> context.now().isAfter(deadline)
                                || delete.timing().services().stream()
                                        .allMatch(service -> RunningPods.anyStays(pods.readyBehind(service), leaving)))
                        .toList();
                ended.check();
                pruner.delete(due);
            } catch (ApiException e) {
                context.events().debug("cannot tell whether the old workloads are replaced: " + e.getMessage());
            } catch (DeployException stopped) {
                return;
            }
        }
    }

    /** Deletes the old workloads that are left. Call it once the release is ready. */
    void deleteNow() {
        close();
        pruner.delete(held);
    }

    @Override
    public void close() {
        ended.raise(new StopSignal.Cancelled("the end of the wait"));
        watcher.join();
    }
}
