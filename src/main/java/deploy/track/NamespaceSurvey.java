package deploy.track;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.pod.Startup;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/**
 * Finds what is starting in a namespace, whichever release it belongs to. That takes a list of each kind, so it is done
 * only when a crash is about to fail the run, and it keeps no object.
 */
final class NamespaceSurvey {
    /** A kind whose list takes longer, as behind a broken conversion webhook, does not hold up the verdict. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Survey(Instant began, Queue<Startup> found, CompletableFuture<Void> done) {}

    private final RunContext context;
    private final CustomResources customResources;
    private final Map<String, Survey> latest = new HashMap<>();

    NamespaceSurvey(RunContext context, CustomResources customResources) {
        this.context = context;
        this.customResources = customResources;
    }

    /**
     * The result of a survey that began no earlier than this; empty while it is under way.
     *
     * @param timeout what is older than this is no longer starting
     */
    Optional<List<Startup>> since(Instant earliest, String namespace, Duration timeout) {
        Survey survey = latest.get(namespace);
        if (survey == null || (survey.began().isBefore(earliest) && isOver(survey))) {
            Queue<Startup> found = new ConcurrentLinkedQueue<>();
            Runnable look = () -> look(namespace, timeout, found);
            survey = new Survey(context.now(), found, CompletableFuture.runAsync(look, Parallel::background));
            latest.put(namespace, survey);
        }
        boolean answers = isOver(survey) && !survey.began().isBefore(earliest);
        return answers ? Optional.of(List.copyOf(survey.found())) : Optional.empty();
    }

    private boolean isOver(Survey survey) {
        return survey.done().isDone() || context.now().isAfter(survey.began().plus(PATIENCE));
    }

    private void look(String namespace, Duration timeout, Queue<Startup> found) {
        list(ApiResource.PODS, namespace, timeout, found);
        Predicate<String> isCustom = group -> new ObjectId(group, "", "", "").isCustom();
        List<ApiResource> kinds =
                Lists.filter(context.discovery().namespacedResources(isCustom), ApiResource::hasStatus);
        Parallel.each(kinds, kind -> list(kind, namespace, timeout, found));
    }

    /** A kind that RBAC hides, or that cannot be listed, excuses nothing. */
    private void list(ApiResource kind, String namespace, Duration timeout, Queue<Startup> found) {
        try {
            context.cluster().withoutRetry().withoutWarnings().forEach(kind, namespace, Selector.ALL, object -> {
                if (Startup.isRecent(object.created(), timeout, context.now())) {
                    startup(object, customResources, context.now()).ifPresent(found::add);
                }
            });
        } catch (ApiException e) {
            context.events().debug("cannot tell whether any " + kind.kind() + " is starting: " + e.getMessage());
        }
    }

    static Optional<Startup> startup(KubeObject object, CustomResources customResources, Instant now) {
        return object.is("Pod")
                ? Startup.ofPod(object, now)
                : Startup.ofCustomResource(object, customResources.read(object.json()));
    }
}
