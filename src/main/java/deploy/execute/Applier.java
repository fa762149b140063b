package deploy.execute;

import deploy.graph.Reference;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.Ordering;
import deploy.plan.RestMapper;
import deploy.plan.Step;
import deploy.plan.fields.ObjectWriter;
import deploy.readiness.TrackedResource;
import deploy.release.OwnAdmission;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.Json;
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
public final class Applier {
    /**
     * What differs from one run to the next.
     *
     * @param awaited the objects whose failure ends the run, besides those that others depend on
     * @param services the release's own, before and after, behind which its webhooks are
     * @param makeRoom prunes what may stand in the way of an object that was refused
     * @param goesOn whether, as in a rollback, the other objects are still applied when one is refused
     */
    public record Options(
            Ordering ordering,
            Predicate<TrackedResource> awaited,
            Set<ObjectId> services,
            Consumer<List<ApiException>> makeRoom,
            boolean goesOn) {}

    /** A step that the rest of its wave may make possible. */
    private record PutOff(Step step, Optional<ApiException> error, boolean untilOurPodsRun) {
        /** New pods must not start on the old content of what they use, unless it is those pods that it waits for. */
        boolean holdsBack(Step other) {
            return !untilOurPodsRun
                    && other.change().desired().podSpec().isObject()
                    && Reference.in(other.change().desired()).stream()
                            .anyMatch(reference -> reference.target().equals(id(step)));
        }
    }

    private final RunContext context;
    private final StepWriter writer;
    private final OwnAdmission admission;
    private final ReadinessWaiter waiter;
    private final Options options;
    private final Map<ObjectId, String> refused = new ConcurrentHashMap<>();
    private List<Step> all = List.of();

    public Applier(
            RunContext context, StepWriter writer, OwnAdmission admission, ReadinessWaiter waiter, Options options) {
        this.context = context;
        this.writer = writer;
        this.admission = admission;
        this.waiter = waiter;
        this.options = options;
    }

