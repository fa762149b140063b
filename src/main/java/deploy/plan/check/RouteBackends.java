package deploy.plan.check;

import deploy.graph.Owner;
import deploy.graph.Route;
import deploy.graph.Route.Backend;
import deploy.graph.Services;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
    Set<String> namespacesOfChangingServices() {
        Stream<ObjectChange> changed = planned.ofKind("Service").filter(each -> each.changes("/spec/ports"));
        return Stream.concat(planned.leaving().stream(), changed.flatMap(each -> each.live().stream()))
                .filter(object -> object.is("Service"))
                .map(KubeObject::namespace)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Checks others' routes to the release's Services. Their owners may be about to update them, so this only warns. */
    List<CheckResult> checkOthers(String namespace) {
        List<KubeObject> routes = Parallel.flatMap(ROUTES, kind -> planned.foreign(client, kind, namespace));
        return Lists.mapPresent(routes, route -> compare(route, route).map(CheckResult::asWarning));
    }

    /** A backend that was broken already is not reported, and a new one only if it replaces one that worked. */
    private Optional<CheckResult> compare(KubeObject before, KubeObject after) {
        List<Backend> old = new Route(before).backends();
        List<Backend> next = new Route(after).backends();
        List<Backend> affected = Lists.filter(
                new LinkedHashSet<>(Lists.concat(old, next)),
                backend -> !old.contains(backend) || !next.contains(backend) || isOurs(backend));
        List<Prospect> prospects = Parallel.map(affected, this::prospect);
        List<Prospect> dropped = Lists.filter(prospects, each -> each.worked() && !next.contains(each.backend()));
        List<Prospect> added = Lists.filter(prospects, each -> each.willWork() && !old.contains(each.backend()));
        return prospects.stream()
                .filter(each -> next.contains(each.backend()) && !each.willWork())
                .filter(each -> old.contains(each.backend()) ? each.worked() : dropped.size() > added.size())
                .filter(each -> !planned.skips(each.backend().service()))
                .map(lost -> new CheckResult(after.id(), describe(lost), isCertain(lost, before, after, dropped)))
                .max(Comparator.comparing(CheckResult::certain));
    }

    /** The loss is certain only if a working backend served the same requests until now. */
    private boolean isCertain(Prospect lost, KubeObject before, KubeObject after, List<Prospect> dropped) {
        List<Backend> predecessors = new Route(before).backendsInPlaceOf(lost.backend(), new Route(after));
        List<Prospect> controls = new Route(before).backends().contains(lost.backend())
                ? List.of(lost)
                : Lists.filter(dropped, each -> predecessors.contains(each.backend()));
        return Lists.any(controls, control -> !isSwitchedOff(control.backend().service()))
                && !mayAppear(lost)
                && !new Route(after).mayWorkWithout(lost.backend(), lost.after());
    }

    /** Whether the Service leaves the chart, and no workload of the release goes on running behind it. */
    private boolean isSwitchedOff(ObjectId id) {
        Predicate<KubeObject> hasPods = service -> planned.workloads()
                .filter(each -> each.live().isPresent())
                .map(each -> each.workload().orElseThrow())
                .anyMatch(workload -> workload.wantsPods() && Services.selects(service, workload));
        return planned.leaving(id).filter(hasPods.negate()).isPresent();
    }

    private static String describe(Prospect lost) {
        String why = lost.after().isPresent()
                ? " would have no port " + lost.backend().port()
                : lost.before().isPresent() ? " leaves the chart" : " is neither in the chart nor in the cluster";
        return "it would lose a backend: " + lost.backend().service() + why;
    }

    /** Someone else's Service may be about to change, and an owner, an operator or a hook may make one that is missing. */
    private boolean mayAppear(Prospect lost) {
        ObjectId service = lost.backend().service();
        String namespace = service.namespace();
        return planned.find(service).isEmpty()
                && (lost.before().isEmpty()
                        ? planned.mayChangeFirst(ApiResource.SERVICES, namespace)
                        : !Owner.of(lost.before().get()).isEmpty()
                                || planned.instructsOperator()
                                || planned.preHooks().mayWrite(ApiResource.SERVICES, namespace));
    }

    private boolean isOurs(Backend backend) {
        return planned.find(backend.service()).isPresent()
                || planned.leaving(backend.service()).isPresent();
    }

    private Prospect prospect(Backend backend) {
        ObjectId id = backend.service();
        if (isOurs(backend)) {
            Optional<KubeObject> live = planned.find(id).flatMap(ObjectChange::live);
            return new Prospect(backend, live.or(() -> planned.leaving(id)), planned.declared(id));
        }
        Optional<KubeObject> live = client.get(ApiResource.SERVICES, id);
        return new Prospect(backend, live, planned.declared(id).or(() -> live));
    }
}
