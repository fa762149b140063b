package deploy.readiness.pod;

import deploy.expression.Reading;
import deploy.graph.Owner;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Tolerance;
import deploy.readiness.PodPhase;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A pod or custom resource that is starting, or was until lately. An app may crash only because it needs that.
 *
 * @param owners the UIDs of its owners
 * @param until when it became ready or finished, by the cluster's clock; {@link Instant#MAX} while it is starting
 */
public record Startup(ObjectId id, String uid, List<String> owners, Instant until) {
    /** Whether something that began at this time is young enough to be starting. No timeout counts as the default. */
    public static boolean isRecent(Instant began, Duration timeout, Instant now) {
        Duration limit = timeout.equals(Tolerance.FOREVER) ? Tolerance.DEFAULT.timeout() : timeout;
        return !began.plus(limit).isBefore(now);
    }

    /** Empty for a pod that is crashing, or that was ready and no longer is. A Job's pod starts until it has succeeded. */
    public static Optional<Startup> ofPod(KubeObject pod, Instant now) {
        List<Container> containers = Container.of(pod);
        boolean ofJob = Lists.any(Owner.of(pod), owner -> owner.kind().equals("Job"));
        if (ofJob && pod.text("/status/phase").equals("Succeeded")) {
            return Optional.of(of(pod, lastTransition(pod)));
        }
        if (!PodPhase.isActive(pod) || Lists.any(containers, container -> container.isCrashing(now))) {
            return Optional.empty();
        }
        if (ofJob || !(PodPhase.serves(pod) || PodPhase.hasFallenUnready(pod))) {
            return Optional.of(of(pod, Instant.MAX));
        }
        return PodPhase.serves(pod) ? PodPhase.ready(pod).since().map(time -> of(pod, time)) : Optional.empty();
    }

    public static Optional<Startup> ofCustomResource(KubeObject resource, Reading reading) {
        if (reading instanceof Reading.Waiting && !resource.isTerminating()) {
            return Optional.of(of(resource, Instant.MAX));
        }
        return reading instanceof Reading.Ready
                ? Optional.of(of(resource, lastTransition(resource)))
                : Optional.empty();
    }

    private static Instant lastTransition(KubeObject object) {
        return Condition.all(object.json()).stream()
                .flatMap(condition -> condition.since().stream())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    private static Startup of(KubeObject object, Instant until) {
        return new Startup(object.id(), object.uid(), Lists.map(Owner.of(object), Owner::uid), until);
    }
}
