package deploy.plan.check;

import deploy.health.DueCheck;
import deploy.health.ServiceBackend;
import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.report.Events;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries the port forwarding that a plan's checks will need, since RBAC or a proxy may not let it through. */
public record PortForwardAccess(KubeClient cluster) {
    /** One lost connection is a blip. A proxy that cuts WebSockets cuts every one. */
    private static final int TRIES = 3;
    /** For a rollback or `wait`, whose other faults stop nothing or have been reported already. */
    public void require(Plan plan, Events events) {
        Map<ObjectId, String> faults =
                new LinkedHashMap<>(plan.withFaults(faults(plan)).faults());
        faults.keySet().removeIf(id -> !id.is(DueCheck.KIND));
        faults.replaceAll((id, why) ->
                why + ". To go on without this check, leave it out of --check, DEPLOY_CHECK and the policy file");
        Plan.refuse("nothing was changed: ", faults, events);
    }

    Map<ObjectId, String> faults(Plan plan) {
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        for (Operation.RunChecks run :
                Lists.filter(plan.all(Operation.RunChecks.class), Operation.RunChecks::failsTheRun)) {
            List<Optional<String>> refusals =
                    Parallel.map(run.checks(), check -> check.backend().flatMap(backend -> refusal(backend, TRIES)));
            for (int i = 0; i < refusals.size(); i++) {
                ObjectId id = run.checks().get(i).id();
                refusals.get(i).ifPresent(why -> faults.put(id, why));
            }
        }
        return faults;
    }

    /** RBAC is asked before the pod is looked for, so where none serves yet, a pod that does not exist will do. */
    private Optional<String> refusal(ServiceBackend backend, int tries) {
        try {
            Optional<KubeObject> pod = backend.servingPods(cluster).stream().findFirst();
            String name = pod.map(KubeObject::name).orElse(backend.service().name() + "-not-there-yet");
            cluster.forward(
                            backend.service().namespace(),
                            name,
                            pod.flatMap(backend::portOf).orElse(backend.port()))
                    .close();
            return Optional.empty();
        } catch (ApiException e) {
            if (e.isRbacDenied()) {
                return Optional.of(
                        e.getMessage() + ". A check needs list on pods, and get and create on pods/portforward");
            }
            // One pod that has just gone, or whose node is down, says nothing about the next ones.
            boolean passes = e.isNotFound() || e.code() == 500 || e.code() == 503 || e.code() == 429;
            return passes
                    ? Optional.empty()
                    : Optional.of("port forwarding is not let through, perhaps by a proxy without WebSockets: "
                            + e.getMessage());
        } catch (IOException e) {
            return tries > 1
                    ? refusal(backend, tries - 1)
                    : Optional.of("port forwarding is not let through: " + e.getMessage());
        }
    }
}