    /** Returns what was refused on the way, which is nothing unless it goes on. */
    public Map<ObjectId, String> apply(List<Step> steps) {
        all = steps;
        List<Step> left = new ArrayList<>(steps);
        Set<ObjectId> applied = new HashSet<>();
        Set<ObjectId> ready = new HashSet<>();
        while (!left.isEmpty()) {
            List<Step> wave = left.stream()
                    .filter(step -> options.ordering().allows(id(step), applied::contains, ready::contains))
                    .toList();
            if (wave.isEmpty()) {
                ready.addAll(awaitRelease(left, applied, ready));
                continue;
            }
            applyWave(wave.stream()
                    .filter(step -> !(step instanceof Step.Refused))
                    .toList());
            for (Step step : wave) {
                applied.add(id(step));
                // Nothing may wait for what a rollback has passed over.
                if (step instanceof Step.Refused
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
    private Set<ObjectId> awaitRelease(List<Step> steps, Set<ObjectId> applied, Set<ObjectId> ready) {
        Ordering ordering = options.ordering();
        List<ObjectId> held = steps.stream().map(Applier::id).toList();
        Set<ObjectId> needed = ordering.awaitedBy(held);
        if (!steps.stream().allMatch(Step.Unchanged.class::isInstance)) {
            context.events().step("Holding back " + Words.some(held));
        }
        return asPlanned(waiter.await(
                        tracked -> options.awaited().test(tracked)
                                || (needed.contains(tracked.id())
                                        && !tracked.policy().skip()),
                        passing -> {
                            Set<ObjectId> now = asPlanned(passing);
                            return held.stream()
                                    .anyMatch(id -> ordering.allows(
                                            id,
                                            applied::contains,
                                            other -> ready.contains(other) || now.contains(other)));
                        })
                .ready());
    }

    /** An object whose kind was not served yet was planned with a namespace, which it may turn out not to have. */
    private Set<ObjectId> asPlanned(Set<ObjectId> ids) {
        Stream<ObjectId> planned = all.stream()
                .filter(step -> !RestMapper.isServed(step.change().resource()))
                .map(Applier::id)
                .filter(id -> ids.contains(new ObjectId(id.group(), id.kind(), "", id.name())));
        return Stream.concat(ids.stream(), planned).collect(Collectors.toSet());
    }

    private void applyWave(List<Step> wave) {
        List<PutOff> putOff = new ArrayList<>();
        for (List<Step> kind : KindOrder.INSTALL.groups(wave, Applier::id)) {
            List<PutOff> earlier = List.copyOf(putOff);
            List<TrackedResource> done = Collections.synchronizedList(new ArrayList<>());
            Parallel.map(kind, step -> firstTry(step, earlier, done::add))
                    .forEach(result -> result.ifPresent(putOff::add));
            track(done);
        }
        if (!putOff.isEmpty()) {
            options.makeRoom()
                    .accept(putOff.stream()
                            .flatMap(each -> each.error().stream())
                            .toList());
            for (List<Step> kind :
                    KindOrder.INSTALL.groups(putOff.stream().map(PutOff::step).toList(), Applier::id)) {
                track(Parallel.map(kind, this::retry).stream()
                        .flatMap(Optional::stream)
                        .toList());
            }
        }
    }

    private void track(List<TrackedResource> written) {
        written.stream()
                .sorted(Comparator.comparing(tracked -> tracked.id().name()))
                .forEach(tracked -> {
                    context.events()
                            .emit(new Event.ResourceVerdict(
                                    tracked.id(),
                                    Event.Result.APPLIED,
                                    tracked.policy().skip() ? "skipped" : "",
                                    Duration.ZERO));
                    waiter.tracker().add(tracked);
                });
    }

    private Optional<PutOff> firstTry(Step step, List<PutOff> earlier, Consumer<TrackedResource> done) {
        // The operator that can lift its finalizer may be among the objects that are still to be applied.
        if (step.change().live().filter(KubeObject::isTerminating).isPresent()) {
            return Optional.of(new PutOff(step, Optional.empty(), false));
        }
        if (!(step instanceof Step.Unchanged) && earlier.stream().anyMatch(putOff -> putOff.holdsBack(step))) {
            return Optional.of(new PutOff(step, Optional.empty(), false));
        }
        try {
            KubeClient client = context.cluster().withoutRetryOn(this::isOurWebhook);
            done.accept(admission.write(
                    client,
                    step.change().desired(),
                    error -> blocksItsOwnCure(error, step),
                    through -> writer.write(through, step)));
        } catch (ApiException e) {
            if (isOurWebhook(e) || (step instanceof Step.Deferred && !e.isTransient())) {
                return Optional.of(new PutOff(step, Optional.of(e), e.isWebhookDown()));
            }
            refuse(step, new ApplyError(step.change(), e).describe(), e);
        } catch (ObjectWriter.Conflict e) {
            refuse(step, e.getMessage(), e);
        }
        return Optional.empty();
    }

    private boolean isOurWebhook(ApiException error) {
        return error.webhookService().filter(options.services()::contains).isPresent();
    }

    /** Whether a webhook that is down refuses its own Service, its workload, or what that workload's pods read. */
    private boolean blocksItsOwnCure(ApiException error, Step step) {
        List<KubeObject> objects =
                all.stream().map(each -> each.change().desired()).toList();
        return error.webhookService().stream()
                .flatMap(
                        service -> objects.stream().filter(object -> object.id().equals(service)))
                .anyMatch(service -> service.id().equals(id(step))
                        || objects.stream()
                                .filter(workload -> workload.namespace().equals(service.namespace())
                                        && workload.podSpec().isObject())
                                .filter(workload -> Json.contains(
                                        workload.at("/spec/template/metadata/labels"), service.at("/spec/selector")))
                                .anyMatch(workload -> workload.id().equals(id(step))
                                        || Reference.in(workload).stream()
                                                .anyMatch(used -> used.target().equals(id(step)))));
    }

    private Optional<TrackedResource> retry(Step step) {
        Instant settled = Instant.MAX;
        while (true) {
            try {
                return Optional.of(writer.write(context.cluster(), step));
            } catch (ApiException e) {
                settled = Collections.min(List.of(settled, context.now().plus(StepWriter.SETTLING)));
                if (context.now().isAfter(settled) || e.isTransient()) {
                    refuse(step, new ApplyError(step.change(), e).describe(), e);
                    return Optional.empty();
                }
                context.stop().sleep(Duration.ofMillis(250));
            } catch (ObjectWriter.Conflict e) {
                refuse(step, e.getMessage(), e);
                return Optional.empty();
            }
        }
    }

    private void refuse(Step step, String why, DeployException cause) {
        if (!options.goesOn() || (cause instanceof ApiException error && error.isUnanswered())) {
            context.events().emit(new Event.ResourceVerdict(id(step), Event.Result.FAILED, why, Duration.ZERO));
            throw new DeployException(id(step) + ": " + why, cause);
        }
        refused.put(id(step), why);
    }

    private static ObjectId id(Step step) {
        return step.change().id();
    }
}
