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

    /** Whether anything but the record may have changed. */
    boolean hasBegun() {
        return begun;
    }

    /** Stops before the first change if any is refused. */
    Release run(String description) {
        return run(description, true);
    }

    /** For undoing a failure: what can be restored is, and only then is a refusal reported. */
    Release runAsFarAsPossible(String description) {
        return run(description, false);
    }

    private Release run(String description, boolean allOrNothing) {
        workspace.announce(candidate.release().revision());
        Plan plan = runHooks(candidate.operation().preHooks()) ? replan() : candidate.plan();
        try (Tracker tracker = new Tracker(context, settings.tracking(), plan.desired())) {
            if (settings.waiting() != Waiting.NONE) {
                plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
            }
            Checked checked = new Checker(context, writer).check(plan, List.of());
            if (allOrNothing) {
                checked.requireSound(context.events());
            }
            tracker.awaitFirstLook();
            apply(checked, plan, tracker);
            if (settings.waiting() == Waiting.ASKED_FOR) {
                tracker.awaitAll(settings::awaits);
                runHooks(candidate.operation().postHooks());
            } else {
                // Some charts cannot become ready before their post hooks have run.
                if (runHooks(candidate.operation().postHooks())) {
                    tracker.excuseCrashesSoFar();
                }
                if (settings.waiting() == Waiting.BY_DEFAULT) {
                    tracker.awaitAll(settings::awaits);
                }
            }
            checked.requireSound(context.events());
        }
        return record(description, finishPruning(plan));
    }

    private void apply(Checked checked, Plan plan, Tracker tracker) {
        List<Step> steps = checked.steps().stream()
                .filter(step -> !(step instanceof Step.Refused))
                .toList();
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
                .pruningOnly(stale -> doomed.contains(stale.live().uid()));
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
        return candidate.operation().doing + " " + workspace.id().name() + " as revision "
                + candidate.release().revision() + ": " + Words.count(steps.size() - unchanged, "object")
                + " to apply, " + unchanged + " unchanged";
    }
}
