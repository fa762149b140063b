package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.util.Lists;
import java.util.List;

/** The rule for a kind whose pods decide its readiness. It also tells the tracker how that kind runs its pods. */
public interface WorkloadRule extends ReadinessRule {
    /** The kinds that the rule reads, which are watched from before the apply. */
    default List<ApiResource> children() {
        return List.of(ApiResource.PODS);
    }

    /** The objects that own the workload's pods directly: its ReplicaSets, or else the workload itself. */
    default List<KubeObject> podOwners(KubeObject workload, ClusterView cluster) {
        boolean viaReplicaSets = children().contains(ApiResource.REPLICA_SETS);
        return viaReplicaSets ? cluster.ownedBy(workload, ApiResource.REPLICA_SETS) : List.of(workload);
    }

    /** The workload's pods of every revision, terminating and ended ones too. */
    default List<KubeObject> pods(KubeObject workload, ClusterView cluster) {
        return Lists.flatMap(podOwners(workload, cluster), owner -> cluster.ownedBy(owner, ApiResource.PODS));
    }

    /** Whether the pod, which this one of the {@link #podOwners} owns, is known to be of an earlier revision. */
    default boolean isOld(KubeObject pod, KubeObject podOwner, KubeObject workload) {
        return false;
    }

    /** The step that an update in several steps has reached. A new step counts as progress. */
    default String currentStep(KubeObject workload) {
        return "";
    }

    /** Whether the update is in a step that changes no pod, such as a pause or an analysis, and so has not stalled. */
    default boolean isInQuietStep(KubeObject workload) {
        return false;
    }

    /** Whether the workload takes its pod template from the other, which then needs no replicas of its own. */
    default boolean usesTemplateOf(KubeObject workload, KubeObject other) {
        return false;
    }

    /** The rule to use during a rollback. */
    default WorkloadRule restoring() {
        return this;
    }

    /** Whether this rule must pass even if the policy has a {@code ready} expression for the workload. */
    default boolean isMandatory() {
        return false;
    }

    /** Whether two revision hashes or numbers are both set, and differ. */
    static boolean differ(String one, String other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }
}
