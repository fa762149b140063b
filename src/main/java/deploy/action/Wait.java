package deploy.action;

import deploy.apply.Change;
import deploy.apply.Plan;
import deploy.apply.Planner.Mode;
import deploy.apply.Planner.Target;
import deploy.common.DeployException;
import deploy.common.Json;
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
import java.util.function.Predicate;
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
        Plan plan = read(latest);
        refuse(plan, change -> change.live().isEmpty() && !mayBeGone(change), "not in the cluster");
        if (latest.status() != ReleaseStatus.DEPLOYED) {
            String status =
                    "revision " + latest.number() + " is " + latest.status().word();
            workspace.events().warn(status + "; judging its objects as they are now");
            // It may have stopped before its apply, and the health of the revision before says nothing about it.
            refuse(plan, Wait::runsOtherImages, "not updated to revision " + latest.number());
        }
        track(plan);
        return latest.number();
    }

    private Plan read(Revision latest) {
        List<KubeObject> objects = Manifest.objects(latest.release().manifest());
        List<KubeObject> hooks = latest.release().hookObjects();
        workspace.events().conceal(hooks);
        Plan plan = workspace
                .planner()
                .plan(new Target(objects, List.of(), Mode.STORED, settings.policy()), new History(List.of(latest)));
        settings.policy()
                .check(Stream.concat(plan.desired().stream(), hooks.stream()).toList(), workspace.events()::warn);
        plan.requireSound(workspace.events());
        return plan;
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

    private void refuse(Plan plan, Predicate<Change> faulty, String cause) {
        List<ObjectId> ids = plan.changes().stream()
                .filter(change -> !change.policy().skip() && faulty.test(change))
                .map(Change::id)
                .toList();
        ids.forEach(id -> workspace.events().emit(new Verdict(id, Result.FAILED, cause, Duration.ZERO)));
        if (!ids.isEmpty()) {
            throw new DeployException(cause + ": " + Words.some(ids));
        }
    }

    private static boolean runsOtherImages(Change change) {
        return change.live()
                .filter(live -> !images(live).containsAll(images(change.desired())))
                .isPresent();
    }

    private static List<String> images(KubeObject object) {
        return Json.items(object.podSpec(), "/containers").stream()
                .map(container -> Json.text(container, "/image"))
                .toList();
    }

    /** A Job with a TTL is meant to go. */
    private boolean mayBeGone(Change change) {
        boolean expires = change.desired().at("/spec").has("ttlSecondsAfterFinished");
        return change.id().is("Job") && (expires || !settings.waitForJobs());
    }
}
