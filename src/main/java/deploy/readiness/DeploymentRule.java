package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.KubeObject.Condition;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.util.Words;
import java.util.Comparator;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class DeploymentRule implements Rule {
    @Override
    public Status judge(Snapshot snapshot) {
        KubeObject deployment = snapshot.live();
        if (deployment.flag("/spec/paused")) {
            return new Ready("paused: its pods are not updated until it is resumed");
        }
        if (!snapshot.isObserved()) {
            return Pods.unobserved();
        }
        long desired = snapshot.desiredReplicas();
        long updated = deployment.number("/status/updatedReplicas", 0);
        long old = deployment.number("/status/replicas", 0) - updated;
        boolean counted =
                updated == desired && old == 0 && deployment.number("/status/availableReplicas", 0) >= desired;
        Optional<Pods> pods = newReplicaSet(snapshot).map(set -> Pods.of(set, snapshot));
        boolean hidden = !snapshot.around().canSee(ApiResource.REPLICA_SETS, deployment.namespace());
        if (counted && pods.map(found -> found.areProven(desired)).orElse(hidden || desired == 0)) {
            return Status.READY;
        }
        String awaited = updated >= desired && old > 0
                ? Words.count(old, "old pod") + " left"
                : "waiting for " + Words.count(desired, "available pod");
        Pending pending = pods.map(found -> found.pending(desired, PodCreationErrors.inStatus(found), awaited))
                .orElseGet(() -> withoutReplicaSet(deployment, awaited));
        return hasPassedItsDeadline(snapshot) ? pastDeadline(pending) : pending;
    }

    private static Pending withoutReplicaSet(KubeObject deployment, String awaited) {
        Condition progressing = deployment.condition("Progressing");
        return progressing.reason().equals("ReplicaSetCreateError")
                ? Pending.of(Problem.standing(
                        "refused", false, progressing.message(), "Check quotas and admission policies."))
                : Pending.because(awaited);
    }

    /** By template, as the controller finds it: under Recreate, the revision annotation lags behind. */
    private static Optional<KubeObject> newReplicaSet(Snapshot snapshot) {
        JsonNode template = templateWithoutHash(snapshot.live());
        return snapshot.around().ownedBy(snapshot.live(), ApiResource.REPLICA_SETS).stream()
                .filter(set -> templateWithoutHash(set).equals(template))
                .min(Comparator.comparing(set -> set.text("/metadata/creationTimestamp")))
                .or(() -> byRevision(snapshot));
    }

    /** An admission webhook may have changed the ReplicaSet's template. */
    private static Optional<KubeObject> byRevision(Snapshot snapshot) {
        String key = "deployment.kubernetes.io/revision";
        String revision = snapshot.live().annotation(key);
        return snapshot.around().ownedBy(snapshot.live(), ApiResource.REPLICA_SETS).stream()
                .filter(set -> snapshot.live().number("/status/updatedReplicas", 0) > 0)
                .filter(set -> !revision.isEmpty() && set.annotation(key).equals(revision))
                .findFirst();
    }

    private static JsonNode templateWithoutHash(KubeObject owner) {
        JsonNode template = owner.at("/spec/template").deepCopy();
        if (template.at("/metadata/labels") instanceof ObjectNode labels) {
            labels.remove("pod-template-hash");
        }
        return template;
    }

    /** A deadline that had passed before the apply belongs to an earlier attempt. */
    private static boolean hasPassedItsDeadline(Snapshot snapshot) {
        Condition progressing = snapshot.live().condition("Progressing");
        Condition before = snapshot.subject().applied().condition("Progressing");
        return progressing.reason().equals("ProgressDeadlineExceeded")
                && (snapshot.subject().origin() == TrackedResource.Origin.FOUND
                        || !progressing.json().equals(before.json()));
    }

    private static Status pastDeadline(Pending pending) {
        Problem worst = pending.worst();
        return new Failed(worst.saying("its progress deadline has passed: " + worst.cause()));
    }
}
