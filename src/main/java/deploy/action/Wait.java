package deploy.action;

import deploy.apply.Change;
import deploy.apply.Plan;
import deploy.apply.Planner.Mode;
import deploy.apply.Planner.Target;
import deploy.common.DeployException;
import deploy.common.Words;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.manifest.ObjectId;
import deploy.release.History;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.report.Event.Result;
import deploy.report.Event.Verdict;
import deploy.track.Tracker;
import deploy.track.kinds.Subject;
import deploy.track.kinds.Subject.Origin;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The verdict on a release that is already applied. It changes nothing. */
public final class Wait {
    private final Workspace workspace;
    private final Settings settings;

    public Wait(Workspace workspace, Settings settings) {
        this.workspace = workspace;
        this.settings = settings;
    }

    /** Returns the revision that was judged. */
    public int run() {
        History history = workspace.records().history();
        Revision latest = history.latest()
                .filter(revision -> !revision.status().isRemoved())
                .orElseThrow(workspace::notFound);
        workspace.announce(latest.number());
        if (latest.status() != ReleaseStatus.DEPLOYED) {
            workspace
                    .events()
                    .warn("revision " + latest.number() + " is "
                            + latest.status().word() + "; judging its objects as they are now");
        }
        List<KubeObject> objects = Manifest.objects(latest.release().manifest());
        List<KubeObject> hooks = latest.release().hooks().stream()
                .flatMap(hook -> hook.objects().stream())
                .toList();
        workspace.events().conceal(hooks);
        Plan plan = workspace
                .planner()
                .plan(new Target(objects, List.of(), Mode.STORED, settings.policy()), new History(List.of(latest)));
        settings.policy()
                .check(Stream.concat(plan.desired().stream(), hooks.stream()).toList(), workspace.events()::warn);
        plan.requireSound(workspace.events());
        requirePresent(plan);
        track(plan);
        return latest.number();
    }

    private void track(Plan plan) {
        try (Tracker tracker = new Tracker(workspace.context(), settings.tracking(), plan.desired())) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
            tracker.awaitFirstLook();
            plan.changes()
                    .forEach(change -> change.live()
                            .ifPresent(live ->
                                    tracker.add(new Subject(change.resource(), live, Origin.FOUND, change.policy()))));
            tracker.awaitAll(settings::awaits);
        }
    }

    private void requirePresent(Plan plan) {
        List<ObjectId> missing = plan.changes().stream()
                .filter(change -> change.live().isEmpty() && !mayBeGone(change))
                .map(Change::id)
                .toList();
        missing.forEach(
                id -> workspace.events().emit(new Verdict(id, Result.FAILED, "is not in the cluster", Duration.ZERO)));
        if (!missing.isEmpty()) {
            throw new DeployException("not in the cluster: " + Words.some(missing));
        }
    }

    /** A Job with a TTL is meant to go. */
    private boolean mayBeGone(Change change) {
        boolean expires = change.desired().at("/spec").has("ttlSecondsAfterFinished");
        return change.policy().skip() || (change.id().is("Job") && (expires || !settings.waitForJobs()));
    }
}
