package deploy.plan.check;

import deploy.graph.Route;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.plan.PlanOptions;
import deploy.plan.fields.ObjectChange;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Looks for changes that the server accepts, and that break something all the same. docs/working.md has the rules. */
record Checks(KubeClient client, PlanOptions options) {

    /** Runs all the checks side by side. */
    List<CheckResult> run(PlannedState planned) {
        // A release that writes nothing breaks nothing, so it is spared the requests.
        if (planned.leaving().isEmpty() && planned.changes().stream().noneMatch(each -> each.changes(""))) {
            return List.of();
        }
        List<ObjectChange> checked =
                planned.changes().stream().filter(each -> !each.policy().skip()).toList();
        PodAdmission admission =
                new PodAdmission(client, planned, change -> options.awaits(change.id(), change.policy()));
        Supplier<List<PodAdmission.Result>> trials = Parallel.start(() ->
                Parallel.map(checked.stream().filter(PodAdmission::applies).toList(), admission::check));
        ServiceEndpoints services = new ServiceEndpoints(
                client,
                planned,
                () -> trials.get().stream()
                        .flatMap(trial -> trial.pod().stream())
                        .toList());
        RouteBackends routes = new RouteBackends(client, planned);
        MissingReferences references = new MissingReferences(client, planned);

        List<Supplier<List<CheckResult>>> checks = new ArrayList<>();
        for (ObjectChange each : checked) {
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
