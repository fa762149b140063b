package deploy.plan.check;

import deploy.graph.Route;
import deploy.graph.Route.Backend;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Parallel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds an Ingress or a Gateway API route that would lose a Service, or a port of it. */
record RouteBackends(KubeClient client, PlannedState planned) {

    private static final List<ApiResource> ROUTES = List.of(
            new ApiResource("networking.k8s.io/v1", "Ingress", "ingresses", true, true),
            new ApiResource(Route.GATEWAY_API + "/v1", "HTTPRoute", "httproutes", true, true));

    private record Prospect(Backend backend, Optional<KubeObject> before, Optional<KubeObject> after) {
        boolean worked() {
            return before.filter(backend::isServedBy).isPresent();
        }

        boolean willWork() {
            return after.filter(backend::isServedBy).isPresent();
        }
    }

    Optional<CheckResult> check(ObjectChange route) {
        return route.live().flatMap(before -> compare(before, route.after()));
    }

    /** The namespaces in which a Service leaves, or changes its ports. */
    List<String> namespacesOfChangingServices() {
        return Stream.concat(
                        planned.leaving().stream().filter(object -> object.is("Service")),
                        planned.ofKind("Service")
                                .filter(each -> each.changes("/spec/ports"))
                                .flatMap(each -> each.live().stream()))
                .map(KubeObject::namespace)
                .distinct()
                .toList();
    }

    /** Of the routes that others keep in front of the release's Services. They may be about to follow, so it only warns. */
    List<CheckResult> checkOthers(String namespace) {
        return Parallel.map(ROUTES, kind -> Checks.orNothing(() -> client.list(kind, namespace, Selector.ALL))).stream()
                .flatMap(List::stream)
                .filter(planned::isForeign)
                .flatMap(route -> compare(route, route).stream())
                .map(CheckResult::asWarning)
                .toList();
    }

    /** A backend that was broken already is no news, and a new one breaks something only by taking another's place. */
    private Optional<CheckResult> compare(KubeObject before, KubeObject after) {
        List<Backend> old = new Route(before).backends();
        List<Backend> next = new Route(after).backends();
        List<Prospect> prospects = Parallel.map(
                Stream.concat(old.stream(), next.stream())
                        .distinct()
                        .filter(backend -> !old.contains(backend) || !next.contains(backend) || isOurs(backend))
                        .toList(),
                this::prospect);
        long dropped = prospects.stream()
                .filter(each -> each.worked() && !next.contains(each.backend()))
                .count();
        long replacements = prospects.stream()
                .filter(each -> !old.contains(each.backend()) && each.willWork())
                .count();
        return prospects.stream()
                .filter(each -> next.contains(each.backend()) && !each.willWork())
                .filter(each -> old.contains(each.backend()) ? each.worked() : dropped > replacements)
                .filter(each -> planned.find(each.backend().service())
                        .filter(service -> service.policy().skip())
                        .isEmpty())
                .map(lost -> new CheckResult(
                        after.id(), describe(lost), !mayAppear(lost) && !isSwitchedOff(lost.backend(), next)))
                .max(Comparator.comparing(CheckResult::certain));
    }

    /** A part of the chart goes, pods and all, and nothing takes its place, while the route still serves the rest. */
    private boolean isSwitchedOff(Backend lost, List<Backend> all) {
        return leaving(lost.service())
                        .filter(service -> !PodLabelsAndPorts.selector(service).isEmpty())
                        .filter(service -> planned.workloads()
                                .flatMap(each -> each.workload().stream())
                                .noneMatch(workload -> PodLabelsAndPorts.of(workload.template())
                                        .isSelectedBy(service)))
                        .isPresent()
                && planned.ofKind("Service").allMatch(each -> each.live().isPresent())
                && all.stream().anyMatch(backend -> leaving(backend.service()).isEmpty());
    }

    private static String describe(Prospect lost) {
        String why = lost.after().isPresent()
                ? " would have no port " + lost.backend().port()
                : lost.before().isPresent() ? " leaves the chart" : " is neither in the chart nor in the cluster";
        return "it would lose a backend: " + lost.backend().service() + why;
    }

    /** Someone else's Service may be about to change, and an operator or a hook may make one that is missing. */
    private boolean mayAppear(Prospect lost) {
        ObjectId service = lost.backend().service();
        return planned.find(service).isEmpty()
                && (lost.before().isEmpty()
                        ? planned.mayChangeFirst(ApiResource.SERVICES, service.namespace())
                        : planned.instructsOperator()
                                || planned.preHooks().mayWrite(ApiResource.SERVICES, service.namespace()));
    }

    private boolean isOurs(Backend backend) {
        return planned.find(backend.service()).isPresent()
                || leaving(backend.service()).isPresent();
    }

    private Optional<KubeObject> leaving(ObjectId id) {
        return planned.leaving().stream()
                .filter(object -> object.id().equals(id))
                .findFirst();
    }

    private Prospect prospect(Backend backend) {
        ObjectId id = backend.service();
        Optional<KubeObject> declared =
                planned.objects().filter(object -> object.id().equals(id)).findFirst();
        if (isOurs(backend)) {
            return new Prospect(
                    backend, planned.find(id).flatMap(ObjectChange::live).or(() -> leaving(id)), declared);
        }
        Optional<KubeObject> live = client.get(ApiResource.SERVICES, id.namespace(), id.name());
        return new Prospect(backend, live, declared.or(() -> live));
    }
}
