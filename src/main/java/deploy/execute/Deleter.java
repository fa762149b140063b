package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the deletions that the guard has permitted, and waits for them. No other code deletes an object of the chart. */
record Deleter(RunContext context) {
    /** How long a controller gets to see a change. Without a controller, nothing is lost by going on. */
    private static final Duration CONTROLLER_LAG = Duration.ofSeconds(30);

    void delete(Permit permit) {
        if (!permit.detachedPvcs().isEmpty()) {
            detach(permit);
        }
        deleteUnreported(permit);
        context.events().emit(new Event.Deleted(permit.id()));
    }

    /** Deletes a temporary object of this run, such as a canary, without reporting it. */
    void deleteUnreported(Permit permit) {
        context.cluster().writer().delete(permit.object().resource(), permit.live(), permit.cascade());
    }

    /**
     * The policy changes first, or the controller would put its owner references back. Each write is safe by itself, so
     * a run that is cut short leaves nothing to finish.
     */
    private void detach(Permit permit) {
        ObjectNode retain = Json.object();
        retain.putObject("metadata").put("uid", permit.live().uid());
        retain.withObject("/spec/persistentVolumeClaimRetentionPolicy")
                .put("whenDeleted", "Retain")
                .put("whenScaled", "Retain");
        awaitObserved(
                permit.object().resource(),
                context.cluster().writer().mergePatch(permit.object().resource(), permit.live(), retain));
        Parallel.each(
                permit.detachedPvcs(),
                pvc -> context.await(pvc.id() + " to be detached", () -> disown(pvc, permit.live())));
    }

    /** Returns false if the PVC has changed between the read and the write. */
    private boolean disown(KubeObject planned, KubeObject owner) {
        KubeObject pvc = context.cluster().reread(ApiResource.PVCS, planned).orElse(KubeObject.of(Json.object()));
        List<JsonNode> owners = pvc.items("/metadata/ownerReferences");
        List<JsonNode> others =
                Lists.filter(owners, each -> !Json.text(each, "/uid").equals(owner.uid()));
        if (others.equals(owners)) {
            return true;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", pvc.resourceVersion());
        patch.withArray("/metadata/ownerReferences").addAll(others);
        try {
            context.cluster().writer().mergePatch(ApiResource.PVCS, pvc, patch);
            return true;
        } catch (ApiException e) {
            if (!e.isConflict()) {
                throw e;
            }
            return false;
        }
    }

    /** Waits until the controller has acted on this generation. For a StatefulSet, that includes adopting its pods. */
    void awaitObserved(ApiResource resource, KubeObject written) {
        Duration limit = Collections.min(List.of(CONTROLLER_LAG, context.timeout()));
        Predicate<KubeObject> lags = live -> live.number("/status/observedGeneration", 0) < written.generation();
        context.awaitBriefly(
                limit,
                Duration.ofMillis(100),
                () -> context.cluster().reread(resource, written).filter(lags).isEmpty());
    }

    void awaitGone(ApiResource resource, KubeObject live) {
        stillThereAfter(context.timeout(), resource, live).ifPresent(what -> {
            throw new DeployException(
                    "context deadline exceeded: waited " + GoDuration.format(context.timeout()) + " for " + what);
        });
    }

    /** What was still awaited when the time was up; empty once the object has gone. */
    Optional<String> stillThereAfter(Duration limit, ApiResource resource, KubeObject live) {
        Instant deadline = context.now().plus(limit);
        for (int attempt = 0; ; attempt++) {
            Optional<String> what = context.cluster().reread(resource, live).map(Deleter::describe);
            if (what.isEmpty() || context.now().isAfter(deadline)) {
                return what;
            }
            if (attempt == 8) {
                context.events().step("Waiting for " + what.get());
            }
            context.stop().sleep(Duration.ofMillis(Math.min(1000, 50L * (attempt + 1))));
        }
    }

    /** A Namespace's own finalizer says nothing, but its condition names the finalizers of its content. */
    private static String describe(KubeObject terminating) {
        List<String> finalizers = Lists.map(terminating.items("/metadata/finalizers"), name -> Json.text(name, ""));
        String content = Stream.of("NamespaceFinalizersRemaining", "Terminating")
                .map(terminating::condition)
                .filter(Condition::isTrue)
                .map(condition -> " (" + condition.message() + ")")
                .collect(Collectors.joining());
        return "the old " + terminating.id() + " to go"
                + (finalizers.isEmpty() ? "" : ": it is held by the finalizer " + String.join(", ", finalizers))
                + content;
    }
}
