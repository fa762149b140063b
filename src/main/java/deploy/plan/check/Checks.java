package deploy.plan.check;

import deploy.graph.Route;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.HookAccess;
import deploy.plan.Plan;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.fields.ObjectChange;
import deploy.release.Ownership;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Looks for changes that the server accepts, and that break something all the same. docs/working.md has the rules. */
public final class Checks {
    /**
     * What comes beside the plan, and is not in yet. Each object has its namespace.
     *
     * @param prerequisites a namespace, crds/
     */
    public record Pending(List<KubeObject> prerequisites, List<KubeObject> preHooks, List<KubeObject> postHooks) {}

    private final KubeClient client;
    private final Consumer<String> warn;
    private final Predicate<ObjectChange> awaited;

    /** @param awaited the objects whose failure would fail the run */
    public Checks(KubeClient client, Consumer<String> warn, Predicate<ObjectChange> awaited) {
        this.client = client.withoutRetry().withoutWarnings();
        this.warn = warn;
        this.awaited = awaited;
    }

    /** Starts all the checks side by side. The result gives the warnings, and returns the reasons to refuse. */
    public Supplier<Map<ObjectId, String>> start(Plan plan, Pending pending) {
        Supplier<List<CheckResult>> findings =
                Parallel.start(() -> run(outlook(plan, pending), new HookAccess(client, pending.preHooks())));
        return () -> {
            Map<ObjectId, String> faults = new LinkedHashMap<>();
            for (CheckResult finding : findings.get()) {
                if (finding.certain()) {
                    faults.put(finding.id(), finding.message());
                } else {
                    warn.accept(finding.id() + ": " + finding.message());
                }
            }
            return faults;
        };
    }

    private static Outlook outlook(Plan plan, Pending pending) {
        Set<ObjectId> keptEarlier =
                plan.removal().earlier().objects().stream().map(KubeObject::id).collect(Collectors.toSet());
        return new Outlook(
                plan.changes().stream().map(Transition::of).toList(),
                pending.prerequisites(),
                Stream.concat(pending.preHooks().stream(), pending.postHooks().stream())
                        .toList(),
                plan.removal().candidates().stream()
                        .filter(candidate -> !keptEarlier.contains(candidate.id())
                                && Ownership.keepAnnotation(candidate.declared())
                                        .isEmpty()
                                && Ownership.keepAnnotation(candidate.live()).isEmpty())
                        .filter(candidate -> !(candidate.id().is("Service")
                                && plan.removal()
                                        .policy()
                                        .of(candidate.declared())
                                        .skip()))
                        .map(PruneCandidate::live)
                        .toList());
    }

    private List<CheckResult> run(Outlook outlook, HookAccess preHooks) {
        // A release that writes nothing has no dry run for a request to hide behind, and breaks nothing.
        if (outlook.leaving().isEmpty() && outlook.transitions().stream().noneMatch(each -> each.changes(""))) {
            return List.of();
        }
        List<Transition> checked =
                outlook.transitions().stream().filter(each -> !each.isSkipped()).toList();
        PodAdmission admission = new PodAdmission(client, outlook, preHooks, awaited);
        Supplier<List<PodAdmission.Result>> trials = Parallel.start(() ->
                Parallel.map(checked.stream().filter(PodAdmission::applies).toList(), admission::check));
        ServiceEndpoints services = new ServiceEndpoints(
                client,
                outlook,
                preHooks,
                () -> trials.get().stream()
                        .flatMap(trial -> trial.pod().stream())
                        .toList());
        RouteBackends routes = new RouteBackends(client, outlook, preHooks);
        MissingReferences references = new MissingReferences(client, outlook);

        List<Supplier<List<CheckResult>>> checks = new ArrayList<>();
        for (Transition each : checked) {
            if (each.id().is("Service")) {
                checks.add(() -> services.check(each).stream().toList());
            } else if (Route.isRoute(each.id())) {
                checks.add(() -> routes.check(each).stream().toList());
            }
        }
        services.namespacesOfChangingPods().forEach(namespace -> checks.add(() -> services.checkOthers(namespace)));
        routes.namespacesOfChangingServices().forEach(namespace -> checks.add(() -> routes.checkOthers(namespace)));
        references.uses().forEach((target, uses) -> checks.add(() -> references.check(target, uses)));
        return Stream.concat(
                        Parallel.map(checks, Checks::orNothing).stream().flatMap(List::stream),
                        trials.get().stream().flatMap(trial -> trial.finding().stream()))
                .toList();
    }

    /** What cannot be looked at, for want of a right or of an answer, is not checked. */
    static <T> List<T> orNothing(Supplier<List<T>> look) {
        try {
            return look.get();
        } catch (ApiException e) {
            LoggerFactory.getLogger(Checks.class).debug("a check was skipped: {}", e.getMessage());
            return List.of();
        }
    }
}
