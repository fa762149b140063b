package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.Decision;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import java.util.Optional;

/**
 * One object before and after the apply.
 *
 * @param after with the fields that others have set and that stay
 */
record Transition(ObjectChange change, KubeObject after) {
    /** Always as a patch, since a replacement lacks the server's defaults and would seem to change them all. */
    static Transition of(ObjectChange change) {
        return new Transition(change, Decision.of(change, false).target());
    }

    ObjectId id() {
        return change.id();
    }

    Optional<KubeObject> before() {
        return change.live();
    }

    boolean isSkipped() {
        return change.policy().skip();
    }

    /** The empty pointer stands for the whole object. A new object changes everywhere. */
    boolean changes(String pointer) {
        return before().filter(live -> Json.same(live.at(pointer), after.at(pointer)))
                .isEmpty();
    }

    Optional<Workload> workload() {
        return workloadOf(after);
    }

    /** Empty for a custom resource whose controller is not known to make pods from its template as it stands. */
    static Optional<Workload> workloadOf(KubeObject object) {
        return Workload.of(object).filter(workload -> !object.id().isCustom() || Rollouts.is(object.id()));
    }

    Optional<Workload> workloadBefore() {
        return before().flatMap(Transition::workloadOf);
    }

    boolean changesTemplate() {
        return changes(after.is("Pod") ? "/spec" : after.is("CronJob") ? "/spec/jobTemplate" : "/spec/template");
    }
}
