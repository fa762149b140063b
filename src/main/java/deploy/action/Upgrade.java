package deploy.action;

import deploy.action.RevisionPlanner.Draft;
import deploy.execute.Executor;
import deploy.helm.RenderInput;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.NamespacePlanner;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.release.History;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.saved.BaseRevision;
import deploy.saved.ClusterIdentity;
import deploy.saved.ReviewedObjects;
import deploy.saved.SavedPlan;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs an install or an upgrade, or its plan or dry run. {@link ReleaseRun} has the steps. */
public record Upgrade(
        RunContext context,
        RunOptions runOptions,
        Options options,
        ReleaseStore store,
        RevisionPlanner planner,
        PlanReporter reporter,
        Executor executor,
        ReleaseRun releaseRun,
        Wait waitAction) {
    public enum Entry {
        INSTALL,
        UPGRADE,
        UPGRADE_OR_INSTALL
    }

    public record Options(
            Entry entry,
            boolean replace,
            boolean createNamespace,
            NamespacePlanner.Metadata namespaceMetadata,
            boolean skipCrds,
            boolean upgradeCrds,
            boolean takeOwnership,
            boolean showDiff,
            boolean skipUnchanged,
            Map<String, String> labels) {}

    /** @param deployed whether the latest revision succeeded; if not, an upgrade is due whatever the plan says */
    public record PlanResult(PlanReport plan, boolean deployed, PlannedRevision revision) {
        public SavedPlan saved(ClusterIdentity cluster, SavedPlan.Settings settings) {
            return new SavedPlan(
                    revision.release(),
                    revision.target().state().crds(),
                    revision.recoveryState().lookups(),
                    cluster,
                    BaseRevision.of(revision.history()),
                    ReviewedObjects.of(revision.plan()),
                    settings);
        }
    }

    /** @param absent is told, before anything changes, whether the release does not exist yet */
    public RunResult run(Consumer<Boolean> absent) {
        ReleaseSource source = planner.source();
        source.requireUsable();
        if (options.entry() == Entry.INSTALL) {
            // An install nearly always finds no history, so Helm need not wait until that has been read.
            source.startEarly(RenderInput.first(store.id().name()));
        }
        try {
            RunResult result = releaseRun.run(history -> {
                if (releaseRun.records().waiter().hasWaited()) {
                    // The other run may have changed what the templates look up.
                    source.discardEarly();
                }
                absent.accept(history.isAbsent());
                return prepare(history);
            });
            checkUnmask();
            return result;
        } catch (NothingToDo nothing) {
            if (runOptions.planning().waits()) {
                waitAction.run();
            } else {
                context.events().emit(nothing.started());
            }
            return nothing.result();
        } finally {
            source.discardEarly();
        }
    }

    private void checkUnmask() {
        runOptions.policy().checkUnmask(context.events().redactor().unmasked(), context.events()::warn);
    }

    /** Renders and plans. Then it puts in what the templates and the records need: crds/ and the Namespace. */
    private PlannedRevision prepare(History history) {
        Draft draft = planner.draft(history);
        showDiffIfAsked(draft);
        if (options.skipUnchanged() && draft.revision().isPresent()) {
            UnchangedRelease.find(withPrerequisites(draft), reporter).ifPresent(deployed -> {
                throw new NothingToDo(
                        deployed,
                        "Nothing was changed: revision " + deployed.revision()
                                + " already has this chart and these values.");
            });
        }
        if (draft.hasFaults()) {
            reporter.throwIfRefused(withPrerequisites(draft));
        }
        List<ObjectId> crds = Lists.map(draft.crds(), write -> write.change().id());
        if (!crds.isEmpty()) {
            // No undo takes a CRD back, so a running release's changes are checked first.
            if (draft.revision().isPresent() && history.lastGood().isPresent()) {
                reporter.throwIfFaulty(withPrerequisites(draft));
            }
            executor.run(new Operation.InstallCrds(draft.crds()));
            draft = planner.draft(history);
        }
        PlannedRevision next = draft.require().after(crds);
        if (options.createNamespace()) {
            missingNamespace(next)
                    .ifPresent(create ->
                            executor.run(next.plan().with(List.of(create))).orThrow());
        }
        return next;
    }

    /**
     * Writes nothing, and does not wait for a run that is under way.
     *
     * @param tests whether a changed test hook counts
     */
    public PlanResult plan(boolean tests) {
        context.discovery().prefetchCommon();
        History history = store.history();
        Optional<Revision> unsettled =
                history.latest().filter(latest -> !history.isAbsent() && latest.status() != ReleaseStatus.DEPLOYED);
        unsettled.ifPresent(latest -> {
            context.events()
                    .warn("revision " + latest.number() + " is marked "
                            + latest.status().word() + (latest.status().isPending() ? ", so the plan may change" : ""));
            latest.replacements()
                    .forEach(each -> context.events()
                            .warn("the next run first finishes the replacement of "
                                    + each.successor().id()));
        });
        PlannedRevision next = withPrerequisites(planner.draft(history));
        PlanReport report = reporter.report(next, tests);
        checkUnmask();
        return new PlanResult(report, !history.isAbsent() && unsettled.isEmpty(), next);
    }

    /** Returns what Helm's dry run prints. On the server, the plan is checked as well. */
    public String dryRun(boolean onServer) {
        planner.source().requireUsable();
        boolean byUpgrade = options.entry() != Entry.INSTALL;
        // As in Helm, the dry run of an install does not ask whether the name is free.
        History history = byUpgrade ? store.history() : new History(List.of());
        if (onServer || options.showDiff()) {
            Draft draft = planner.draft(history);
            showDiffIfAsked(draft);
            if (onServer) {
                reporter.throwIfRefused(withPrerequisites(draft));
            }
        }
        return planner.helmsDryRun(history, byUpgrade, onServer);
    }

    /** A chart that renders only once its CRDs are in has nothing to show before that. */
    private void showDiffIfAsked(Draft draft) {
        if (options.showDiff() && draft.revision().isPresent()) {
            context.events()
                    .emit(new Event.Planned(
                            reporter.report(withPrerequisites(draft), false, planner.source()::requireAllowed)));
        } else if (options.showDiff()) {
            context.events().warn("--diff has nothing to show: the chart does not render before its crds/ are in");
        }
    }

    /** Without --create-namespace, a missing Namespace is the one fault, and the rest is planned as if it were coming. */
    private PlannedRevision withPrerequisites(Draft draft) {
        PlannedRevision next = draft.require();
        Optional<Operation.CreateNamespace> namespace = missingNamespace(next);
        Plan plan = next.plan()
                .between(
                        Lists.concat(namespace.stream().toList(), List.of(new Operation.InstallCrds(draft.crds()))),
                        List.of());
        if (namespace.isPresent() && !options.createNamespace()) {
            plan = plan.withFaults(
                    Map.of(namespace.get().change().id(), "it does not exist; --create-namespace creates it"));
        }
        return next.with(plan);
    }

    private Optional<Operation.CreateNamespace> missingNamespace(PlannedRevision next) {
        return next.history().revisions().isEmpty()
                ? new NamespacePlanner(context, store.id().namespace(), options.namespaceMetadata())
                        .ifMissing(next.plan())
                : Optional.empty();
    }
}
