package deploy.apply;

import deploy.apply.fields.Change;
import deploy.apply.fields.ObjectWriter;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.plan.ApplyError;
import deploy.plan.Normaliser;
import deploy.plan.RestMapper;
import deploy.policy.Policy;
import deploy.prune.Pruner;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.Hook;
import deploy.release.Release;
import deploy.release.lock.ReleaseLock;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** Runs one event's hooks as Helm does: one at a time, each Job and Pod to its end. */
public final class HookRunner {
    private record Made(Hook hook, ApiResource resource, KubeObject object) {}

    private final RunContext context;
    private final Tracker.Options tracking;
    private final Pruner pruner;
    private final ObjectWriter writer;

    public HookRunner(RunContext context, Tracker.Options tracking, Pruner pruner) {
        this.context = context;
        this.tracking = tracking;
        this.pruner = pruner;
        this.writer = new ObjectWriter(context, false);
    }

    /** By weight, then name, then kind. A weight from the policy beats Helm's. */
    public List<Hook> due(Release release, String event, Policy policy) {
        return release.hooks().stream()
                .filter(hook -> hook.runsOn(event))
                .sorted(Comparator.<Hook>comparingInt(hook -> weight(hook, policy))
                        .thenComparing(Hook::name)
                        .thenComparing(Hook::kind, KindOrder.INSTALL.comparator()))
                .toList();
    }

    private static int weight(Hook hook, Policy policy) {
        return hook.objects().stream()
                .flatMap(object -> policy.of(object).weight().stream().boxed())
                .findFirst()
                .orElse(hook.weight());
    }

    /** @param keepIfThere objects that an earlier attempt made, and that must not be made anew */
    public void run(String event, ReleaseLock lock, Policy policy, Predicate<KubeObject> keepIfThere) {
        List<Made> made = new ArrayList<>();
        for (Hook hook : due(lock.release(), event, policy)) {
            Instant started = context.now();
            try {
                for (KubeObject object : hook.objects()) {
                    run(event, hook, object, lock.release().namespace(), policy, keepIfThere, made);
                }
                lock.amend(release -> release.withHookRun(hook, "Succeeded", started, context.now()));
            } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
                throw stopped;
            } catch (DeployException e) {
                lock.amend(release -> release.withHookRun(hook, "Failed", started, context.now()));
                cleanUp(
                        made,
                        each -> each.hook()
                                .isDeleted(each.hook().index() == hook.index() ? "hook-failed" : "hook-succeeded"));
                throw new DeployException(
                        (event.endsWith("install") ? "failed " + event : event + " hooks failed") + ": "
                                + e.getMessage(),
                        e);
            }
        }
        cleanUp(made, each -> each.hook().isDeleted("hook-succeeded"));
    }

    private void run(
            String event,
            Hook hook,
            KubeObject declared,
            String namespace,
            Policy policy,
            Predicate<KubeObject> keepIfThere,
            List<Made> made) {
        ApiResource resource = resolve(declared);
        KubeObject desired = named(Normaliser.prepare(declared, resource, namespace));
        Change change = new Change(
                resource,
                desired,
                context.cluster().get(resource, desired.namespace(), desired.name()),
                policy.of(desired));
        if (change.live().isPresent() && keepIfThere.test(desired) && !hook.isDeleted("hook-succeeded")) {
            return;
        }
        context.events().step("Running " + event + " hook " + desired.id());
        boolean runsToItsEnd = desired.is("Job") || desired.is("Pod");
        change = withoutPredecessor(hook, change, runsToItsEnd);
        try (Tracker tracker = new Tracker(context, tracking, List.of(desired))) {
            if (runsToItsEnd) {
                tracker.expect(resource, desired.id());
                tracker.awaitFirstLook();
            }
            KubeObject object = write(change);
            made.add(new Made(hook, resource, object));
            if (runsToItsEnd
                    || desired.is("CustomResourceDefinition")
                    || change.policy().rule().isPresent()) {
                tracker.add(new TrackedResource(resource, object, Origin.HOOK, change.policy()));
                new ReadinessWaiter(tracker, pruner)
                        .awaitAll(subject -> !subject.policy().skip());
            }
        }
    }

    private KubeObject write(Change change) {
        try {
            return writer.write(context.cluster(), change, true);
        } catch (ApiException e) {
            throw new DeployException(change.id() + ": " + new ApplyError(change, e).describe(), e);
        }
    }

    /** A Job or Pod that an earlier run left behind goes whatever its policy says, or the hook could never run again. */
    private Change withoutPredecessor(Hook hook, Change change, boolean runsToItsEnd) {
        if (change.live().isEmpty() || change.id().is("CustomResourceDefinition")) {
            return change;
        }
        KubeObject old = change.live().get();
        if (!hook.isDeleted("before-hook-creation") && !old.isTerminating()) {
            if (old.annotation("helm.sh/hook").isEmpty()) {
                throw new DeployException(change.id() + " already exists, and is not a hook");
            }
            if (!runsToItsEnd) {
                return change;
            }
        }
        // A Job that is still at work takes its pods with it first, so that two migrations never overlap.
        boolean atWork = old.is("Job") && old.number("/status/active", 0) > 0;
        context.cluster().delete(change.resource(), old, atWork ? Cascade.FOREGROUND : Cascade.BACKGROUND);
        ObjectWriter.awaitGone(context, change.resource(), old);
        return change.withLive(Optional.empty());
    }

    private void cleanUp(List<Made> made, Predicate<Made> due) {
        List<Made> reversed = new ArrayList<>(made);
        Collections.reverse(reversed);
        reversed.stream()
                .filter(due)
                .filter(each -> !each.object().is("CustomResourceDefinition"))
                .forEach(each -> {
                    try {
                        context.cluster().delete(each.resource(), each.object(), Cascade.BACKGROUND);
                    } catch (ApiException e) {
                        context.events()
                                .warn("could not delete the hook "
                                        + each.object().id() + ": " + e.getMessage());
                    }
                });
    }

    /** Its CRD may have come with this release, after the kind was first asked for. */
    private ApiResource resolve(KubeObject object) {
        for (int attempt = 0; attempt < 10; attempt++) {
            Optional<ApiResource> found = context.discovery().findAnyVersion(object.apiVersion(), object.kind());
            if (found.isPresent()) {
                return found.get();
            }
            context.stop().sleep(Duration.ofMillis(100L * attempt));
            context.discovery().forget();
        }
        throw new DeployException(object.id() + ": " + RestMapper.unknown(object));
    }

    /** The name is generated here, so that a request whose answer is lost can be repeated without making a second object. */
    private static KubeObject named(KubeObject object) {
        String prefix = object.text("/metadata/generateName");
        if (!object.name().isEmpty()) {
            return object;
        }
        if (prefix.isEmpty()) {
            throw new DeployException(object.source() + ": a " + object.kind() + " has no name");
        }
        String suffix =
                Integer.toString(ThreadLocalRandom.current().nextInt(36 * 36 * 36 * 36, 36 * 36 * 36 * 36 * 36), 36);
        return object.edit(json -> json.withObjectProperty("metadata")
                .put("name", prefix.substring(0, Math.min(58, prefix.length())) + suffix));
    }
}
