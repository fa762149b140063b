package deploy.action;

import deploy.apply.CrdInstaller;
import deploy.helm.RenderFailed;
import deploy.helm.RenderInput;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.Planner.Mode;
import deploy.plan.Planner.Target;
import deploy.plan.Step;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.util.Parallel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** From a history and a chart to the next revision and its plan, without writing anything. */
final class RevisionPlanner {
    /**
     * @param failure why there is no candidate
     * @param definitions what is to be done with crds/ first
     */
    record Draft(Optional<PlannedRevision> candidate, Optional<RenderFailed> failure, List<Step> definitions) {
        PlannedRevision require() {
            return candidate.orElseThrow(failure::orElseThrow);
        }

        boolean hasFaults() {
            return candidate
                    .filter(planned -> !planned.plan().faults().isEmpty())
                    .isPresent();
        }
    }

    private final ReleaseSession session;
    private final RunContext context;
    private final RunOptions settings;
    private final Upgrade.Options options;
    private final Renderer renderer;

    RevisionPlanner(ReleaseSession session, Upgrade.Options options, Renderer renderer) {
        this.session = session;
        this.context = session.context();
        this.settings = session.options();
        this.options = options;
        this.renderer = renderer;
    }

    RenderInput basis(History history) {
        return new RenderInputs(session, settings.policy(), options, renderer.request()).after(history);
    }

    /** If the templates fail while CRDs of the chart are missing, the failure is held back: they may need those. */
    Draft draft(History history) {
        RenderInput basis = basis(history);
        Supplier<List<KubeObject>> crds =
                renderer.request().updatesDependencies() ? () -> crds(basis) : Parallel.start(() -> crds(basis));
        Release rendered;
        try {
            rendered = renderer.render(basis);
        } catch (RenderFailed failure) {
            return withoutCandidate(basis, crds, failure);
        }
        List<KubeObject> declared = crds.get();
        Supplier<List<Step>> definitions = Parallel.start(() -> definitions(basis, declared));
        PlannedRevision candidate = candidate(history, basis, rendered, declared);
        return new Draft(Optional.of(candidate), Optional.empty(), definitions.get());
    }

    /** For when the draft's CRDs have gone in. */
    PlannedRevision again(History history) {
        RenderInput basis = basis(history);
        return candidate(history, basis, renderer.render(basis), crds(basis));
    }

    CrdInstaller crdFolder() {
        return new CrdInstaller(context, settings.policy(), session.id().namespace());
    }

    private Draft withoutCandidate(RenderInput basis, Supplier<List<KubeObject>> crds, RenderFailed failure) {
        List<Step> definitions;
        try {
            definitions = definitions(basis, crds.get());
        } catch (RenderFailed likewise) {
            throw failure;
        }
        if (definitions.isEmpty()) {
            throw failure;
        }
        return new Draft(Optional.empty(), Optional.of(failure), definitions);
    }

    private List<KubeObject> crds(RenderInput basis) {
        try {
            return options.skipCrds() ? List.of() : renderer.crds(basis);
        } catch (RenderFailed e) {
            if (basis.installs() || options.upgradeCrds()) {
                throw e;
            }
            context.events().debug("could not compare crds/ with the cluster: " + e.getMessage());
            return List.of();
        }
    }

    private List<Step> definitions(RenderInput basis, List<KubeObject> crds) {
        return crdFolder().plan(crds, basis.installs(), options.upgradeCrds());
    }

    private PlannedRevision candidate(History history, RenderInput basis, Release rendered, List<KubeObject> crds) {
        // Until it has succeeded once, its install hooks are still owed, however the templates see it.
        boolean installs = basis.installs() || history.lastGood().isEmpty();
        Operation operation = installs ? Operation.INSTALL : Operation.UPGRADE;
        String firstDeployed = basis.previous()
                .map(previous -> previous.info("first_deployed"))
                .orElse("");
        Release release = rendered.asRevision(basis.revision(), firstDeployed, context.now())
                .with(operation.pending, installs ? "Initial install underway" : "Preparing upgrade");
        List<KubeObject> objects = Manifest.objects(release.manifest());
        List<KubeObject> hooks = release.hookObjects();

        Mode mode = options.takeOwnership() ? Mode.TAKE_OWNERSHIP : Mode.RENDERED;
        Target target =
                new Target(objects, Stream.concat(hooks.stream(), crds.stream()).toList(), mode, settings.policy());
        Plan plan = session.planner().plan(target, history);
        settings.policy()
                .check(Stream.concat(plan.desired().stream(), hooks.stream()).toList(), context.events()::warn);
        RecoveryState notes = new RecoveryState(
                settings.onFailure() != RunOptions.OnFailure.LEAVE,
                new UndoScope(session, history).found(plan),
                List.of(),
                settings.policy().file().ordering());
        Ordering ordering = Ordering.of(plan.faults().isEmpty() ? plan.changes() : List.of());
        return new PlannedRevision(
                operation,
                history,
                release,
                labels(history),
                notes,
                target,
                plan,
                ordering,
                List.of(),
                settings.descriptionOr(installs ? "Install complete" : "Upgrade complete"),
                false);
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
