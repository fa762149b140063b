package deploy.action;

import deploy.action.Settings.Waiting;
import deploy.apply.Applier;
import deploy.apply.Checker;
import deploy.apply.Checker.Checked;
import deploy.apply.Hooks;
import deploy.apply.Plan;
import deploy.apply.PodRestarter;
import deploy.apply.PruneTiming;
import deploy.apply.Pruner;
import deploy.apply.Stale;
import deploy.apply.Step;
import deploy.apply.Writer;
import deploy.common.DeployException;
import deploy.common.Words;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.release.Lock;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.track.Tracker;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes the cluster to a revision whose lock is held. Install, upgrade and rollback all go this way. */
final class Transition {
    private final Workspace workspace;
    private final Context context;
    private final Settings settings;
    private final Candidate candidate;
    private final Lock lock;
    private final Hooks hooks;
    private final Writer writer;
    private final Pruner pruner;
    private boolean begun;

    Transition(Workspace workspace, Settings settings, Candidate candidate, Lock lock) {
        this.workspace = workspace;
        this.context = workspace.context();
        this.settings = settings;
        this.candidate = candidate;
        this.lock = lock;
        this.hooks = new Hooks(context, settings.tracking(), candidate.target().policy());
        this.writer = new Writer(context, settings.force());
        this.pruner = new Pruner(context, workspace.id());
    }

    /** Runs it, deals with a failure as the settings ask, and lets go of the lock. */
    static Release carryOut(
            Workspace workspace,
            Settings settings,
            Candidate candidate,
            Lock lock,
            String description,
            BooleanSupplier helm3) {
        try (lock) {
            Transition transition = new Transition(workspace, settings, candidate, lock);
            try {
                return transition.run(description);
            } catch (DeployException cause) {
                throw new Undo(workspace, settings, candidate, lock, helm3).after(cause, transition.hasBegun());
            }
        }
    }

    /** Whether anything but the record may have changed. */
    boolean hasBegun() {
        return begun;
    }

    /** Applies nothing if any change is refused. */
    Release run(String description) {
        Plan plan = runPreHooks();
        try (Tracker tracker = watch(plan)) {
            Checked checked = check(plan);
            checked.requireSound(context.events());
            apply(checked.steps(), plan, tracker);
            trackAndRunPostHooks(tracker);
        }
        return record(description, finishPruning(plan));
    }

    /** For undoing a failure: all that can be restored is, and only then is a refusal reported. */
    Release restore(String description) {
        Plan plan = runPreHooks();
        try (Tracker tracker = watch(plan)) {
            Checked checked = check(plan);
            apply(checked.steps(), plan, tracker);
            trackAndRunPostHooks(tracker);
            checked.requireSound(context.events());
        }
        return record(description, finishPruning(plan));
    }

    /** Returns the plan that holds after them. */
    private Plan runPreHooks() {
        workspace.announce(candidate.release().revision());
        return runHooks(candidate.operation().preHooks()) ? replan() : candidate.plan();
    }

    /** The watches start now, so that they are current by the end of the check. */
    private Tracker watch(Plan plan) {
        Tracker tracker = new Tracker(context, settings.tracking(), plan.desired());
        if (settings.waiting() != Waiting.NONE) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
        }
        return tracker;
    }

    private Checked check(Plan plan) {
        return new Checker(context, writer).check(plan, List.of());
    }

    private void apply(List<Step> steps, Plan plan, Tracker tracker) {
        tracker.awaitFirstLook();
        context.events().step(summary(steps));
        context.stop().check();
        begun = true;
        prune(plan, PruneTiming.BEFORE_APPLY);
        new Applier(context, writer, tracker, candidate.ordering(), settings::awaits)
                .apply(steps, () -> prune(plan, PruneTiming.BEFORE_WAIT));
        prune(plan, PruneTiming.BEFORE_WAIT);
        if (settings.recreatePods()) {
            new PodRestarter(context).restart(plan.changes());
        }
    }

    /** Unless waiting was asked for, the hooks come first, as in Helm: some charts cannot become ready before them. */
    private void trackAndRunPostHooks(Tracker tracker) {
        if (settings.waiting() == Waiting.ASKED_FOR) {
            tracker.awaitAll(settings::awaits);
        }
        boolean hooksRan = runHooks(candidate.operation().postHooks());
        if (settings.waiting() == Waiting.BY_DEFAULT) {
            if (hooksRan) {
                tracker.excuseCrashesSoFar();
            }
            tracker.awaitAll(settings::awaits);
        }
    }

    /** Returns whether there were any. */
    private boolean runHooks(String event) {
        if (!settings.hooks() || hooks.due(candidate.release(), event).isEmpty()) {
            return false;
        }
        begun = true;
        hooks.run(event, lock, madeByAnEarlierTry());
        return true;
    }

    /** When an install is tried again, its pods may already have stored data under a password that a hook generated. */
    private Predicate<KubeObject> madeByAnEarlierTry() {
        boolean resumed = candidate.operation() == Operation.INSTALL
                && !candidate.history().unfinished().isEmpty()
                && candidate.plan().changes().stream()
                        .anyMatch(change -> change.live().isPresent());
        return hook -> resumed
                && (hook.is("Secret") || hook.is("PersistentVolumeClaim"))
                && !hook.annotation("helm.sh/hook").contains("upgrade");
    }

    /** Hooks may have changed anything. What they created under a name of the chart's is the chart's to take. */
    private Plan replan() {
        Set<String> doomed = candidate.plan().stale().stream()
                .map(stale -> stale.live().uid())
                .collect(Collectors.toSet());
        return workspace
                .planner()
                .plan(candidate.target().afterHooks(), candidate.history())
                .pruningOnly(stale -> doomed.contains(stale.live().uid()))
                .withFaults(candidate.plan().faults());
    }

    private void prune(Plan plan, PruneTiming timing) {
        pruner.delete(
                plan.stale().stream()
                        .filter(stale -> PruneTiming.of(stale, plan.changes()) == timing)
                        .toList(),
                Cascade.BACKGROUND);
    }

    /** The release is good by now, so what cannot be deleted is left to the next run. Returns that. */
    private List<KubeObject> finishPruning(Plan plan) {
        context.stop().check();
        List<KubeObject> leftovers = new ArrayList<>(candidate.leftovers());
        try {
            pruner.delete(plan.stale(), Cascade.BACKGROUND);
        } catch (Lock.Lost lost) {
            throw lost;
        } catch (DeployException e) {
            context.events().warn(e.getMessage() + "; the next run prunes what is left");
            pruner.remaining(plan.stale()).stream().map(Stale::live).forEach(leftovers::add);
        }
        return leftovers;
    }

    private Release record(String description, List<KubeObject> leftovers) {
        Revision deployed = lock.finish(
                lock.release().with(ReleaseStatus.DEPLOYED, description),
                candidate.notes().settled(leftovers));
        workspace.housekeeping().tidy(candidate.history().with(deployed));
        return deployed.release();
    }

    private String summary(List<Step> steps) {
        long unchanged = steps.stream().filter(Step.Unchanged.class::isInstance).count();
        long refused = steps.stream().filter(Step.Refused.class::isInstance).count();
        return candidate.operation().doing + " " + workspace.id().name() + " as revision "
                + candidate.release().revision() + ": " + Words.count(steps.size() - unchanged - refused, "object")
                + " to apply, " + unchanged + " unchanged";
    }
}
