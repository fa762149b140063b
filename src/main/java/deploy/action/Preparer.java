package deploy.action;

import deploy.apply.Crds;
import deploy.apply.Ordering;
import deploy.apply.Plan;
import deploy.apply.Planner.Mode;
import deploy.apply.Planner.Target;
import deploy.apply.Step;
import deploy.common.Parallel;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.release.History;
import deploy.release.Notes;
import deploy.release.Release;
import deploy.render.Basis;
import deploy.render.RenderFailed;
import deploy.render.Renderer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** From a history and a chart to the next revision and its plan, without writing anything. */
final class Preparer {
    /**
     * @param failure why there is no candidate
     * @param definitions what is to be done with crds/ first
     */
    record Draft(Optional<Candidate> candidate, Optional<RenderFailed> failure, List<Step> definitions) {
        Candidate require() {
            return candidate.orElseThrow(failure::orElseThrow);
        }

        boolean hasFaults() {
            return candidate
                    .filter(planned -> !planned.plan().faults().isEmpty())
                    .isPresent();
        }
    }

    private final Workspace workspace;
    private final Context context;
    private final Settings settings;
    private final Upgrade.Options options;
    private final Renderer renderer;

    Preparer(Workspace workspace, Settings settings, Upgrade.Options options, Renderer renderer) {
        this.workspace = workspace;
        this.context = workspace.context();
        this.settings = settings;
        this.options = options;
        this.renderer = renderer;
    }

    Basis basis(History history) {
        return new Bases(workspace, settings.policy(), options, renderer.request()).after(history);
    }

    /** If the templates fail while CRDs of the chart are missing, the failure is held back: they may need those. */
    Draft draft(History history) {
        Basis basis = basis(history);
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
        Candidate candidate = candidate(history, basis, rendered, declared);
        return new Draft(Optional.of(candidate), Optional.empty(), definitions.get());
    }

    /** For when the draft's CRDs have gone in. */
    Candidate again(History history) {
        Basis basis = basis(history);
        return candidate(history, basis, renderer.render(basis), crds(basis));
    }

    Crds crdFolder() {
        return new Crds(context, settings.policy(), workspace.id().namespace());
    }

    private Draft withoutCandidate(Basis basis, Supplier<List<KubeObject>> crds, RenderFailed failure) {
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

    private List<KubeObject> crds(Basis basis) {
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

    private List<Step> definitions(Basis basis, List<KubeObject> crds) {
        return crdFolder().plan(crds, basis.installs(), options.upgradeCrds());
    }

    private Candidate candidate(History history, Basis basis, Release rendered, List<KubeObject> crds) {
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
        context.events().conceal(objects);
        context.events().conceal(hooks);
        Mode mode = options.takeOwnership() ? Mode.TAKE_OWNERSHIP : Mode.RENDERED;
        Target target =
                new Target(objects, Stream.concat(hooks.stream(), crds.stream()).toList(), mode, settings.policy());
        Plan plan = workspace.planner().plan(target, history);
        settings.policy()
                .check(Stream.concat(plan.desired().stream(), hooks.stream()).toList(), context.events()::warn);
        Notes notes = new Notes(
                settings.onFailure() != Settings.OnFailure.LEAVE,
                new Provenance(workspace, history).found(plan),
                List.of(),
                settings.policy().file().ordering());
        Ordering ordering = Ordering.of(plan.faults().isEmpty() ? plan.changes() : List.of());
        return new Candidate(operation, history, release, labels(history), notes, target, plan, ordering, List.of());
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
