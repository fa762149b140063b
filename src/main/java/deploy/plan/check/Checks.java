package deploy.plan.check;

import deploy.graph.Route;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Looks for changes that the server accepts, and that break something all the same. docs/working.md has the rules. */
record Checks(KubeClient client) {

    /** Runs all the checks side by side. */
    List<CheckResult> run(PlannedState planned) {
        // A release that writes nothing breaks nothing, so it is spared the requests.
        if (planned.leaving().isEmpty() && planned.changes().stream().noneMatch(each -> each.changes(""))) {
            return List.of();
        }
        List<ObjectChange> checked =
                Lists.filter(planned.changes(), each -> !each.policy().skip());
        PodAdmission admission = new PodAdmission(client, planned);
        Supplier<List<PodAdmission.Result>> trials =
                Parallel.start(() -> Parallel.map(Lists.filter(checked, PodAdmission::applies), admission::check));
        ServiceEndpoints services =
                new ServiceEndpoints(client, planned, () -> Lists.mapPresent(trials.get(), PodAdmission.Result::pod));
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
        List<CheckResult> results = Parallel.flatMap(checks, Checks::orNothing);
        return Lists.concat(results, Lists.mapPresent(trials.get(), PodAdmission.Result::finding));
    }

    /** Skips a check whose request is forbidden or fails. */
    static <T> List<T> orNothing(Supplier<List<T>> look) {
        try {
            return look.get();
        } catch (ApiException e) {
            LoggerFactory.getLogger(Checks.class).debug("a check was skipped: {}", e.getMessage());
            return List.of();
        }
    }
}
