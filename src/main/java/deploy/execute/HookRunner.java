package deploy.execute;

import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.AppliedObjects;
import deploy.plan.DueHook;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.Hook;
import deploy.release.HookRecord;
import deploy.release.lock.ReleaseLock;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs hooks as Helm does: one at a time, each Job and Pod to its end. */
public final class HookRunner {
    /**
     * The release around the hooks.
     *
     * @param removal tells the gate what the release has and uses
     * @param changed whether the chart or the values differ from those of the run before
     */
    public record Scope(HookRecord record, Removal removal, AppliedObjects applied, boolean changed) {}

    private record Made(Hook hook, PruneCandidate object, TrackedResource tracked) {
        Made(Hook hook, ObjectChange change, KubeObject live) {
            this(
                    hook,
                    new PruneCandidate(change.resource(), live, change.desired()),
                    new TrackedResource(change.resource(), live, Origin.HOOK, change.policy()));
        }
    }

    /** What the run applies before and after one hook. */
    private record Neighbours(List<TrackedResource> earlier, List<KubeObject> later) {}

    private final RunContext context;
    private final Tracker.Options tracking;
    private final HookObjects objects;

    public HookRunner(RunContext context, Tracker.Options tracking, HookObjects objects) {
        this.context = context;
        this.tracking = tracking;
        this.objects = objects;
    }

    public void run(List<DueHook> hooks, Scope scope) {
        run(hooks, scope, List.of());
    }

    /**
     * Returns the objects that it made. A custom resource among them may go on to prepare what the release needs.
     *
     * @param earlier what the run has applied so far, which may still be preparing what a hook needs
     */
    public List<TrackedResource> run(List<DueHook> hooks, Scope scope, List<TrackedResource> earlier) {
        HookRecord record = scope.record();
        List<Made> made = new ArrayList<>();
        for (DueHook due : hooks) {
            Hook hook = due.hook();
            Instant started = context.now();
            try {
                for (KubeObject object : hook.objects()) {
                    List<TrackedResource> bystanders =
                            Stream.concat(earlier.stream(), tracked(made)).toList();
                    run(due, object, scope, made, new Neighbours(bystanders, appliedAfter(due, hooks, scope)));
                }
                record.amend(release -> release.withHookRun(hook, "Succeeded", started, context.now()));
                if (hook.runsPods() && due.event().endsWith("install")) {
                    // The retry of a run that is killed now must not repeat it.
                    record.confirm();
                }
            } catch (ReleaseLock.Lost lost) {
                throw lost;
            } catch (StopSignal.Cancelled cancelled) {
                made.stream()
                        .filter(each -> each.hook().equals(hook) && hook.runsPods())
                        .forEach(each -> objects.leftRunning(each.object().id()));
                throw cancelled;
            } catch (DeployException e) {
                record.amend(release -> release.withHookRun(hook, "Failed", started, context.now()));
                boolean ended = e instanceof NotReadyException notReady
                        && !notReady.verdict().timedOut();
                made.stream()
                        .filter(each -> each.hook().equals(hook))
                        .forEach(each -> objects.afterFailure(
                                each.object(), scope.removal(), hook.isDeleted("hook-failed"), ended));
                cleanUp(made.stream().filter(each -> !each.hook().equals(hook)).toList(), scope);
                throw new DeployException(
                        (due.event().endsWith("install") ? "failed " + due.event() : due.event() + " hooks failed")
                                + ": " + e.getMessage(),
                        e);
            }
        }
        cleanUp(made, scope);
        return tracked(made).toList();
    }

    private static Stream<TrackedResource> tracked(List<Made> made) {
        return made.stream().map(Made::tracked);
    }

    private static List<KubeObject> appliedAfter(DueHook due, List<DueHook> hooks, Scope scope) {
        if (!due.hook().runsPods()) {
            return List.of();
        }
        boolean beforeManifest = due.event().startsWith("pre-") && !due.event().equals("pre-delete");
        return Stream.concat(
                        hooks.stream().skip(hooks.indexOf(due) + 1L).flatMap(later -> later.hook().objects().stream()),
                        beforeManifest ? scope.removal().staying().stream() : Stream.empty())
                .toList();
    }

    private void run(DueHook due, KubeObject declared, Scope scope, List<Made> made, Neighbours neighbours) {
        ObjectChange found = objects.read(
                declared, scope.record().release().namespace(), scope.removal().policy());
        Optional<ObjectChange> cleared = objects.makeWay(due, found, scope);
        if (cleared.isEmpty()) {
            found.live().ifPresent(live -> made.add(new Made(due.hook(), found, live)));
            return;
        }
        ObjectChange change = cleared.get();
        context.events()
                .step((due.mode() == DueHook.Mode.RESTORE ? "Restoring the hook " : "Running " + due.event() + " hook ")
                        + change.id());
        boolean runsPods = change.id().is("Job") || change.id().is("Pod");
        try (Tracker tracker = new Tracker(context, tracking, List.of(change.desired()))) {
            if (runsPods) {
                tracker.expect(change.resource(), change.id());
                scope.record().amend(release -> release.withHookStarted(due.hook(), context.now()));
                scope.record().confirm();
                tracker.awaitCacheSync();
            }
            KubeObject object = objects.write(due, change);
            Made written = new Made(due.hook(), change, object);
            made.add(written);
            if (runsPods
                    || object.is("CustomResourceDefinition")
                    || change.policy().rule().isPresent()) {
                tracker.addBystanders(neighbours.earlier());
                tracker.appliesLater(neighbours.later());
                tracker.add(written.tracked());
                new ReadinessWaiter(tracker, blocked -> {})
                        .awaitAll(tracked -> !tracked.policy().skip());
            }
        }
    }

    /** In reverse order, and only once all of the event's hooks have ended, since a later one may use an earlier one. */
    private void cleanUp(List<Made> made, Scope scope) {
        for (int i = made.size() - 1; i >= 0; i--) {
            if (made.get(i).hook().isDeleted("hook-succeeded")) {
                objects.cleanUp(made.get(i).object(), scope.removal(), true);
            }
        }
    }
}
