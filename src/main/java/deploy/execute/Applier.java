package deploy.execute;

import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.Operation;
import deploy.plan.Operation.Write;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.RestMapper;
import deploy.plan.fields.WriteConflict;
import deploy.plan.fields.WriteRequest;
import deploy.readiness.TrackedResource;
import deploy.release.RunRecord;
import deploy.report.Event;
import deploy.track.Verdict;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes checked changes: in the declared order, then by Helm's kind order, and side by side within a kind. */
final class Applier {
    /** A write that is tried again after the rest of its wave, which may make it possible. */
    private record PutOff(Write step, boolean untilOurPodsRun) {
        /** New pods must not start with the old content of this object, unless its write waits for those very pods. */
        boolean holdsBack(Write other) {
            return !untilOurPodsRun
                    && other.change().desired().podSpec().isObject()
                    && Reference.in(other.change().desired()).stream()
                            .anyMatch(reference -> reference.target().equals(id(step)));
        }
    }

    private final Executor executor;
    private final RunContext context;
    private final Plan plan;
    private final RunRecord record;
    private final ReadinessWaiter waiter;
    private final SelectorSwitcher selectors;
    private final Object selectorChange = new Object();
    private final List<KubeObject> leaving;
    private final Map<ObjectId, String> refused = new ConcurrentHashMap<>();
    private List<Write> all = List.of();

    Applier(Executor executor, Plan plan, RunRecord record, ReadinessWaiter waiter, SelectorSwitcher selectors) {
        this.executor = executor;
        this.context = executor.context();
        this.plan = plan;
        this.record = record;
        this.waiter = waiter;
        this.selectors = selectors;
        this.leaving = Lists.map(plan.all(Operation.Delete.class), Operation.Delete::live);
    }

    /** Returns what the server refused on the way, in a plan that goes on after a refusal. */
    Map<ObjectId, String> apply(List<Write> steps, List<Write> earlier) {
        all = steps;
        List<Write> left = new ArrayList<>(steps);
        Set<ObjectId> applied = new HashSet<>(Lists.map(earlier, Applier::id));
        Set<ObjectId> ready = new HashSet<>(
                Lists.map(Lists.filter(earlier, step -> step.change().policy().skip()), Applier::id));
        while (!left.isEmpty()) {
            List<Write> wave =
                    Lists.filter(left, step -> plan.ordering().allows(id(step), applied::contains, ready::contains));
            if (wave.isEmpty()) {
                ready.addAll(awaitRelease(left, applied, ready));
                continue;
            }
            applyWave(Lists.filter(wave, step -> !(step instanceof Operation.Refused)));
            for (Write step : wave) {
                applied.add(id(step));
                // Nothing may wait for what a rollback has passed over.
                if (step instanceof Operation.Refused
                        || refused.containsKey(id(step))
                        || step.change().policy().skip()) {
                    ready.add(id(step));
                }
            }
            left.removeIf(step -> applied.contains(id(step)));
        }
        return refused;
    }

    /** Waits until one of the held objects may go, and returns what is ready by then. */
    private Set<ObjectId> awaitRelease(List<Write> steps, Set<ObjectId> applied, Set<ObjectId> ready) {
        Ordering ordering = plan.ordering();
        List<ObjectId> held = steps.stream().map(Applier::id).toList();
        Set<ObjectId> needed = ordering.awaitedBy(held);
        if (!steps.stream().allMatch(Operation.Unchanged.class::isInstance)) {
            context.events().step("Holding back " + Words.some(held));
        }
        Predicate<TrackedResource> awaited = each -> executor.options().awaits(each)
                || (needed.contains(each.id()) && !each.policy().skip());
        Verdict.Passed passed = waiter.await(awaited, passing -> {
            Set<ObjectId> now = new HashSet<>(Lists.concat(ready, asPlanned(passing)));
            return held.stream().anyMatch(id -> ordering.allows(id, applied::contains, now::contains));
        });
        return asPlanned(passed.ready());
    }

    /** An object whose kind was not served yet was planned with a namespace, which it may turn out not to have. */
    private Set<ObjectId> asPlanned(Set<ObjectId> ids) {
        Stream<ObjectId> planned = all.stream()
                .filter(step -> !RestMapper.isServed(step.change().resource()))
                .map(Applier::id)
                .filter(id -> ids.contains(new ObjectId(id.group(), id.kind(), "", id.name())));
        return Stream.concat(ids.stream(), planned).collect(Collectors.toSet());
    }

