package deploy.plan;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Promote;
import deploy.plan.Operation.StopScaleDown;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a plan does for its Argo Rollouts besides writing them. */
record RolloutPlanner(List<ObjectChange> changes) {
    /** A failed run may have left a {@link StopScaleDown} behind, so that value counts as one that the release applied. */
    static ObjectChange restoringScaleDown(ObjectChange change) {
        boolean stopped = Rollouts.scalesDown(change.desired())
                && change.live().filter(live -> !Rollouts.scalesDown(live)).isPresent();
        return stopped ? change.alsoApplied(Rollouts::stopScaleDown) : change;
    }

    List<Promote> promotions() {
        return Lists.map(rollouts(), rollout -> new Promote(rollout.id()));
    }

    /** Until it is deleted or changed, a Rollout would undo the replica count that the plan gives back to its Deployment. */
    List<StopScaleDown> scaleDownStops(List<Delete> deletes) {
        List<StopScaleDown> candidates = new ArrayList<>();
        deletes.stream()
                .filter(delete -> delete.when() != When.BEFORE_APPLY)
                .forEach(delete -> candidates.add(
                        new StopScaleDown(delete.permit().object().resource(), delete.live())));
        rollouts().stream()
                .filter(change -> change.live().isPresent() && !Rollouts.scalesDown(change.desired()))
                .forEach(change -> candidates.add(
                        new StopScaleDown(change.resource(), change.live().orElseThrow())));
        return Lists.filter(
                candidates,
                each -> Rollouts.scalesDown(each.rollout())
                        && workloadOf(each.rollout())
                                .filter(workload -> new Workload(workload.after()).wantsPods())
                                .isPresent());
    }

    List<ObjectChange> rollouts() {
        return Lists.filter(changes, change -> Rollouts.is(change.id()));
    }

    Optional<ObjectChange> find(ObjectId id) {
        return Lists.first(changes, change -> change.id().equals(id));
    }

    /** Whether the Rollout gets another pod template: its own, or that of the workload which it refers to. */
    boolean changesTemplate(ObjectChange rollout) {
        return rollout.changesPodTemplate()
                || workloadOf(rollout.desired())
                        .filter(ObjectChange::changesPodTemplate)
                        .isPresent();
    }

    private Optional<ObjectChange> workloadOf(KubeObject rollout) {
        return Rollouts.workloadRef(rollout).flatMap(this::find);
    }
}
