package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The workloads whose settings change while their pod template does not, and what becomes of them.
 *
 * @param plan with the restarts in it
 * @param restarted each with the ConfigMaps and Secrets that are the reason
 * @param notes about those that keep their pods
 */
public record ConfigRestarts(Plan plan, Map<ObjectId, List<ObjectId>> restarted, List<String> notes) {
    /** On the pod template, and never in the manifest. It holds a revision's number, which tells nothing of a Secret. */
    private static final String ANNOTATION = "deploy/restarted-by-revision";

    /**
     * @param fromHooks the settings that this run's pre hooks write
     * @param restored the revision that a rollback goes back to
     */
    public static ConfigRestarts of(Plan plan, List<PodConfig> fromHooks, int revision, OptionalInt restored) {
        Map<ObjectId, PodConfig> settings = changing(plan, fromHooks);
        // An undo is about what the failed run did, and a run that restarted nothing left the old settings loaded.
        boolean undo = plan.removal().purpose() == Removal.Purpose.UNDO;
        List<ObjectChange> changes = new ArrayList<>();
        Map<ObjectId, List<ObjectId>> restarted = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>();
        for (ObjectChange change : plan.changes()) {
            List<PodConfig> stale = staleInputs(change, settings, plan);
            boolean restarts = !stale.isEmpty()
                    && new Workload(change.desired()).rollsPods()
                    && ((change.policy().restartOnConfigChange() && !undo) || undoesRestart(change, restored));
            changes.add(restarts ? stamped(change, revision) : change);
            if (restarts) {
                restarted.put(change.id(), stale.stream().map(PodConfig::id).toList());
            } else if (!undo && !change.policy().skip()) {
                note(change.desired(), stale).ifPresent(notes::add);
            }
        }
        return new ConfigRestarts(
                new Plan(changes, plan.removal(), plan.keptKeys(), plan.leftovers(), plan.faults()), restarted, notes);
    }

    private static Map<ObjectId, PodConfig> changing(Plan plan, List<PodConfig> fromHooks) {
        Stream<PodConfig> declared = plan.changes().stream()
                .filter(change -> change.id().is("ConfigMap") || change.id().is("Secret"))
                .map(change -> PodConfig.of(Transition.of(change)));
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
    private static List<PodConfig> staleInputs(ObjectChange change, Map<ObjectId, PodConfig> settings, Plan plan) {
        if (settings.isEmpty()
                || Transition.workloadOf(change.desired())
                        .filter(Workload::isLongRunning)
                        .isEmpty()) {
            return List.of();
        }
        Transition each = Transition.of(change);
        Workload workload = each.workload().orElseThrow();
        boolean hasPods = (workload.wantsPods()
                        && each.workloadBefore().filter(Workload::wantsPods).isPresent())
                || plan.desired().stream()
                        .anyMatch(other -> Rollouts.workloadRef(other).equals(Optional.of(change.id())));

        return each.changesTemplate() || !hasPods
                ? List.of()
                : Reference.readByPods(workload.object()).stream()
                        .flatMap(input -> Stream.ofNullable(settings.get(input.target()))
                                .filter(found -> found.changes(input.key())))
                        .distinct()
                        .toList();
    }

    /** Pods that were restarted for later settings get the old ones back, whatever the rollback's own flags. */
    private static boolean undoesRestart(ObjectChange change, OptionalInt restored) {
        JsonNode annotations = change.live().orElseThrow().at("/spec/template/metadata/annotations");
        return restored.isPresent() && Json.number(annotations.path(ANNOTATION), "", 0) > restored.getAsInt();
    }

    private static ObjectChange stamped(ObjectChange change, int revision) {
        return change.withDesired(
                change.resource(),
                change.desired()
                        .edit(json -> json.withObject("/spec/template/metadata/annotations")
                                .put(ANNOTATION, String.valueOf(revision))));
    }
}
