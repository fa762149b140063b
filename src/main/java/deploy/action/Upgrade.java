package deploy.action;

import deploy.action.RevisionPlanner.Draft;
import deploy.helm.Renderer;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.report.Event.Planned;
import deploy.report.PlanReport;
import deploy.util.DeployException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Install and upgrade, and their two ways of only looking. {@link ReleaseRun} has the steps. */
public final class Upgrade {
    public enum Entry {
        INSTALL,
        UPGRADE,
        UPGRADE_OR_INSTALL
    }

    public record Options(
            Entry entry,
            boolean replace,
            boolean createNamespace,
            boolean skipCrds,
            boolean upgradeCrds,
            boolean takeOwnership,
            boolean showDiff,
            boolean skipUnchanged,
            Map<String, String> labels) {}

    /** @param deployed whether the latest revision succeeded; if not, an upgrade is due whatever the plan says */
    public record Outlook(PlanReport plan, boolean deployed) {}

    /** Ends the run before its lock. */
    private static final class NothingToDo extends DeployException {
        final transient Release deployed;

        NothingToDo(Release deployed) {
            super("Nothing was changed: revision " + deployed.revision() + " already has this chart and these values.");
            this.deployed = deployed;
        }
    }

    private final ReleaseSession session;
    private final Options options;
    private final Renderer renderer;
    private final RevisionPlanner planner;
    private final ReleaseNamespace namespace;

    public Upgrade(ReleaseSession session, Options options, Renderer renderer) {
        this.session = session;
        this.options = options;
        this.renderer = renderer;
        this.planner = new RevisionPlanner(session, options, renderer);
        this.namespace =
                new ReleaseNamespace(session.context().cluster(), session.id().namespace(), options.createNamespace());
    }

    /** @param absent is told, before anything changes, whether the release does not exist yet */
    public RunResult run(Consumer<Boolean> absent) {
        session.context().discovery().prefetch(List.of("v1", "apps/v1"));
        try {
            return new ReleaseRun(session, new FailureHandler(session, new RollbackPlanner(session))).run(history -> {
                absent.accept(history.isAbsent());
                return prepare(history);
            });
        } catch (NothingToDo nothing) {
            if (session.options().waiting() == RunOptions.Waiting.NONE) {
                session.announce(nothing.deployed.revision());
            } else {
                new Wait(session).run();
            }
            return new RunResult.Deployed(nothing.deployed, nothing.getMessage());
        }
    }

    /** Renders and plans; then puts in what templates and records need: crds/ and the namespace. */
    private PlannedRevision prepare(History history) {
        Draft draft = planner.draft(history);
        showDiffIfAsked(draft);
        if (options.skipUnchanged() && draft.revision().isPresent()) {
            UnchangedRelease.find(preview(draft)).ifPresent(deployed -> {
                throw new NothingToDo(deployed);
            });
        }
        if (draft.hasFaults()) {
            preview(draft).check().throwIfErrors(session.events());
        }
        session.crdInstaller().apply(draft.crds());
        PlannedRevision next = (draft.crds().isEmpty() ? draft : planner.draft(history)).require();
        namespace.toCreateFor(next).ifPresent(namespace::create);
        return next;
    }

    /**
     * Writes nothing, and does not wait for a run that is under way.
     *
     * @param tests whether a changed test hook counts
     */
    public Outlook plan(boolean tests) {
        History history = session.store().history();
        Optional<Revision> unsettled =
                history.latest().filter(latest -> !history.isAbsent() && latest.status() != ReleaseStatus.DEPLOYED);
        unsettled.ifPresent(latest -> session.events()
                .warn("revision " + latest.number() + " is " + latest.status().word()
                        + (latest.status().isPending() ? ", so the plan may change" : "")));
        return new Outlook(preview(planner.draft(history)).report(tests), !history.isAbsent() && unsettled.isEmpty());
    }

    /** What Helm's dry run prints. On the server, the changes are checked as well. */
    public String dryRun(boolean onServer) {
        boolean byUpgrade = options.entry() != Entry.INSTALL;
        // As in Helm, the dry run of an install does not ask whether the name is free.
        History history = byUpgrade ? session.store().history() : new History(List.of());
        if (onServer || options.showDiff()) {
            Draft draft = planner.draft(history);
            showDiffIfAsked(draft);
            if (onServer) {
                preview(draft).check().throwIfErrors(session.events());
            }
        }
        return renderer.dryRun(planner.input(history), byUpgrade, onServer);
    }

    /** A chart that renders only once its CRDs are in has nothing to show before that. */
    private void showDiffIfAsked(Draft draft) {
        if (options.showDiff() && draft.revision().isPresent()) {
            session.events().emit(new Planned(preview(draft).report(false)));
        } else if (options.showDiff()) {
            session.events().warn("--diff has nothing to show: the chart does not render before its crds/ are in");
        }
    }

    private PlanPreview preview(Draft draft) {
        return new PlanPreview(session, draft.require(), draft.crds(), options.createNamespace());
    }
}
