package deploy.plan;

import deploy.argo.Rollouts;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.release.History;
import deploy.util.Json;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The workloads whose settings change while their pod template does not, and what becomes of them.
 *
 * @param changes all the changes, with the restarts in them
 * @param notes a warning for each workload that keeps its pods
 */
record ConfigRestarts(List<ObjectChange> changes, List<Operation.AnnounceRestart> operations, List<String> notes) {
    /** On the pod template, and never in the manifest. It holds a revision's number, which tells nothing of a Secret. */
    private static final String ANNOTATION = "deploy/restarted-by-revision";

    static ConfigRestarts of(Changes plan, RevisionTarget target, History history) {
        Map<ObjectId, PodConfig> settings = changing(plan, ofPreHooks(plan, target, history));
        // An undo is about what the failed run did, and a run that restarted nothing left the old settings loaded.
        boolean undo = plan.objects().purpose() == ReleaseObjects.Purpose.UNDO;
        List<ObjectChange> changes = new ArrayList<>();
        List<Operation.AnnounceRestart> restarted = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (ObjectChange change : plan.changes()) {
            List<PodConfig> stale = staleInputs(change, settings, plan);
            boolean restarts = !stale.isEmpty()
                    && new Workload(change.desired()).rollsPods()
                    && ((change.policy().restartOnConfigChange() && !undo) || undoesRestart(change, target));
            changes.add(restarts ? stamped(change, target.number()) : change);
            if (restarts) {
                restarted.add(new Operation.AnnounceRestart(
                        change.id(), stale.stream().map(PodConfig::id).toList()));
            } else if (!undo && !change.policy().skip()) {
                note(change.desired(), stale).ifPresent(notes::add);
            }
        }
        return new ConfigRestarts(changes, restarted, notes);
    }

    /** A hook may have replaced the live object by now, so its earlier content is taken from the records. */
    private static List<PodConfig> ofPreHooks(Changes plan, RevisionTarget target, History history) {
        return DueHook.objectsOf(target.hooks().pre(), plan.objects().hooks()).stream()
                .filter(object -> object.is("ConfigMap") || object.is("Secret"))
                .map(config -> new PodConfig(
                        config,
                        history.sinceLastGood().stream()
                                .flatMap(revision -> revision.hooks().stream())
                                .filter(hook -> hook.declares(config))
                                .flatMap(hook -> hook.objects().stream())
                                .<JsonNode>map(object -> Normaliser.prepare(
                                                object,
                                                config.is("Secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS,
                                                config.namespace())
                                        .json())
                                .toList()))
                .toList();
    }

    private static Map<ObjectId, PodConfig> changing(Changes plan, List<PodConfig> fromHooks) {
        Stream<PodConfig> declared = plan.changes().stream()
                .filter(change -> change.id().is("ConfigMap") || change.id().is("Secret"))
                .map(PodConfig::of);
        return Stream.concat(fromHooks.stream(), declared)
                .filter(each -> each.changes(""))
                .collect(Collectors.toMap(PodConfig::id, each -> each, (early, late) -> late));
    }

    private static Optional<String> note(KubeObject workload, List<PodConfig> stale) {
        List<ObjectId> uncovered = stale.stream()
                .filter(each -> !each.areReloadedFor(workload))
                .map(PodConfig::id)
                .toList();
        if (uncovered.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                workload.id() + " will not restart, so its pods may keep the old settings of " + Words.some(uncovered)
                        + (new Workload(workload).rollsPods()
                                ? "; --restart-on-config-change restarts them along with such a change"
                                : "; it is paused, or its update strategy replaces no pods"));
    }

    /** The changing settings that a workload's pods read, if nothing else replaces those pods. */
    private static List<PodConfig> staleInputs(ObjectChange change, Map<ObjectId, PodConfig> settings, Changes plan) {
        if (settings.isEmpty()
                || ObjectChange.knownWorkload(change.desired())
                        .filter(Workload::isLongRunning)
                        .isEmpty()) {
            return List.of();
        }
        Workload workload = change.workload().orElseThrow();
        boolean hasPods = (workload.wantsPods()
                        && change.liveWorkload().filter(Workload::wantsPods).isPresent())
                || plan.objects().after().objects().stream()
                        .anyMatch(other -> Rollouts.workloadRef(other).equals(Optional.of(change.id())));

        return change.changesPodTemplate() || !hasPods
                ? List.of()
                : Reference.readByPods(workload.object()).stream()
                        .flatMap(input -> Stream.ofNullable(settings.get(input.target()))
                                .filter(found -> found.changes(input.key())))
                        .distinct()
                        .toList();
    }

    /** Pods that were restarted for later settings get the old ones back, whatever the rollback's own flags. */
    private static boolean undoesRestart(ObjectChange change, RevisionTarget target) {
        JsonNode annotations = change.live().orElseThrow().at("/spec/template/metadata/annotations");
        return target.restore()
                .filter(restore -> Json.number(annotations.path(ANNOTATION), "", 0)
                        > restore.source().number())
                .isPresent();
    }

    private static ObjectChange stamped(ObjectChange change, int revision) {
        return change.editing(json ->
                json.withObject("/spec/template/metadata/annotations").put(ANNOTATION, String.valueOf(revision)));
    }
}
