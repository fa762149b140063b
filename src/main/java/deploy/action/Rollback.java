package deploy.action;

import deploy.action.Provenance.Sparing;
import deploy.apply.Checker;
import deploy.apply.Ordering;
import deploy.apply.Plan;
import deploy.apply.Planner.Mode;
import deploy.apply.Planner.Target;
import deploy.apply.Writer;
import deploy.common.DeployException;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.release.History;
import deploy.release.Lock;
import deploy.release.Notes;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import java.util.List;
import java.util.Optional;

/** Makes a new revision with the content of an earlier one. */
public final class Rollback {
    private final Workspace workspace;
    private final Context context;
    private final Settings settings;

    public Rollback(Workspace workspace, Settings settings) {
        this.workspace = workspace;
        this.context = workspace.context();
        this.settings = settings;
    }

    /** @param number 0 for the newest good revision below the latest */
    public Release run(int number) {
        while (true) {
            History history = workspace.turn().await();
            Revision target = choose(history, number);
            Candidate candidate = candidate(history, target, copyOf(target, history), false);
            if (!candidate.plan().faults().isEmpty()) {
                check(candidate);
            }
            Optional<Lock> lock = workspace.lock(history, candidate.release(), candidate.labels(), candidate.notes());
            if (lock.isPresent()) {
                String description = settings.descriptionOr(describe(target));
                return Transition.carryOut(workspace, settings, candidate, lock.get(), description, () -> false);
            }
        }
    }

    public void dryRun(int number, boolean onServer) {
        History history = workspace.records().history();
        Revision target = choose(history, number);
        if (onServer) {
            check(candidate(history, target, copyOf(target, history), false));
        }
    }

    private void check(Candidate candidate) {
        new Checker(context, new Writer(context, settings.force()))
                .check(candidate.plan(), List.of())
                .requireSound(context.events());
    }

    private Revision choose(History history, int number) {
        int latest = history.latest().orElseThrow(workspace::notFound).number();
        if (number == 0) {
            // After a failure, the way back is the revision that still counts as deployed.
            return history.lastGood()
                    .filter(good -> good.number() < latest)
                    .or(() -> history.last(revision ->
                            revision.number() < latest && revision.status().isGood()))
                    .orElseThrow(
                            () -> new DeployException(
                                    latest == 1
                                            ? "release has no 0 version"
                                            : "release has no earlier revision that succeeded; name one to roll back to it anyway"));
        }
        Revision target =
                history.find(number).orElseThrow(() -> new DeployException("release has no " + number + " version"));
        if (target.status() == ReleaseStatus.FAILED) {
            context.events().warn("revision " + number + " failed when it was deployed");
        }
        return target;
    }

    Release copyOf(Revision target, History history) {
        return target.release()
                .asRevision(history.nextNumber(), target.release().info("first_deployed"), context.now())
                .with(ReleaseStatus.PENDING_ROLLBACK, describe(target));
    }

    static String describe(Revision target) {
        return "Rollback to " + target.number();
    }

    /** @param automatic whether it undoes a failure of this very run */
    Candidate candidate(History history, Revision source, Release release, boolean automatic) {
        Policy policy = source.notes()
                .ordering()
                .map(stored -> settings.policy()
                        .file()
                        .withOrderingOf(PolicyFile.parse(stored, "the order stored with revision " + source.number())))
                .map(settings.policy()::with)
                .orElse(settings.policy());
        List<KubeObject> objects = Manifest.objects(release.manifest());
        List<KubeObject> hooks = release.hookObjects();
        context.events().conceal(objects);
        context.events().conceal(hooks);
        Target target = new Target(objects, hooks, Mode.STORED, policy);
        Plan plan = workspace.planner().plan(target, history);
        Provenance provenance = new Provenance(workspace, history);
        Sparing sparing = automatic ? provenance.spareInUndo(plan) : provenance.spareInRollback(plan);
        boolean undoable = !automatic && settings.onFailure() != Settings.OnFailure.LEAVE;
        Notes notes = new Notes(
                undoable, provenance.found(plan), List.of(), policy.file().ordering());
        Ordering ordering = Ordering.ofStored(plan.changes(), context.events()::warn);
        return new Candidate(
                Operation.ROLLBACK,
                history,
                release,
                source.userLabels(),
                notes,
                target,
                sparing.plan(),
                ordering,
                sparing.leftovers());
    }
}
