package deploy.plan;

import deploy.graph.ObjectGraph;
import deploy.health.DueCheck;
import deploy.health.ServiceBackend;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects;
import deploy.policy.Check;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the Service and the port of each check. One that cannot be found is a fault of the plan. */
record CheckPlanner(RunContext context, String namespace, ReleaseObjects objects) {
    record Planned(List<DueCheck> checks, Map<ObjectId, String> faults) {}

    Planned plan(List<Check> checks) {
        Planned planned = new Planned(new ArrayList<>(), new LinkedHashMap<>());
        Set<ObjectId> taken = new HashSet<>();
        for (Check check : checks) {
            ObjectId id = id(check, taken);
            try {
                Optional<ServiceBackend> backend =
                        check instanceof Check.OfService ofService ? Optional.of(backend(ofService)) : Optional.empty();
                planned.checks().add(new DueCheck(id, check, backend));
            } catch (StopSignal.Cancelled stopped) {
                throw stopped;
            } catch (DeployException e) {
                planned.faults().put(id, e.getMessage());
            }
        }
        return planned;
    }

    /**
     * A pod without the named port is no endpoint, so neither a canary nor a new pod would be asked. A sidecar may be
     * injected with the port, so the check is refused only if the templates that run now declare theirs.
     */
    private ServiceBackend backend(Check.OfService check) {
        ServiceBackend next = ServiceBackend.of(service(check.service()), check);
        List<Boolean> after = declaresPort(objects.after(), next);
        if (!after.isEmpty() && !after.contains(true) && declaredPortBefore(next.service(), check)) {
            throw new DeployException(
                    "no pod behind " + next.service() + " would have a port named " + next.targetPort());
        }
        return next;
    }

    private boolean declaredPortBefore(ObjectId service, Check.OfService check) {
        try {
            return objects.before()
                    .find(service)
                    .filter(old -> declaresPort(objects.before(), ServiceBackend.of(old, check))
                            .contains(true))
                    .isPresent();
        } catch (DeployException theServicePortIsNew) {
            return false;
        }
    }

    /** For each workload behind the Service, whether its template has the target port. */
    private static List<Boolean> declaresPort(ObjectGraph graph, ServiceBackend backend) {
        return graph.workloads()
                .filter(each -> backend.selects(each.id().namespace(), each.podLabels()))
                .map(each -> backend.portOf(KubeObject.of(each.template())).isPresent())
                .toList();
    }

    /** A name is printed as it is, so it is redacted here. */
    private ObjectId id(Check check, Set<ObjectId> taken) {
        String name = check instanceof Check.OfCommand
                ? "command"
                : context.events().redactor().message(check.toString()).toString();
        ObjectId id = new ObjectId("", DueCheck.KIND, namespace, name);
        for (int number = 2; !taken.add(id); number++) {
            id = new ObjectId("", DueCheck.KIND, namespace, name + " " + number);
        }
        return id;
    }

    /** The Service as it will be: the chart's, in the release's namespace or else in another, or one of the cluster. */
    private KubeObject service(String name) {
        ObjectId id = new ObjectId("", "Service", namespace, name);
        ObjectGraph declared = objects.after().and(objects.hooks());
        String known =
                Words.some(declared.ofKind("Service").map(KubeObject::name).toList());
        return declared.find(id)
                .or(() -> declared.ofKind("Service")
                        .filter(each -> each.name().equals(name))
                        .findFirst())
                .or(() -> objects.before().has(id)
                        ? Optional.empty()
                        : context.cluster().get(ApiResource.SERVICES, id))
                .orElseThrow(() -> new DeployException(
                        "there is no " + id + (known.isEmpty() ? "" : "; the release has " + known)));
    }
}
