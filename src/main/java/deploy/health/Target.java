package deploy.health;

import deploy.model.KubeObject;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Container;
import deploy.util.Lists;
import java.util.Optional;

/**
 * What one check asks: a pod, a URL or a command.
 *
 * @param workload the object of the release that the pod belongs to, if it does
 */
record Target(DueCheck check, Optional<KubeObject> pod, Optional<TrackedResource> workload) {
    String key() {
        return check.id() + " " + pod.map(KubeObject::uid).orElse("");
    }

    /** A pod without a probe is called ready before it listens, and a load balancer learns of new pods late. */
    boolean mayStillStart() {
        return pod.stream().noneMatch(each -> Lists.any(Container.of(each), Container::isProbed));
    }
}
