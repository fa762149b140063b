package deploy.plan;

import deploy.argo.RolloutPauses;
import deploy.argo.Rollouts;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.RunningPods;
import deploy.plan.fields.ObjectChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Warns of the changes that take down the stable version of an Argo Rollout, or that outlast the wait. */
record RolloutWarnings(RunningPods pods, RolloutPlanner planned) {
    /** @param waitsForSteps whether the run waits while the Rollouts go through their steps */
    List<String> find(boolean waitsForSteps) {
        List<String> warnings = new ArrayList<>();
        for (ObjectChange rollout : planned.rollouts()) {
            if (rollout.live().filter(Rollouts::hasStableVersion).isEmpty()) {
                continue;
            }
            if (waitsForSteps && !rollout.policy().skip() && planned.changesTemplate(rollout)) {
                RolloutPauses.longerThan(rollout.policy().tolerance().timeout(), rollout.desired())
                        .ifPresent(warnings::add);
            }
            if (planned.changesTemplate(rollout)
                    || !Rollouts.isPromoted(rollout.live().orElseThrow())) {
                promotedAtOnce(rollout).ifPresent(warnings::add);
                emptyUntilPromotion(rollout).ifPresent(warnings::add);
            }
        }
        return warnings;
    }

    /**
     * The controller takes an active Service without its hash for a first install. See shouldFullPromote in
     * https://github.com/argoproj/argo-rollouts/blob/master/rollout/sync.go
     */
    private Optional<String> promotedAtOnce(ObjectChange rollout) {
        KubeObject live = rollout.live().orElseThrow();
        Optional<ObjectId> active = Rollouts.activeService(rollout.desired());
        return active.filter(service -> !active.equals(Rollouts.activeService(live)))
                .filter(service -> live.number("/status/availableReplicas", 0) > 0)
                .filter(service -> planned.find(service)
                        .flatMap(ObjectChange::live)
                        .filter(Rollouts::selectsOneVersion)
                        .isEmpty())
                .map(service ->
                        rollout.id() + ": " + service + " becomes its active Service, so Argo Rollouts will promote"
                                + " the new version at once and stop the old pods, even if the new ones never become ready."
                                + " Change the active Service and the pod template in separate upgrades");
    }

    /** The hash in the selector keeps the Service on the stable pods, which do not get the new template's labels. */
    private Optional<String> emptyUntilPromotion(ObjectChange rollout) {
        return Rollouts.stableService(rollout.desired())
                .flatMap(planned::find)
                .filter(service ->
                        service.live().filter(Rollouts::selectsOneVersion).isPresent())
                .filter(service -> service.changes("/spec/selector"))
                .filter(service -> pods.readyBehind(service.after()).isEmpty()
                        && !pods.readyBehind(service.live().orElseThrow()).isEmpty())
                .map(service ->
                        service.id() + " will have no endpoints until " + rollout.id() + " is promoted, since its"
                                + " new selector does not match the stable pods. Add a label to the pods in one upgrade, and to"
                                + " the selector in the next");
    }
}
