package deploy.action;

import deploy.action.Preparer.Draft;
import deploy.common.DeployException;
import deploy.kube.ApiException;
import deploy.kube.Resource;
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

    public Upgrade(Workspace workspace, Settings settings, Options options, Renderer renderer) {
        this.workspace = workspace;
        this.settings = settings;
        this.options = options;
        this.renderer = renderer;
        this.preparer = new Preparer(workspace, settings, options, renderer);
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
        if (options.showDiff()) {
            workspace.events().emit(new Planned(preparer.preview(draft)));
        }
        draft.candidate()
                .filter(planned -> !planned.plan().faults().isEmpty())
                .ifPresent(
                        planned -> preparer.check(planned, draft.definitions()).requireSound(workspace.events()));
        preparer.crdFolder().apply(draft.definitions());
        Candidate candidate = draft.definitions().isEmpty() ? draft.require() : preparer.again(history);
        if (preparer.createsNamespace(candidate)) {
            createNamespace();
        }
        return candidate;
    }

    private Release carryOut(Candidate candidate, Lock lock) {
        try (lock) {
            Transition transition = new Transition(workspace, settings, candidate, lock);
            try {
                boolean installs = candidate.operation() == Operation.INSTALL;
                return transition.run(settings.descriptionOr(installs ? "Install complete" : "Upgrade complete"));
            } catch (DeployException cause) {
                throw new Undo(workspace, settings, candidate, lock, options.helm3())
                        .after(cause, transition.hasBegun());
            }
        }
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
        return preparer.preview(preparer.draft(history));
    }

    /** What Helm's dry run prints. On the server, the changes are checked as well. */
    public String dryRun(boolean onServer) {
        boolean byUpgrade = options.entry() != Entry.INSTALL;
        // As in Helm, the dry run of an install does not ask whether the name is free.
        History history = byUpgrade ? workspace.records().history() : new History(List.of());
        if (onServer) {
            Draft draft = preparer.draft(history);
            preparer.check(draft.require(), draft.definitions()).requireSound(workspace.events());
        }
        return renderer.dryRun(preparer.basis(history), byUpgrade, onServer);
    }

    private void createNamespace() {
        try {
            workspace.context().cluster().create(Resource.NAMESPACES, preparer.namespace());
        } catch (ApiException e) {
            // An account with rights in one namespace may not create it, and does not need to.
            if (!e.isConflict() && !(e.isForbidden() && mayExist())) {
                throw e;
            }
        }
    }

    private boolean mayExist() {
        try {
            return workspace
                    .context()
                    .cluster()
                    .get(Resource.NAMESPACES, "", workspace.id().namespace())
                    .isPresent();
        } catch (ApiException e) {
            return e.isForbidden();
        }
    }
}
