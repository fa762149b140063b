package deploy.plan.delete;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Sends the deletions that the gate has permitted, and waits for them. No other code deletes an object of the chart. */
public final class Deleter {
    private final RunContext context;

    public Deleter(RunContext context) {
        this.context = context;
    }

    public void delete(Permit permit) {
        context.cluster().delete(permit.resource(), permit.live(), permit.cascade());
        context.events().emit(new Event.Deleted(permit.id()));
    }

    /** Why the account may not delete it; empty if it may, or if only the real request can tell. */
    public Optional<String> missingPermission(Permit permit) {
        try {
            context.cluster()
                    .dryRun()
                    .withoutRetryOn(ApiException::isWebhookDown)
                    .delete(permit.resource(), permit.live(), KubeClient.Cascade.BACKGROUND);
            return Optional.empty();
        } catch (ApiException e) {
            return e.isRbacDenied() ? Optional.of(e.getMessage()) : Optional.empty();
        }
    }

    public void awaitGone(ApiResource resource, KubeObject live) {
        stillThereAfter(context.timeout(), resource, live).ifPresent(what -> {
            throw new DeployException(
                    "context deadline exceeded: waited " + GoDuration.format(context.timeout()) + " for " + what);
        });
    }

    /** What was still awaited when the time was up; empty once the object has gone. */
    Optional<String> stillThereAfter(Duration limit, ApiResource resource, KubeObject live) {
        Instant deadline = context.now().plus(limit);
        for (int attempt = 0; ; attempt++) {
            Optional<String> what = context.cluster()
                    .get(resource, live.namespace(), live.name())
                    .filter(found -> found.uid().equals(live.uid()))
                    .map(Deleter::describe);
            if (what.isEmpty() || context.now().isAfter(deadline)) {
                return what;
            }
            if (attempt == 8) {
                context.events().step("Waiting for " + what.get());
            }
            context.stop().sleep(Duration.ofMillis(Math.min(1000, 50L * (attempt + 1))));
        }
    }

    /** A Namespace's own finalizer says nothing, but its condition names those of its content. */
    private static String describe(KubeObject terminating) {
        List<String> finalizers = terminating.items("/metadata/finalizers").stream()
                .map(name -> Json.text(name, ""))
                .toList();
        String content = terminating.items("/status/conditions").stream()
                .filter(condition -> Json.text(condition, "/type").matches("NamespaceFinalizersRemaining|Terminating")
                        && Json.text(condition, "/status").equals("True"))
                .map(condition -> " (" + Json.text(condition, "/message") + ")")
                .collect(Collectors.joining());
        return "the old " + terminating.id() + " to go"
                + (finalizers.isEmpty() ? "" : ": it is held by the finalizer " + String.join(", ", finalizers))
                + content;
    }
}
