package deploy.action;

import deploy.argo.RolloutStates;
import deploy.helm.RenderException;
import deploy.helm.RenderInput;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.CrdPlanner;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.DueHooks;
import deploy.plan.Operation;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.ReadAhead;
import deploy.plan.RevisionTarget;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.SizeLimit;
import deploy.report.Event;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** From a history and a chart to the next revision and its plan, without writing anything. */
public record RevisionPlanner(
        RunContext context,
        ReleaseId id,
        RunOptions run,
        Upgrade.Options options,
        ReleaseSource source,
        Planner planner,
        Records records) {
    /**
     * @param failure why there is no revision
     * @param crds what is to be done with crds/ first
     */
    record Draft(Optional<PlannedRevision> revision, Optional<RenderException> failure, List<Write> crds) {
        PlannedRevision require() {
            return revision.orElseThrow(failure::orElseThrow);
        }

        boolean hasFaults() {
            return revision.filter(planned -> !planned.plan().faults().isEmpty())
                    .isPresent();
        }
    }

    private RenderInputs inputs() {
        return new RenderInputs(id, options, source.reusesValues());
    }

    String helmsDryRun(History history, boolean byUpgrade, boolean onServer) {
        return source.helmsDryRun(inputs().after(history), byUpgrade, onServer);
    }

    /** If the templates fail while CRDs of the chart are missing, the failure is held back: they may need those. */
    Draft draft(History history) {
        source.requireCurrent(history);
        RenderInput input = inputs().after(history);
        Supplier<List<KubeObject>> crds = source.crds(input, inputs().retry(history));
        ReadAhead readAhead = source.runsPostRenderer()
                ? ReadAhead.NONE
                : planner.changePlanner().readAhead(history, run.policy());
        Release rendered;
        try {
            rendered = source.release(input, inputs().retry(history));
        } catch (RenderException failure) {
            return withoutRevision(history, crds, failure);
        }
        List<KubeObject> declared = crds.get();
        List<Write> steps = crdSteps(history, declared);
        // A terminating CRD may wait for the chart's operator, so it is applied together with the chart.
        List<ObjectChange> terminating = steps.stream()
                .filter(Operation.Replace.class::isInstance)
                .map(Write::change)
                .toList();
        return new Draft(
                Optional.of(revision(history, input, rendered, declared, terminating, readAhead)),
                Optional.empty(),
                Lists.filter(steps, step -> !(step instanceof Operation.Replace)));
    }

    private Draft withoutRevision(History history, Supplier<List<KubeObject>> crds, RenderException failure) {
        List<Write> steps;
        try {
            steps = Lists.filter(crdSteps(history, crds.get()), step -> !(step instanceof Operation.Replace));
        } catch (RenderException likewise) {
            throw failure;
        }
        if (steps.isEmpty()) {
            throw failure;
        }
        return new Draft(Optional.empty(), Optional.of(failure), steps);
    }

    private List<Write> crdSteps(History history, List<KubeObject> crds) {
        CrdPlanner.Options how = new CrdPlanner.Options(
                run.policy(), id.namespace(), history.lastGood().isEmpty(), options.upgradeCrds());
        return new CrdPlanner(context).plan(crds, how);
    }

    private PlannedRevision revision(
            History history,
            RenderInput input,
            Release rendered,
            List<KubeObject> crds,
            List<ObjectChange> terminatingCrds,
            ReadAhead readAhead) {
        Policy policy = run.policy();
        Optional<InstallRetry> retry = inputs().retry(history);
        boolean installs =
                input.installs() || retry.filter(InstallRetry::followsRemoval).isPresent();
        ReleaseAction operation = installs ? ReleaseAction.INSTALL : ReleaseAction.UPGRADE;
        Release release =
                fitted(rendered.with(operation.pending, installs ? "Initial install underway" : "Preparing upgrade"));
        DueHooks hooks = run.planning().hooks() ? hooks(retry, operation, release) : DueHooks.NONE;
        DesiredState.Mode mode =
                options.takeOwnership() ? DesiredState.Mode.TAKE_OWNERSHIP : DesiredState.Mode.RENDERED;
        List<KubeObject> objects = Manifest.objects(release.manifest());
        DesiredState state =
                new DesiredState(objects, release.hookObjects(), crds, mode, ReleaseObjects.Purpose.DEPLOY, policy);
        RevisionTarget target = new RevisionTarget(
                release.revision(), state, run.withTests(hooks, release, policy), terminatingCrds, Optional.empty());
        Plan plan = planner.revision(target, history, readAhead);
        context.events().redactor().learnSupplied(release.config());
        ValueWarnings.of(release, input.previous()).forEach(context.events()::warn);
        List<KubeObject> leaving = new ArrayList<>(Lists.map(plan.retained(), retained -> retained.live()));
        plan.all(Operation.Delete.class)
                .forEach(delete -> leaving.add(delete.permit().object().declared()));
        policy.check(Lists.concat(plan.desired(), state.hooks()), leaving, context.events()::warn);
        RecoveryState pending = records.pendingState(
                        policy,
                        run.undoes(operation),
                        planner.foundBy(plan, history),
                        new RolloutStates(context, id.namespace()).find(history),
                        plan.restarts())
                .withLookups(Lists.filter(
                        source.lookups(), secret -> !plan.objects().after().has(secret)));
        String description = run.descriptionOr(installs ? "Install complete" : "Upgrade complete");
        return new PlannedRevision(
                operation, history, release, labels(history), pending, target, plan, description, List.of());
    }

    private Release fitted(Release release) {
        SizeLimit.Fitted fitted = SizeLimit.fit(release);
        if (!fitted.leftOut().isEmpty()) {
            context.events()
                    .warn("a record holds at most 1 MiB, so this one lacks the chart's " + Words.some(fitted.leftOut())
                            + ". No upgrade or rollback needs them; .helmignore keeps a file out of the chart");
        }
        return fitted.release();
    }

    private DueHooks hooks(Optional<InstallRetry> retry, ReleaseAction action, Release release) {
        if (retry.isEmpty()) {
            return DueHooks.of(Event.word(action), release, run.policy());
        }
        DueHooks hooks = retry.get().hooks(release, run.policy());
        InstallRetry.skipped(release, hooks).forEach(hook -> context.events().step(DueHook.skipping(hook)));
        return hooks;
    }

    /** The user's labels go over those of the latest revision; the value null removes one. */
    private Map<String, String> labels(History history) {
        Map<String, String> labels = new LinkedHashMap<>();
        history.latest().filter(latest -> !history.isAbsent()).ifPresent(latest -> labels.putAll(latest.userLabels()));
        labels.putAll(options.labels());
        labels.values().removeIf("null"::equals);
        return labels;
    }
}
