package deploy.apply;

import deploy.common.DeployException;
import deploy.common.Parallel;
import deploy.common.Words;
import deploy.kube.ApiException;
import deploy.kube.Cluster;
import deploy.kube.Context;
import deploy.manifest.KindOrder;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.report.Event.Result;
import deploy.report.Event.Verdict;
import deploy.track.Tracker;
import deploy.track.kinds.Subject;
import deploy.track.kinds.Subject.Origin;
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

    private record Done(Subject subject) implements Try {}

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

    private final Context context;
    private final Writer writer;
    private final Tracker tracker;
    private final Ordering ordering;
    private final Predicate<Subject> awaited;

    /** @param awaited the objects whose failure ends the run, besides those that others depend on */
    public Applier(Context context, Writer writer, Tracker tracker, Ordering ordering, Predicate<Subject> awaited) {
        this.context = context;
        this.writer = writer;
        this.tracker = tracker;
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
        return tracker.await(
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
                    tracker.add(done.subject());
                } else {
                    putOff.add((PutOff) result);
                }
            }
        }
        if (!putOff.isEmpty()) {
            makeRoom.run();
            List<Step> again = putOff.stream().map(PutOff::step).toList();
            for (List<Step> kind : KindOrder.INSTALL.groups(again, Applier::id)) {
                Parallel.map(kind, this::insist).forEach(tracker::add);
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

    private Subject insist(Step step) {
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

    private Subject write(Cluster cluster, Step step, boolean mend) {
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

    private Subject done(Step step, KubeObject object, Origin origin) {
        context.events().emit(new Verdict(id(step), Result.APPLIED, "", Duration.ZERO));
        return new Subject(
                step.change().resource(), object, origin, step.change().policy());
    }

    private DeployException refused(Step step, ApiException error) {
        String cause = new Refusal(step.change(), error).describe();
        context.events().emit(new Verdict(id(step), Result.FAILED, cause, Duration.ZERO));
        return new DeployException(id(step) + ": " + cause, error);
    }

    private static ObjectId id(Step step) {
        return step.change().id();
    }
}
