package deploy.action;

import deploy.apply.Checker;
import deploy.apply.Checker.Checked;
import deploy.apply.Crds;
import deploy.apply.Hooks;
import deploy.apply.Ordering;
import deploy.apply.Plan;
import deploy.apply.Planner.Mode;
import deploy.apply.Planner.Target;
import deploy.apply.Preview;
import deploy.apply.Step;
import deploy.apply.Writer;
import deploy.common.DeployException;
import deploy.common.Json;
import deploy.common.Parallel;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.release.History;
import deploy.release.Notes;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.release.SizeLimit;
import deploy.render.Basis;
import deploy.render.RenderFailed;
import deploy.render.Renderer;
import deploy.report.PlanReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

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

    /** A release that has never succeeded is still being installed, whichever command is used. */
    Basis basis(History history) {
        String name = workspace.id().name();
        boolean installs = history.lastGood().isEmpty();
        if (options.entry() == Upgrade.Entry.INSTALL
                && !installs
                && !(options.replace() && !history.unfinished().isEmpty())) {
            throw new DeployException(
                    "cannot " + (options.helm3().getAsBoolean() ? "re-use" : "reuse") + " a name that is still in use");
        }
        if (options.entry() == Upgrade.Entry.UPGRADE && history.isAbsent()) {
            throw new DeployException("\"" + name + "\" has no deployed releases");
        }
        if (options.entry() == Upgrade.Entry.INSTALL || history.isAbsent()) {
            return new Basis(name, history.nextNumber(), true, Optional.empty());
        }
        Revision base = history.lastGood().or(history::latest).orElseThrow();
        try {
            return new Basis(name, history.nextNumber(), installs, Optional.of(base.release()));
        } catch (Revision.Unreadable e) {
            if (renderer.reusesValues()) {
                throw new DeployException(
                        e.getMessage() + ". Its values cannot be reused: give them again, with --reset-values");
            }
            Release blank =
                    new Release(Json.object().put("namespace", workspace.id().namespace()));
            return new Basis(name, history.nextNumber(), installs, Optional.of(blank));
        }
    }

    /** If the templates fail while CRDs of the chart are missing, the failure is held back: they may need those. */
    Draft draft(History history) {
        Basis basis = basis(history);
        Supplier<List<KubeObject>> crds =
                renderer.updatesDependencies() ? () -> crds(basis) : Parallel.start(() -> crds(basis));
        Release rendered;
        try {
            rendered = renderer.render(basis);
        } catch (RenderFailed failure) {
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

    /** With everything that a dry run can tell. */
    PlanReport preview(Draft draft) {
        Candidate candidate = draft.require();
        SizeLimit.checked(candidate.release());
        Hooks hooks = new Hooks(context, settings.tracking(), settings.policy());
        List<PlanReport.Hook> due = Stream.of(
                        candidate.operation().preHooks(), candidate.operation().postHooks())
                .filter(event -> settings.hooks())
                .flatMap(event -> hooks.due(candidate.release(), event).stream()
                        .flatMap(hook -> hook.objects().stream())
                        .map(object -> new PlanReport.Hook(event, object.id())))
                .toList();
        return new Preview(context.events())
                .of(candidate.release(), check(candidate, draft.definitions()), draft.definitions(), due);
    }

    /** Before the namespace, crds/ and hooks are in. */
    Checked check(Candidate candidate, List<Step> definitions) {
        List<KubeObject> beforehand = new ArrayList<>();
        definitions.forEach(step -> beforehand.add(step.change().desired()));
        candidate.release().hooks().stream()
                .filter(hook ->
                        settings.hooks() && hook.runsOn(candidate.operation().preHooks()))
                .forEach(hook -> beforehand.addAll(hook.objects()));
        if (createsNamespace(candidate)) {
            beforehand.add(namespace());
        }
        return new Checker(context, new Writer(context, settings.force())).check(candidate.plan(), beforehand);
    }

    boolean createsNamespace(Candidate candidate) {
        return options.createNamespace() && candidate.history().revisions().isEmpty();
    }

    KubeObject namespace() {
        String name = workspace.id().namespace();
        ObjectNode json = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        json.putObject("metadata").put("name", name).putObject("labels").put("name", name);
        return KubeObject.of(json);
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
        Operation operation = basis.installs() ? Operation.INSTALL : Operation.UPGRADE;
        Release release = rendered.asRevision(
                        basis.revision(),
                        basis.previous()
                                .map(previous -> previous.info("first_deployed"))
                                .orElse(""),
                        context.now())
                .with(operation.pending, basis.installs() ? "Initial install underway" : "Preparing upgrade");
        List<KubeObject> objects = Manifest.objects(release.manifest());
        List<KubeObject> hooks = release.hooks().stream()
                .flatMap(hook -> hook.objects().stream())
                .toList();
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