    private void applyWave(List<Write> wave) {
        List<PutOff> putOff = new ArrayList<>();
        for (List<Write> kind : KindOrder.INSTALL.groups(wave, Applier::id)) {
            List<PutOff> earlier = List.copyOf(putOff);
            List<TrackedResource> done = Collections.synchronizedList(new ArrayList<>());
            Parallel.map(kind, step -> firstTry(step, earlier, done::add))
                    .forEach(result -> result.ifPresent(putOff::add));
            track(done);
        }
        for (List<Write> kind :
                KindOrder.INSTALL.groups(putOff.stream().map(PutOff::step).toList(), Applier::id)) {
            track(Parallel.map(kind, this::retry).stream()
                    .flatMap(Optional::stream)
                    .toList());
        }
    }

    private void track(List<TrackedResource> written) {
        written.stream()
                .sorted(Comparator.comparing(tracked -> tracked.id().name()))
                .forEach(tracked -> {
                    String note = tracked.policy().skip() ? "skipped" : "";
                    context.events()
                            .emit(new Event.ResourceVerdict(tracked.id(), Event.Result.APPLIED, note, Duration.ZERO));
                    waiter.tracker().add(tracked);
                });
    }

    private Optional<PutOff> firstTry(Write step, List<PutOff> earlier, Consumer<TrackedResource> done) {
        // The operator that can lift its finalizer may be among the objects that are still to be applied.
        if (step.change().isTerminating()) {
            return Optional.of(new PutOff(step, false));
        }
        if (!(step instanceof Operation.Unchanged) && earlier.stream().anyMatch(putOff -> putOff.holdsBack(step))) {
            return Optional.of(new PutOff(step, false));
        }
        try {
            done.accept(write(context.cluster().withoutRetryOn(this::isOurWebhook), step));
        } catch (ApiException e) {
            if (isOurWebhook(e) || (step instanceof Operation.Deferred && !e.isTransient())) {
                return Optional.of(new PutOff(step, e.isWebhookDown()));
            }
            refuse(step, new ApplyError(step.change(), e).describe(), e);
        } catch (WriteConflict e) {
            refuse(step, e.getMessage(), e);
        }
        return Optional.empty();
    }

    private TrackedResource write(KubeClient client, Write step) {
        return step instanceof Operation.Replace replace
                ? replace(replace)
                : selectors.write(afterAutoscaler(client, step), new ObjectWriter(context, client)::perform);
    }

    /** Selectors change one at a time, so that no workload takes over the pods that another has just left without an owner. */
    private TrackedResource replace(Operation.Replace step) {
        Replacer replacer = new Replacer(executor, context.ignoringSignals());
        KubeObject next = step.change().desired();
        if (!next.isAny("Deployment", "DaemonSet", "StatefulSet")
                || step.change().live().stream()
                        .allMatch(live -> live.at("/spec/selector").equals(next.at("/spec/selector")))) {
            return replacer.replace(step, record);
        }
        synchronized (selectorChange) {
            return replacer.replace(step, record);
        }
    }

    /** An autoscaler that was deleted before the apply may have scaled its target since the plan, as KEDA's finalizer does. */
    private Write afterAutoscaler(KubeClient client, Write step) {
        boolean lostOne =
                step instanceof Operation.Unchanged && Lists.any(leaving, old -> ObjectGraph.scales(old, id(step)));
        return lostOne ? Write.of(new WriteRequest(client, step.change()).reread()) : step;
    }

    /** A webhook behind a Service of the release may start only once the other writes have been made. */
    private boolean isOurWebhook(ApiException error) {
        return error.webhookService()
                .filter(service -> plan.objects().after().has(service)
                        || plan.objects().before().has(service))
                .isPresent();
    }

    private Optional<TrackedResource> retry(Write step) {
        Instant settled = Instant.MAX;
        while (true) {
            try {
                return Optional.of(write(context.cluster(), step));
            } catch (ApiException e) {
                settled = Collections.min(List.of(settled, context.now().plus(ObjectWriter.SETTLING)));
                if (context.now().isAfter(settled) || e.isTransient()) {
                    refuse(step, executor.describe(step.change(), e), e);
                    return Optional.empty();
                }
                context.stop().sleep(Duration.ofMillis(250));
            } catch (WriteConflict e) {
                refuse(step, e.getMessage(), e);
                return Optional.empty();
            }
        }
    }

    private void refuse(Write step, String why, DeployException cause) {
        if (!plan.has(Operation.StopIfRefused.class) || (cause instanceof ApiException error && error.isUnanswered())) {
            context.events().emit(new Event.ResourceVerdict(id(step), Event.Result.FAILED, why, Duration.ZERO));
            throw new DeployException(id(step) + ": " + why, cause);
        }
        refused.put(id(step), why);
    }

    private static ObjectId id(Write step) {
        return step.change().id();
    }
}
