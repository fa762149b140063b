package deploy.apply;

import deploy.apply.fields.Change;
import deploy.apply.fields.ObjectWriter;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.model.PodReferences;
import deploy.plan.ApplyError;
import deploy.plan.Diff;
import deploy.plan.Ordering;
import deploy.plan.Step;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes checked changes: in the declared order, then by Helm's kind order, and side by side within a kind. */
public final class Applier {
    /** How long the server's caches may take to see a new CRD, role or service account. */
    private static final Duration SETTLING = Duration.ofSeconds(8);

    private sealed interface Try {}

    private record Done(TrackedResource subject) implements Try {}

    /** Refused for a reason that the rest of the wave may cure. */
    private record PutOff(Step step, boolean untilOurWebhookAnswers) implements Try {
        /** New pods must not start on the old content of what they use, unless they may be the webhook. */
        boolean holdsBack(Step other) {
            ObjectId id = id(step);
            return !untilOurWebhookAnswers
                    && id.namespace().equals(id(other).namespace())
                    && PodReferences.of(other.change().desired(), id.kind()).contains(id.name());
        }
    }

    private final RunContext context;
    private final ObjectWriter writer;
    private final ReadinessWaiter waiter;
    private final Ordering ordering;
    private final Predicate<TrackedResource> awaited;

    /** @param awaited the objects whose failure ends the run, besides those that others depend on */
    public Applier(
            RunContext context,
            ObjectWriter writer,
            ReadinessWaiter waiter,
            Ordering ordering,
            Predicate<TrackedResource> awaited) {
        this.context = context;
        this.writer = writer;
        this.waiter = waiter;
        this.ordering = ordering;
        this.awaited = awaited;
    }

    /** @param makeRoom prunes what may hold a port or path that a refused object wants */
    public void apply(List<Step> steps, Runnable makeRoom) {
        List<Step> left = new ArrayList<>(steps);
        Set<ObjectId> applied = new HashSet<>();
        Set<ObjectId> ready = new HashSet<>();
        while (!left.isEmpty()) {
            List<Step> wave = left.stream()
                    .filter(step -> ordering.allows(id(step), applied::contains, ready::contains))
                    .toList();
            if (wave.isEmpty()) {
                ready.addAll(awaitRelease(left, applied, ready));
                continue;
            }
            // An undo passes over what is refused, and nothing may wait for that.
            applyWave(
                    wave.stream()
                            .filter(step -> !(step instanceof Step.Refused))
                            .toList(),
                    steps,
                    makeRoom);
            for (Step step : wave) {
                applied.add(id(step));
                if (step instanceof Step.Refused || step.change().policy().skip()) {
                    ready.add(id(step));
                }
            }
            left.removeIf(step -> applied.contains(id(step)));
        }
    }

    /** Waits until one of the held objects may go, and returns what is ready by then. */
    private Set<ObjectId> awaitRelease(List<Step> steps, Set<ObjectId> applied, Set<ObjectId> ready) {
        List<ObjectId> held = steps.stream().map(Applier::id).toList();
        Set<ObjectId> needed = ordering.awaitedBy(held);
        if (!steps.stream().allMatch(Step.Unchanged.class::isInstance)) {
            context.events().step("Holding back " + Words.some(held));
        }
        return waiter.await(
                subject -> awaited.test(subject)
                        || (needed.contains(subject.id()) && !subject.policy().skip()),
                passing -> held.stream()
                        .anyMatch(id -> ordering.allows(
                                id, applied::contains, other -> ready.contains(other) || passing.contains(other))));
    }

    private void applyWave(List<Step> wave, List<Step> all, Runnable makeRoom) {
        List<PutOff> putOff = new ArrayList<>();
        for (List<Step> kind : KindOrder.INSTALL.groups(wave, Applier::id)) {
            List<PutOff> earlier = List.copyOf(putOff);
            for (Try result : Parallel.map(kind, step -> firstTry(step, earlier, all))) {
                if (result instanceof Done done) {
                    waiter.tracker().add(done.subject());
                } else {
                    putOff.add((PutOff) result);
                }
            }
        }
        if (!putOff.isEmpty()) {
            makeRoom.run();
            List<Step> again = putOff.stream().map(PutOff::step).toList();
            for (List<Step> kind : KindOrder.INSTALL.groups(again, Applier::id)) {
                Parallel.map(kind, this::retry).forEach(waiter.tracker()::add);
            }
        }
    }

    private Try firstTry(Step step, List<PutOff> earlier, List<Step> all) {
        if (step instanceof Step.Unchanged unchanged) {
            return new Done(done(step, unchanged.current(), Origin.UNCHANGED));
        }
        if (earlier.stream().anyMatch(putOff -> putOff.holdsBack(step))) {
            return new PutOff(step, false);
        }
        boolean deferred = step instanceof Step.Deferred;
        // Waiting here for a webhook of this release could wait for a workload that is still to be applied.
        Predicate<ApiException> ourWebhook = error -> error.isWebhookDown() && namesAService(error, all);
        try {
            return new Done(write(context.cluster().impatientWith(ourWebhook), step, !deferred));
        } catch (ApiException e) {
            if (ourWebhook.test(e) || (deferred && !e.isTransient())) {
                return new PutOff(step, e.isWebhookDown());
            }
            throw refused(step, e);
        }
    }

    private static boolean namesAService(ApiException error, List<Step> steps) {
        return steps.stream()
                .map(Applier::id)
                .anyMatch(id -> id.is("Service")
                        && error.getMessage().contains("//" + id.name() + "." + id.namespace() + ".svc"));
    }

    private TrackedResource retry(Step step) {
        Instant settled = context.now().plus(SETTLING);
        while (true) {
            // A field that the old CRD lacks is no slip until the new one is sure to be in force.
            boolean lastTry = context.now().isAfter(settled);
            try {
                return write(
                        context.cluster(), step, lastTry || !step.change().id().isCustom());
            } catch (ApiException e) {
                if (lastTry || e.isTransient()) {
                    throw refused(step, e);
                }
                context.stop().sleep(Duration.ofMillis(250));
            }
        }
    }

    private TrackedResource write(KubeClient cluster, Step step, boolean mend) {
        Change change = step.change();
        if (step instanceof Step.Recreate recreate) {
            context.events().step("Recreating " + change.id() + ": " + recreate.reason());
            change = writer.clear(change);
        }
        KubeObject written = writer.write(cluster, change, mend);
        if (written.is("CustomResourceDefinition")) {
            context.discovery().forget();
        }
        List<String> overwritten =
                change.live().map(live -> Diff.overwritten(live, written)).orElse(List.of());
        if (!overwritten.isEmpty()) {
            context.events().warn(change.id() + ": the chart overwrites " + Words.some(overwritten));
        }
        Origin origin = change.live()
                .map(live -> live.generation() == written.generation() ? Origin.UNCHANGED : Origin.CHANGED)
                .orElse(Origin.CREATED);
        return done(step, written, origin);
    }

    private TrackedResource done(Step step, KubeObject object, Origin origin) {
        context.events().emit(new ResourceVerdict(id(step), Result.APPLIED, "", Duration.ZERO));
        return new TrackedResource(
                step.change().resource(), object, origin, step.change().policy());
    }

    private DeployException refused(Step step, ApiException error) {
        String cause = new ApplyError(step.change(), error).describe();
        context.events().emit(new ResourceVerdict(id(step), Result.FAILED, cause, Duration.ZERO));
        return new DeployException(id(step) + ": " + cause, error);
    }

    private static ObjectId id(Step step) {
        return step.change().id();
    }
}
