package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.Quantities;
import deploy.readiness.ClusterView;
import deploy.readiness.EventTime;
import deploy.readiness.Lookup;
import deploy.readiness.MissingObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.pod.Pod;
import deploy.util.Lists;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.StringNode;

/** Why the API server does not let a controller create its pods. */
public final class PodCreationErrors {
    static final String GRACE_KEY = "refused";

    private static final Pattern QUOTA = Pattern.compile("exceeded quota: (\\S+), requested: (\\S+), used: ");
    private static final Pattern ACCOUNT = Pattern.compile("serviceaccount \"([^\"]+)\" not found");

    private PodCreationErrors() {}

    /**
     * Reads the ReplicaFailure condition of a ReplicaSet or ReplicationController. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/replicaset/replica_set_utils.go
     */
    public static List<Problem> inStatus(OwnedPods pods) {
        Condition failure = pods.owner().condition("ReplicaFailure");
        boolean refused = failure.isTrue() && failure.reason().equals("FailedCreate");
        if (!refused || pods.list().size() >= pods.owner().number("/spec/replicas", 1)) {
            return List.of();
        }
        // The condition stays as it is through a back-off that doubles, and each new try shows only as an event.
        Instant since = failure.since().orElse(Instant.MAX);
        boolean repeatsShow = pods.snapshot().predatesApply(since)
                && pods.snapshot().cluster().mayListEvents(pods.owner().namespace());
        Instant lastTry = repeatsShow ? EventTime.latest(refusals(pods).stream()) : Instant.MAX;
        return List.of(problem(failure.message(), lastTry, pods));
    }

    static boolean isRefusal(Problem problem) {
        return problem.signal() instanceof Problem.Persistent persistent
                && persistent.key().equals(GRACE_KEY);
    }

    private static List<KubeObject> refusals(OwnedPods pods) {
        List<KubeObject> warnings = pods.snapshot().cluster().warningsAbout(pods.owner());
        return Lists.filter(warnings, event -> event.text("/reason").equals("FailedCreate"));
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
        List<Instant> successes = Lists.map(created, PodCreationErrors::clearsErrorsBefore);
        Instant lastSuccess = successes.isEmpty() ? Instant.EPOCH : Collections.max(successes);
        return Lists.last(refusals(pods), event -> !EventTime.of(event).isBefore(lastSuccess))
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

    /** A refusal counts if its quota or ServiceAccount is still the obstacle or, if that is unknown, it is recent. */
    private static Problem problem(String message, Instant lastTry, OwnedPods pods) {
        Problem refused = problem(message, pods).lacking(MissingObject.namedIn(message));
        boolean holds =
                stillApplies(message, pods.snapshot()).orElse(!pods.snapshot().predatesApply(lastTry));
        return holds ? refused : refused.unconfirmed("that may be over, but its controller has not tried again yet");
    }

    /** Controllers keep only the API error's text. Each phrase has a space, so it cannot match an object's name. */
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
        ClusterView cluster = pods.snapshot().cluster();
        List<KubeObject> all = Lists.flatMap(owners(pods), owner -> cluster.ownedBy(owner, ApiResource.PODS));
        boolean oldOnesRemain =
                all.stream().filter(PodPhase::isActive).count() > pods.list().size();
        return Lists.any(all, KubeObject::isTerminating) || (oldOnesRemain && Lists.any(pods.list(), Pod::isStarting));
    }

    /** The workload itself, or all its ReplicaSets. */
    private static List<KubeObject> owners(OwnedPods pods) {
        boolean direct = pods.snapshot().live().uid().equals(pods.owner().uid());
        return direct ? List.of(pods.snapshot().live()) : pods.snapshot().owned(ApiResource.REPLICA_SETS);
    }

    /** Whether the pod would be refused again for the same reason; empty if that cannot be told. */
    private static Optional<Boolean> stillApplies(String message, Snapshot snapshot) {
        Matcher quota = QUOTA.matcher(message);
        Matcher account = ACCOUNT.matcher(message);
        if (quota.find()) {
            Lookup lookup = snapshot.find(ApiResource.QUOTAS, quota.group(1));
            return ifKnown(lookup, lookup.holds(found -> isExceeded(found, quota.group(2))));
        }
        Lookup lookup = account.find() ? snapshot.find(ApiResource.SERVICE_ACCOUNTS, account.group(1)) : Lookup.UNKNOWN;
        return ifKnown(lookup, lookup.isAbsent());
    }

    private static Optional<Boolean> ifKnown(Lookup lookup, boolean answer) {
        return lookup.known() ? Optional.of(answer) : Optional.empty();
    }

    /** @param requested the amounts in the error, such as pods=1,requests.cpu=500m */
    private static boolean isExceeded(KubeObject quota, String requested) {
        for (String amount : requested.split(",")) {
            String[] pair = amount.split("=", 2);
            Optional<BigDecimal> hard = Quantities.of(quota.at("/spec/hard").path(pair[0]));
            if (pair.length == 2 && hard.isPresent()) {
                BigDecimal used =
                        Quantities.of(quota.at("/status/used").path(pair[0])).orElse(BigDecimal.ZERO);
                BigDecimal more = Quantities.of(StringNode.valueOf(pair[1])).orElse(BigDecimal.ZERO);
                if (used.add(more).compareTo(hard.get()) > 0) {
                    return true;
                }
            }
        }
        return false;
    }
}
