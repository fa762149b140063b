package deploy.action;

import deploy.action.PlannedRevision.Hooks;
import deploy.execute.CrdInstaller;
import deploy.helm.RenderException;
import deploy.helm.RenderInput;
import deploy.helm.Renderer;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.DesiredState;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.ReadAhead;
import deploy.plan.Step;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.Release;
import deploy.util.Parallel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From a history and a chart to the next revision and its plan, without writing anything. */
final class RevisionPlanner {
    /**
     * @param failure why there is no revision
     * @param crds what is to be done with crds/ first
     */
    record Draft(Optional<PlannedRevision> revision, Optional<RenderException> failure, List<Step> crds) {
        PlannedRevision require() {
            return revision.orElseThrow(failure::orElseThrow);
        }

        boolean hasFaults() {
            return revision.filter(planned -> !planned.plan().faults().isEmpty())
                    .isPresent();
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(RevisionPlanner.class);

    private final ReleaseSession session;
    private final Upgrade.Options options;
    private final Renderer renderer;
    private final RenderInputs inputs;

    RevisionPlanner(ReleaseSession session, Upgrade.Options options, Renderer renderer) {
        this.session = session;
        this.options = options;
        this.renderer = renderer;
        this.inputs = new RenderInputs(session.id(), options, renderer.request());
    }

    RenderInput input(History history) {
        return inputs.after(history);
    }

    /** If the templates fail while CRDs of the chart are missing, the failure is held back: they may need those. */
    Draft draft(History history) {
        RenderInput input = input(history);
        Supplier<List<KubeObject>> crds = renderer.request().updatesDependencies()
                ? () -> crds(input, history)
                : Parallel.start(() -> crds(input, history));
        // A post-renderer is a program of the user's, which may change the cluster.
        ReadAhead readAhead = renderer.request().postRenderer().isPresent()
                ? ReadAhead.NONE
                : session.planner().readAhead(history, session.options().policy());
        Release rendered;
        try {
            rendered = render(input, history);
        } catch (RenderException failure) {
            return withoutRevision(history, crds, failure);
        }
        List<KubeObject> declared = crds.get();
        List<Step> steps = crdSteps(history, declared);
        // One that is being deleted may wait for the chart's operator, so it goes in with the chart.
        List<ObjectChange> terminating = steps.stream()
                .filter(Step.Recreate.class::isInstance)
                .map(Step::change)
                .toList();
        return new Draft(
                Optional.of(revision(history, input, rendered, declared, terminating, readAhead)),
                Optional.empty(),
                steps.stream().filter(step -> !(step instanceof Step.Recreate)).toList());
    }

    private Draft withoutRevision(History history, Supplier<List<KubeObject>> crds, RenderException failure) {
        List<Step> steps;
        try {
            steps = crdSteps(history, crds.get()).stream()
                    .filter(step -> !(step instanceof Step.Recreate))
                    .toList();
        } catch (RenderException likewise) {
            throw failure;
        }
        if (steps.isEmpty()) {
            throw failure;
        }
        return new Draft(Optional.empty(), Optional.of(failure), steps);
    }

    private Release render(RenderInput input, History history) {
        Optional<InstallRetry> retry = inputs.retry(history);
        Supplier<Release> render = () -> {
            Release release = orAsInstall(input, history, renderer::render);
            return retry.filter(each -> each.missesKeptObjects(release)).isPresent()
                    ? renderer.render(asInstall(input))
                    : release;
        };
        Release rendered = render.get();
        return retry.map(each -> new GeneratedValues(session.context().cluster())
                        .keep(rendered, render, each::objectsOfEarlierTries))
                .orElse(rendered);
    }

    private <T> T orAsInstall(RenderInput input, History history, Function<RenderInput, T> render) {
        try {
            return render.apply(input);
        } catch (RenderException failure) {
            if (input.installs()
                    || inputs.retry(history).filter(InstallRetry::lacksObjects).isEmpty()) {
                throw failure;
            }
            return render.apply(asInstall(input));
        }
    }

    private static RenderInput asInstall(RenderInput input) {
        return new RenderInput(input.name(), input.revision(), true, input.previous());
    }

    private List<KubeObject> crds(RenderInput input, History history) {
        try {
            return options.skipCrds() ? List.of() : orAsInstall(input, history, renderer::crds);
        } catch (RenderException e) {
            if (input.installs() || options.upgradeCrds()) {
                throw e;
            }
            LOG.debug("could not compare crds/ with the cluster: {}", e.getMessage());
            return List.of();
        }
    }

    private List<Step> crdSteps(History history, List<KubeObject> crds) {
        return session.crdInstaller()
                .plan(
                        crds,
                        new CrdInstaller.Options(
                                session.options().policy(),
                                session.id().namespace(),
                                history.lastGood().isEmpty(),
                                options.upgradeCrds()));
    }

    private PlannedRevision revision(
            History history,
            RenderInput input,
            Release rendered,
            List<KubeObject> crds,
            List<ObjectChange> terminatingCrds,
            ReadAhead readAhead) {
        RunOptions run = session.options();
        Policy policy = run.policy();
        Optional<InstallRetry> retry = inputs.retry(history);
        boolean installs =
                input.installs() || retry.filter(InstallRetry::followsRemoval).isPresent();
        ReleaseAction operation = installs ? ReleaseAction.INSTALL : ReleaseAction.UPGRADE;
        String firstDeployed = input.previous()
                .map(previous -> previous.info("first_deployed"))
                .orElse("");
        Release fresh = rendered.asRevision(
                        input.revision(), firstDeployed, session.context().now())
                .with(operation.pending, installs ? "Initial install underway" : "Preparing upgrade");
        Release release = retry.map(each -> each.withInstallHooks(fresh, () -> renderer.render(asInstall(input))))
                .orElse(fresh);
        Hooks hooks =
                retry.map(each -> each.hooks(release, policy)).orElseGet(() -> Hooks.of(operation, release, policy));

        DesiredState target = new DesiredState(
                Manifest.objects(release.manifest()),
                release.hookObjects(),
                crds,
                options.takeOwnership() ? DesiredState.Mode.TAKE_OWNERSHIP : DesiredState.Mode.RENDERED,
                Removal.Purpose.PRUNE,
                policy);
        Plan plan = session.planner().plan(target, history, readAhead).and(terminatingCrds);
        policy.check(
                Stream.concat(plan.desired().stream(), target.hooks().stream()).toList(),
                plan.removal().candidates().stream()
                        .map(PruneCandidate::declared)
                        .toList(),
                session.events()::warn);
        return new PlannedRevision(
                operation,
                history,
                release,
                labels(history),
                session.notes(history, policy, run.undoes(operation), new UndoScope(session, history).found(plan)),
                target,
                plan,
                Ordering.of(plan.faults().isEmpty() ? plan.changes() : List.of()),
                run.hooks() ? hooks : Hooks.NONE,
                run.descriptionOr(installs ? "Install complete" : "Upgrade complete"),
                Optional.empty());
    }

    /** Over those of the latest revision; the value null removes one. */
    private Map<String, String> labels(History history) {
        Map<String, String> labels = new LinkedHashMap<>();
        history.latest().filter(latest -> !history.isAbsent()).ifPresent(latest -> labels.putAll(latest.userLabels()));
        labels.putAll(options.labels());
        labels.values().removeIf("null"::equals);
        return labels;
    }
}
