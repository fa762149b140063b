package deploy.argo;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.release.History;
import deploy.release.RecoveryState.RolloutState;
import deploy.release.Revision;
import deploy.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import tools.jackson.databind.JsonNode;

/** Finds out what has become of the Argo Rollouts of the good revisions, which may have passed while paused. */
public record RolloutStates(RunContext context, String namespace) {
    /** A restart for new settings makes another version of the same declared template. */
    private record PodTemplate(JsonNode declared, int restartedBy) {}
    /** By revision, for those that have the template which runs. It has to be asked before the next apply changes that. */
    public Map<Integer, RolloutState> find(History history) {
        List<Revision> applied = history.sinceLastGood().stream()
                .filter(revision -> revision.recoveryState().stage().wroteObjects())
                .toList();
        if (history.lastGood().isEmpty() || applied.isEmpty()) {
            return Map.of();
        }
        Revision running = applied.get(applied.size() - 1);
        boolean allPromoted =
                history.rollouts(Map.of()).values().stream().allMatch(state -> state == RolloutState.PROMOTED);
        Map<Integer, RolloutState> states = new HashMap<>();
        for (KubeObject rollout : Lists.filter(objects(running), object -> Rollouts.is(object.id()))) {
            Optional<RolloutState> state = live(rollout).map(RolloutStates::stateOf);
            if (state.isPresent() && (state.get() != RolloutState.PROMOTED || !allPromoted)) {
                history.succeeded().stream()
                        .takeWhile(revision -> template(rollout, revision).equals(template(rollout, running)))
                        .forEach(same ->
                                states.merge(same.number(), state.get(), BinaryOperator.maxBy(Enum::compareTo)));
            }
        }
        return states;
    }

    private static RolloutState stateOf(KubeObject live) {
        if (RolloutStatus.isAbortedOnCurrentTemplate(live)) {
            return RolloutState.ABORTED;
        }
        boolean promoted = !Rollouts.hasStableVersion(live) || Rollouts.isPromoted(live);
        return promoted ? RolloutState.PROMOTED : RolloutState.UNPROMOTED;
    }

    private Optional<KubeObject> live(KubeObject rollout) {
        try {
            return context.discovery()
                    .findAnyVersion(rollout.apiVersion(), rollout.kind())
                    .flatMap(resource -> context.cluster()
                            .get(resource, resource.identify(rollout, namespace).namespace(), rollout.name()));
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The Rollout's own pod template in that revision, or that of the workload which it refers to. */
    private List<PodTemplate> template(KubeObject rollout, Revision revision) {
        String referred = rollout.text("/spec/workloadRef/kind") + "/" + rollout.text("/spec/workloadRef/name");
        return objects(revision).stream()
                .filter(object -> object.id().equals(rollout.id())
                        || object.id().toString().equals(referred))
                .map(object -> new PodTemplate(object.at("/spec/template"), restartedBy(object, revision)))
                .toList();
    }

    private int restartedBy(KubeObject workload, Revision revision) {
        return revision.recoveryState()
                .restarts()
                .getOrDefault(workload.inNamespace(namespace).id(), 0);
    }

    private static List<KubeObject> objects(Revision revision) {
        try {
            return revision.declared();
        } catch (Revision.Unreadable reportedByThePlan) {
            return List.of();
        }
    }
}
