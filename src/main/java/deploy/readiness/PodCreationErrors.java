package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Why the API server does not let a controller create its pods. */
final class PodCreationErrors {
    private static final String SUBJECT = "refused";

    private PodCreationErrors() {}

    /** For ReplicaSets and their like, which say so in a condition. */
    static List<Problem> inStatus(Pods pods) {
        KubeObject.Condition failure = pods.owner().condition("ReplicaFailure");
        boolean refused = failure.isTrue()
                && failure.reason().equals("FailedCreate")
                && pods.list().size() < pods.owner().number("/spec/replicas", 1);
        return refused ? List.of(refusal(failure.message(), pods)) : List.of();
    }

    /** For controllers that say so only in an event. The caller has seen that a pod is due and missing. */
    static List<Problem> inEvents(Pods pods) {
        if (pods.areHidden()) {
            return List.of();
        }
        ClusterView around = pods.snapshot().around();
        List<KubeObject> made = around.ownedBy(pods.owner(), ApiResource.PODS);
        if (!around.canSeeEvents(pods.owner().namespace())) {
            return made.isEmpty() && pods.owner().number("/status/failed", 0) == 0 ? unexplained() : List.of();
        }
        Instant lastSuccess = made.stream()
                .map(PodCreationErrors::refutesUntil)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return around.warningsAbout(pods.owner()).stream()
                .filter(event -> event.text("/reason").equals("FailedCreate"))
                .filter(event -> !EventTime.of(event).isBefore(lastSuccess))
                .reduce((older, newer) -> newer)
                .map(event -> List.of(refusal(event.text("/message"), pods)))
                .orElse(List.of());
    }

    /** Times are in whole seconds. A refusal in a pod's own second is of a sibling, unless the pod has since ended. */
    private static Instant refutesUntil(KubeObject pod) {
        return pod.time("/metadata/creationTimestamp").orElse(Instant.EPOCH).plusSeconds(Pod.isActive(pod) ? 0 : 1);
    }

    private static List<Problem> unexplained() {
        return List.of(Problem.standing(
                SUBJECT,
                true,
                "no pod has been created",
                "Its events say why, but this account may not list them. Check quotas and admission policies."));
    }

    private static Problem refusal(String message, Pods pods) {
        // Each try names another pod.
        String cause = "its pods are refused: " + message.replaceFirst("^.*pods? \"[^\"]+\" is forbidden: ", "");
        boolean quota = message.contains("exceeded quota");
        if (message.contains("failed calling webhook") || (quota && isFreeingQuota(pods))) {
            return Problem.waiting(cause);
        }
        // Another workload that is starting gives back the quota of its old pods.
        return quota
                ? Problem.standing(SUBJECT, true, cause, "Raise the quota, or ask for less.")
                : Problem.standing(
                        SUBJECT,
                        message.contains("not found"),
                        cause,
                        "Correct the pod template, or what it refers to.");
    }

    /** Terminating pods hold their quota, and a new pod that becomes ready lets an old one go. */
    private static boolean isFreeingQuota(Pods pods) {
        List<KubeObject> all = owners(pods)
                .flatMap(owner -> pods.snapshot().around().ownedBy(owner, ApiResource.PODS).stream())
                .toList();
        boolean oldOnesRemain =
                all.stream().filter(Pod::isActive).count() > pods.list().size();
        return all.stream().anyMatch(KubeObject::isTerminating)
                || (oldOnesRemain && pods.list().stream().anyMatch(Pod::isStarting));
    }

    /** The workload itself, or all its ReplicaSets. */
    private static Stream<KubeObject> owners(Pods pods) {
        KubeObject workload = pods.snapshot().live();
        return workload.uid().equals(pods.owner().uid())
                ? Stream.of(workload)
                : pods.snapshot().around().ownedBy(workload, ApiResource.REPLICA_SETS).stream();
    }
}
