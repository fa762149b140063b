package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.delete.RunningPods;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteRequest;
import deploy.readiness.TrackedResource;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Gives a Service its new selector once that matches as many ready pods as the old one. It watches beside the rest of the run. */
final class SelectorSwitcher implements AutoCloseable {
    /** A Deployment stops an old pod as soon as a new one is ready, so the Service must follow at once. */
    private static final Duration POLL = Duration.ofMillis(100);

    private final RunContext context;
    private final Set<ObjectId> putOff;
    private final StopSignal ended = new StopSignal();
    private final Map<ObjectChange, CompletableFuture<Boolean>> watchers =
            Collections.synchronizedMap(new IdentityHashMap<>());

    SelectorSwitcher(RunContext context, Plan plan) {
        this.context = context;
        this.putOff = Set.copyOf(Lists.map(
                plan.all(Operation.SwitchSelector.class), each -> each.service().id()));
    }

    /** Makes the write. If the plan puts off the Service's selector, the write leaves that as it is. */
    TrackedResource write(Write step, Function<Write, TrackedResource> writer) {
        ObjectChange change = step.change();
        if (!(step instanceof Operation.Patch) || !putOff.contains(change.id())) {
            return writer.apply(step);
        }
        JsonNode selector = change.live().orElseThrow().at("/spec/selector");
        TrackedResource written = writer.apply(
                Write.of(change.editing(json -> json.withObjectProperty("spec").set("selector", selector))));
        context.events().step(change.id() + " keeps its selector until the new one has ready pods");
        watchers.put(change, CompletableFuture.supplyAsync(() -> switchWhenDue(change), Parallel::background));
        return written;
    }

    /** Returns false if the run has ended first. */
    private boolean switchWhenDue(ObjectChange change) {
        while (true) {
            try {
                ended.sleep(POLL);
                if (isDue(change, context.cluster().withoutRetry())) {
                    ended.check();
                    apply(change);
                    return true;
                }
            } catch (ApiException e) {
                context.events().debug("cannot switch the selector of " + change.id() + " yet: " + e.getMessage());
            } catch (DeployException stopped) {
                return false;
            }
        }
    }

    /** With no ready pod on either side, nothing is lost, and the new pods may need the Service to become ready. */
    private static boolean isDue(ObjectChange change, KubeClient client) {
        RunningPods pods = new RunningPods(client);
        List<String> next = Lists.map(pods.readyBehind(change.desired()), KubeObject::uid);
        List<KubeObject> old = pods.readyBehind(change.live().orElseThrow());
        return next.size()
                >= Lists.filter(old, pod -> !next.contains(pod.uid())).size();
    }

    private void apply(ObjectChange change) {
        new ObjectWriter(context).perform(Write.of(new WriteRequest(context.cluster(), change).reread()));
    }

    /** Switches the selectors that are left, once the release is ready or if it is not awaited. After a failure, a Service stays with the old pods. */
    void switchNow() {
        close();
        watchers.forEach((change, watcher) -> {
            if (!watcher.join()) {

                apply(change);
            }
        });
        watchers.clear();
    }

    @Override
    public void close() {
        ended.raise(new StopSignal.Cancelled("the end of the wait"));
        watchers.values().forEach(CompletableFuture::join);
    }
}
