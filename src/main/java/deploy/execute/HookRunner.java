package deploy.execute;

import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.DueHook;
import deploy.plan.Operation;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.LastGood;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.Hook;
import deploy.release.RunRecord;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs hooks as Helm does: one at a time, each Job and Pod to its end. */
record HookRunner(Executor executor, RunContext context, ReleaseObjects release, RunRecord record) {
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

    private HookObjects objects() {
        return new HookObjects(executor, context, release);
    }

    /**
     * Returns the objects that it made. A custom resource among them may go on to prepare what the release needs.
     *
     * @param earlier what the run has applied so far, which may still be preparing what a hook needs
     */
    List<TrackedResource> run(Operation.RunHooks operation, List<TrackedResource> earlier) {
        List<DueHook> hooks = operation.hooks();
        if (operation.phase() == Operation.RunHooks.Phase.TEST) {
            context.events()
                    .emit(new Event.Testing(hooks.stream()
                            .flatMap(due -> due.hook().objects().stream())
                            .map(object -> object.inNamespace(record.release().namespace())
                                    .id())
                            .toList()));
        }
        List<Made> made = new ArrayList<>();
        for (DueHook due : hooks) {
            Hook hook = due.hook();
            Instant started = context.now();
            try {
                for (KubeObject object : hook.objects()) {
                    List<TrackedResource> bystanders =
                            Stream.concat(earlier.stream(), tracked(made)).toList();
                    run(due, object, made, new Neighbours(bystanders, appliedAfter(due, hooks)));
                }
                record.amend(stored -> stored.withHookRun(hook, "Succeeded", started, context.now()));
                if (hook.runsPods() && due.event().endsWith("install")) {
                    // The retry of a run that is killed now must not repeat it.
                    record.confirm();
                }
            } catch (ReleaseLock.Lost lost) {
                throw lost;
            } catch (StopSignal.Cancelled cancelled) {
                made.stream()
                        .filter(each -> each.hook().equals(hook) && hook.runsPods())
                        .forEach(each -> objects().leftRunning(each.object().id()));
                throw cancelled;
            } catch (DeployException e) {
                record.amend(stored -> stored.withHookRun(hook, "Failed", started, context.now()));
                boolean ended = e instanceof NotReadyException notReady
                        && !notReady.verdict().timedOut();
                made.stream()
                        .filter(each -> each.hook().equals(hook))
                        .forEach(each -> objects().afterFailure(each.object(), hook.isDeleted("hook-failed"), ended));
                cleanUp(made.stream().filter(each -> !each.hook().equals(hook)).toList());
                throw new DeployException(
                        (due.event().endsWith("install") ? "failed " + due.event() : due.event() + " hooks failed")
                                + ": " + e.getMessage(),
                        e);
            }
        }
        cleanUp(made);
        if (hooks.get(0).event().equals("pre-delete")) {
            // A second try of the uninstall skips these hooks, since what they need may be gone by then.
            record.confirm();
        }
        return tracked(made).toList();
    }

    private static Stream<TrackedResource> tracked(List<Made> made) {
        return made.stream().map(Made::tracked);
    }

    private List<KubeObject> appliedAfter(DueHook due, List<DueHook> hooks) {
        if (!due.hook().runsPods()) {
            return List.of();
        }
        boolean beforeManifest = due.event().startsWith("pre-") && !due.event().equals("pre-delete");
        return Stream.concat(
                        hooks.stream().skip(hooks.indexOf(due) + 1L).flatMap(later -> later.hook().objects().stream()),
                        beforeManifest ? release.after().objects().stream() : Stream.empty())
                .toList();
    }

    private void run(DueHook due, KubeObject declared, List<Made> made, Neighbours neighbours) {
        ObjectChange found = objects().read(declared, record.release().namespace());
        // Pods may use a hook's ConfigMap or Secret, so a signal does not come between its deletion and its creation.
        HookObjects writer =
                due.hook().runsPods() ? objects() : new HookObjects(executor, context.ignoringSignals(), release);
        Optional<ObjectChange> cleared = writer.makeWay(due, found);
        if (cleared.isEmpty()) {
            found.live().ifPresent(live -> made.add(new Made(due.hook(), found, live)));
            return;
        }
        ObjectChange change = cleared.get();
        context.events()
                .step((due.mode() == DueHook.Mode.RESTORE ? "Restoring the hook " : "Running " + due.event() + " hook ")
                        + change.id());
        context.events().emit(new Event.RunningHook(change.id()));
        boolean runsPods = change.id().is("Job") || change.id().is("Pod");
        LastGood lastGood = release.past().lastGoodObjects().isEmpty() ? LastGood.NONE : LastGood.DIFFERENT;
        try (Tracker tracker = new Tracker(context, executor.tracking(), List.of(change.desired()), id -> lastGood)) {
            if (runsPods) {
                tracker.expect(change.resource(), change.id());
                record.amend(stored -> stored.withHookStarted(due.hook(), context.now()));
                record.confirm();
                tracker.awaitCacheSync();
            }
            KubeObject object = writer.write(due, change);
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
    private void cleanUp(List<Made> made) {
        for (int i = made.size() - 1; i >= 0; i--) {
            if (made.get(i).hook().isDeleted("hook-succeeded")) {
                objects().cleanUp(made.get(i).object(), true);
            }
        }
    }
}
