package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.EventTime;
import deploy.readiness.MissingObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.pod.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Why the API server does not let a controller create its pods. */
public final class PodCreationErrors {
    static final String GRACE_KEY = "refused";

    private PodCreationErrors() {}

    /**
     * Reads the ReplicaFailure condition of a ReplicaSet or ReplicationController. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/replicaset/replica_set_utils.go
     */
    public static List<Problem> inStatus(OwnedPods pods) {
        Condition failure = pods.owner().condition("ReplicaFailure");
        boolean refused = failure.isTrue()
                && failure.reason().equals("FailedCreate")
                && pods.list().size() < pods.owner().number("/spec/replicas", 1);
        if (!refused) {
            return List.of();
        }
        // The condition stays as it is through a back-off that doubles, and each new try shows only as an event.
        Instant since = failure.since().orElse(Instant.MAX);
        boolean repeatsShow = pods.snapshot().predatesApply(since)
                && pods.snapshot().cluster().mayListEvents(pods.owner().namespace());
        return List.of(problem(failure.message(), repeatsShow ? EventTime.latest(refusals(pods)) : Instant.MAX, pods));
    }

    private static Stream<KubeObject> refusals(OwnedPods pods) {
        return pods.snapshot().cluster().warningsAbout(pods.owner()).stream()
                .filter(event -> event.text("/reason").equals("FailedCreate"));
    }

    /** Reads the FailedCreate events of a controller that has no such condition. Call it only when a pod is missing. */
    static List<Problem> inEvents(OwnedPods pods) {
        if (pods.areForbidden()) {
            return List.of();
        }
        List<KubeObject> created = pods.all();
        if (!pods.snapshot().cluster().mayListEvents(pods.owner().namespace())) {
            return created.isEmpty() && pods.owner().number("/status/failed", 0) == 0 ? unexplained() : List.of();
        }
        Instant lastSuccess = created.stream()
                .map(PodCreationErrors::clearsErrorsBefore)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return refusals(pods)
                .filter(event -> !EventTime.of(event).isBefore(lastSuccess))
                .reduce((older, newer) -> newer)
                .map(event -> List.of(problem(event.text("/message"), EventTime.of(event), pods)))
                .orElse(List.of());
    }

    /**
     * Errors before this time are over. Times are in whole seconds, so an error in the second of a pod's creation is
     * taken to be about another pod, unless this pod has ended.
     */
    private static Instant clearsErrorsBefore(KubeObject pod) {
        return pod.created().plusSeconds(PodPhase.isActive(pod) ? 0 : 1);
    }

    private static List<Problem> unexplained() {
        String advice = "Its events say why, but this account may not list them. Check quotas and admission policies.";
        return List.of(Problem.persistent(GRACE_KEY, true, "no pod has been created", advice));
    }

    /**
     * A refusal counts if its quota or ServiceAccount is still the obstacle or, if that is unknown, if it is recent.
     */
    private static Problem problem(String message, Instant lastTry, OwnedPods pods) {
        Problem refused = problem(message, pods).lacking(MissingObject.namedIn(message));
        boolean holds = AdmissionErrors.stillApplies(message, pods.snapshot())
                .orElse(!pods.snapshot().predatesApply(lastTry));
        return holds ? refused : refused.unconfirmed("that may be over, but its controller has not tried again yet");
    }

    /**
     * Controllers keep only the text of the API error. Each phrase has a space, so it cannot match an object's name.
     */
    private static Problem problem(String message, OwnedPods pods) {
        // Each attempt names another pod, so the name is removed to keep the message the same.
        String cause = "its pods are refused: " + message.replaceFirst("^.*pods? \"[^\"]+\" is forbidden: ", "");
        boolean quota = message.contains("exceeded quota");
        if (message.contains("failed calling webhook") || (quota && isFreeingQuota(pods))) {
            return Problem.waiting(cause).with(quota ? Reason.EXCEEDED_QUOTA : Reason.OTHER);
        }
        // Another workload that is starting gives back the quota of its old pods.
        if (quota) {
            return Problem.persistent(GRACE_KEY, true, cause, "Raise the quota, or ask for less.")
                    .with(Reason.EXCEEDED_QUOTA);
        }
        String advice = "Correct the pod template, or what it refers to.";
        return Problem.persistent(GRACE_KEY, message.contains("not found"), cause, advice);
    }

    /** Terminating pods hold their quota, and a new pod that becomes ready lets an old one go. */
    private static boolean isFreeingQuota(OwnedPods pods) {
        List<KubeObject> all = owners(pods)
                .flatMap(owner -> pods.snapshot().cluster().ownedBy(owner, ApiResource.PODS).stream())
                .toList();
        boolean oldOnesRemain =
                all.stream().filter(PodPhase::isActive).count() > pods.list().size();
        return all.stream().anyMatch(KubeObject::isTerminating)
                || (oldOnesRemain && pods.list().stream().anyMatch(Pod::isStarting));
    }

    /** The workload itself, or all its ReplicaSets. */
    private static Stream<KubeObject> owners(OwnedPods pods) {
        KubeObject workload = pods.snapshot().live();
        return workload.uid().equals(pods.owner().uid())
                ? Stream.of(workload)
                : pods.snapshot().owned(ApiResource.REPLICA_SETS).stream();
    }
}
