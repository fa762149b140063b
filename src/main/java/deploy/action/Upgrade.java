package deploy.action;

import deploy.action.Preparer.Draft;
import deploy.release.History;
import deploy.release.Lock;
import deploy.release.Release;
import deploy.render.Renderer;
import deploy.report.Event.Planned;
import deploy.report.PlanReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Install and upgrade, and their two ways of only looking. {@link Transition} has the steps under the lock. */
public final class Upgrade {
    public enum Entry {
        INSTALL,
        UPGRADE,
        UPGRADE_OR_INSTALL
    }

    /** @param helm3 whether messages take Helm 3's spelling */
    public record Options(
            Entry entry,
            boolean replace,
            boolean createNamespace,
            boolean skipCrds,
            boolean upgradeCrds,
            boolean takeOwnership,
            boolean showDiff,
            Map<String, String> labels,
            BooleanSupplier helm3) {}

    private final Workspace workspace;
    private final Settings settings;
    private final Options options;
    private final Renderer renderer;
    private final Preparer preparer;
    private final HomeNamespace namespace;
    private final Rehearsal rehearsal;

    public Upgrade(Workspace workspace, Settings settings, Options options, Renderer renderer) {
        this.workspace = workspace;
        this.settings = settings;
        this.options = options;
        this.renderer = renderer;
        this.preparer = new Preparer(workspace, settings, options, renderer);
        this.namespace =
                new HomeNamespace(workspace.context().cluster(), workspace.id().namespace(), options.createNamespace());
        this.rehearsal = new Rehearsal(workspace.context(), settings, namespace);
    }

    /** @param absent told, before anything changes, whether the release does not exist yet */
    public Release run(Consumer<Boolean> absent) {
        workspace.context().discovery().prefetch(List.of("v1", "apps/v1"));
        while (true) {
            History history = workspace.turn().await();
            absent.accept(history.isAbsent());
            Candidate candidate = prepare(history);
            Optional<Lock> lock = workspace.lock(history, candidate.release(), candidate.labels(), candidate.notes());
            if (lock.isPresent()) {
                return carryOut(candidate, lock.get());
            }
        }
    }

    /** Renders and plans; then puts in what templates and records need: crds/ and the namespace. */
    private Candidate prepare(History history) {
        Draft draft = preparer.draft(history);
        showDiffIfAsked(draft);
        if (draft.hasFaults()) {
            rehearsal.requireSound(draft);
        }
        preparer.crdFolder().apply(draft.definitions());
        Candidate candidate = draft.definitions().isEmpty() ? draft.require() : preparer.again(history);
        namespace.toCreateFor(candidate).ifPresent(namespace::create);
        return candidate;
    }

    private Release carryOut(Candidate candidate, Lock lock) {
        boolean installs = candidate.operation() == Operation.INSTALL;
        String description = settings.descriptionOr(installs ? "Install complete" : "Upgrade complete");
        return Transition.carryOut(workspace, settings, candidate, lock, description, options.helm3());
    }

    /** Writes nothing, and does not wait for a run that is under way. */
    public PlanReport plan() {
        History history = workspace.records().history();
        history.latest()
                .filter(latest -> latest.status().isPending())
                .ifPresent(latest -> workspace
                        .events()
                        .warn("revision " + latest.number() + " is "
                                + latest.status().word() + ", so the plan may change"));
        return rehearsal.report(preparer.draft(history));
    }

    /** What Helm's dry run prints. On the server, the changes are checked as well. */
    public String dryRun(boolean onServer) {
        boolean byUpgrade = options.entry() != Entry.INSTALL;
        // As in Helm, the dry run of an install does not ask whether the name is free.
        History history = byUpgrade ? workspace.records().history() : new History(List.of());
        if (onServer || options.showDiff()) {
            Draft draft = preparer.draft(history);
            showDiffIfAsked(draft);
            if (onServer) {
                rehearsal.requireSound(draft);
            }
        }
        return renderer.dryRun(preparer.basis(history), byUpgrade, onServer);
    }

    /** A chart that renders only once its CRDs are in has nothing to show before that. */
    private void showDiffIfAsked(Draft draft) {
        if (options.showDiff() && draft.candidate().isPresent()) {
            workspace.events().emit(new Planned(rehearsal.report(draft)));
        } else if (options.showDiff()) {
            workspace.events().warn("--diff has nothing to show: the chart does not render before its crds/ are in");
        }
    }
}
