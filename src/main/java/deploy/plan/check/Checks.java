package deploy.plan.check;

import deploy.graph.Route;
import deploy.kube.ApiException;
import deploy.kube.Discovery;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Looks for changes that the server accepts, and that break something all the same. docs/reference/checks.md has the rules. A
 * release that writes nothing breaks nothing, so it is spared the requests.
 */
record Checks(KubeClient client, Discovery discovery) {
    /** Runs side by side the checks that need the answers of the dry run. */
    List<CheckResult> all(PlannedState planned) {
        if (planned.writesNothing()) {
            return List.of();
        }
        PodAdmission admission = new PodAdmission(client, discovery, planned);
        Supplier<List<PodAdmission.Result>> trials = Parallel.start(
                () -> Parallel.map(Lists.filter(planned.checked(), PodAdmission::applies), admission::check));
        Supplier<Map<ObjectId, KubeObject>> trialPods = () -> podsOf(trials.get());
        ServiceEndpoints services = new ServiceEndpoints(client, planned, trialPods);
        RouteBackends routes = new RouteBackends(client, planned);
        List<Supplier<List<CheckResult>>> checks = warningChecks(planned, trialPods);
        for (ObjectChange each : planned.checked()) {
            if (each.id().is("Service")) {
                checks.add(() -> services.check(each).stream().toList());
            } else if (Route.isRoute(each.id())) {
                checks.add(() -> routes.check(each).stream().toList());
            }
        }
        services.namespacesOfChangingPods().forEach(namespace -> checks.add(() -> services.checkOthers(namespace)));
        routes.namespacesOfChangingServices().forEach(namespace -> checks.add(() -> routes.checkOthers(namespace)));
        List<CheckResult> results = Parallel.flatMap(checks, Checks::orNothing);
        return Lists.concat(results, Lists.mapPresent(trials.get(), PodAdmission.Result::finding));
    }

    /** Runs only the checks that warn of a likely outage, and never refuse. */
    List<CheckResult> warnings(PlannedState planned) {
        return Parallel.flatMap(warningChecks(planned, Map::of), Checks::orNothing);
    }

    List<CheckResult> missingReferences(PlannedState planned) {
        MissingReferences references = new MissingReferences(client, planned);
        return planned.writesNothing()
                ? List.of()
                : Parallel.flatMap(
                        references.uses().entrySet(),
                        uses -> orNothing(() -> references.check(uses.getKey(), uses.getValue())));
    }

    private List<Supplier<List<CheckResult>>> warningChecks(
            PlannedState planned, Supplier<Map<ObjectId, KubeObject>> trialPods) {
        List<Supplier<List<CheckResult>>> checks = new ArrayList<>();
        for (ObjectChange each :
                Lists.filter(planned.checked(), change -> change.live().isPresent())) {
            if (each.id().is("Service")) {
                checks.add(() -> new TargetPorts(client, planned, trialPods).check(each));
            } else if (DegradedStatefulSet.isRolled(each)) {
                checks.add(() ->
                        new DegradedStatefulSet(client, each).check().stream().toList());
            } else if (MissingClass.applies(each)) {
                checks.add(() ->
                        new MissingClass(client, planned).check(each).stream().toList());
            }
        }
        return checks;
    }

    private static Map<ObjectId, KubeObject> podsOf(List<PodAdmission.Result> trials) {
        Map<ObjectId, KubeObject> pods = new HashMap<>();
        trials.forEach(trial -> trial.pod().ifPresent(pod -> pods.put(trial.workload(), pod)));
        return pods;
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
