package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.plan.Comparison;
import deploy.plan.DryRun.Checked;
import deploy.plan.DueHook;
import deploy.plan.HookChanges;
import deploy.plan.LocalComparison;
import deploy.plan.Preview;
import deploy.plan.Step;
import deploy.plan.fields.ObjectChange;
import deploy.release.Revision;
import deploy.report.PlanReport;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tries a revision on the server before the namespace, crds/ and hooks are in. It writes nothing.
 *
 * @param crds what is to be done with crds/
 */
record PlanPreview(ReleaseSession session, PlannedRevision next, List<Step> crds, boolean createNamespace) {
    /** For a run that goes on to write, with this very account. */
    Checked check() {
        return compare(false, session.events()::warn).checked();
    }

    /**
     * An account that cannot write the release's records is not the one that will deploy, so its rights refuse nothing.
     *
     * @param tests whether a changed test hook counts
     */
    PlanReport report(boolean tests) {
        // The planner knows the Secrets of the next revision's hooks, and a diff also shows what was there before.
        next.history().sinceLastGood().stream()
                .flatMap(revision -> revision.hooks().stream())
                .forEach(hook -> session.events().redact(hook.objects()));
        Set<String> warnings = new LinkedHashSet<>();
        Comparison comparison = compare(!session.store().isWritable(), warnings::add);
        warnings.forEach(session.events()::warn);
        List<PlanReport.Hook> due = dueHooks()
                .flatMap(each ->
                        each.hook().objects().stream().map(object -> new PlanReport.Hook(each.event(), object.id())))
                .toList();
        Preview.Subject subject = new Preview.Subject(
                next.release(),
                next.restore().map(restore -> restore.source().number()).orElse(0),
                next.plan().keptKeys(),
                due,
                session.options().hooks() ? changedHooks(tests) : List.of(),
                List.copyOf(warnings));
        return new Preview(session.events(), session.writer(), session.options().policy()).of(subject, comparison);
    }

    /** Against the last good revision. A rollback's hooks are all known, so only those that it runs are of interest. */
    List<HookChanges.Changed> changedHooks(boolean tests) {
        Set<String> events = new HashSet<>(next.isRollback() ? Set.of() : HookChanges.LATER_EVENTS);
        dueHooks().forEach(due -> events.add(due.event()));
        if (tests) {
            events.add("test");
        }
        return HookChanges.between(
                next.history().lastGood().flatMap(Revision::releaseIfReadable), next.release(), events);
    }

    private Stream<DueHook> dueHooks() {
        return Stream.of(next.hooks().pre(), next.hooks().post(), new ChartTests(session).due(next.release()))
                .flatMap(List::stream);
    }

    /** Without --create-namespace, a missing namespace is the one fault, and the rest is planned as if it were coming. */
    private Comparison compare(boolean locally, Consumer<String> warn) {
        boolean missing = next.history().revisions().isEmpty() && isNamespaceMissing();
        Optional<ObjectChange> namespace = new ReleaseNamespace(
                        session.context().cluster(), session.id().namespace(), createNamespace || missing)
                .toCreateFor(next)
                .map(this::creation);
        List<Step> prerequisites = Stream.concat(
                        namespace
                                .filter(change -> missing)
                                .map(change -> new Step.Write(change, change.desired()))
                                .stream(),
                        crds.stream())
                .toList();
        List<ObjectChange> coming = Stream.concat(
                        namespace.stream(), crds.stream().map(Step::change))
                .toList();
        Preflight preflight = new Preflight(session, next, warn);
        Comparison comparison = locally
                ? new LocalComparison(session.context(), session.writer(), session.gate(), prerequisites)
                        .around(trial -> preflight.beforeHooks(coming, trial))
                : new Comparison(preflight.beforeHooks(coming), prerequisites, false, List.of());
        return missing && !createNamespace
                ? comparison.refusing(namespace.orElseThrow().id(), "it does not exist; --create-namespace creates it")
                : comparison;
    }

    private ObjectChange creation(KubeObject namespace) {
        return new ObjectChange(
                ApiResource.NAMESPACES,
                namespace,
                Optional.empty(),
                session.options().policy().of(namespace));
    }

    /** An account with rights in one namespace may not be able to tell, and has them there because it exists. */
    private boolean isNamespaceMissing() {
        try {
            return session.context()
                    .cluster()
                    .get(ApiResource.NAMESPACES, "", session.id().namespace())
                    .isEmpty();
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            return false;
        }
    }
}
