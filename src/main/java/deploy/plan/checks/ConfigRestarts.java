package deploy.plan.checks;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.model.Reference;
import deploy.plan.Plan;
import deploy.util.Json;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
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
    static final String ANNOTATION = "deploy/restarted-by-revision";

    /**
     * A ConfigMap or Secret.
     *
     * @param earlier each content that pods may have loaded
     */
    public record Settings(KubeObject next, List<JsonNode> earlier) {
        /** A run that failed may have written the content and not got as far as the restart. */
        static Settings of(Transition each) {
            List<JsonNode> declared = each.change().lastApplied().declarations();
            List<JsonNode> earlier = new ArrayList<>();
            earlier.add(each.before().map(KubeObject::json).orElseGet(Json::object));
            if (declared.size() > 1 && each.change().policy().ignoreFields().isEmpty()) {
                declared.stream()
                        .filter(JsonNode::isObject)
                        .filter(old -> !PodInputs.data(old).equals(PodInputs.data(each.change().desired().json())))
                        .forEach(earlier::add);
            }
            return new Settings(each.after(), earlier);
        }

        /** @param key empty for any */
        boolean changes(String key) {
            Map<String, String> data = PodInputs.data(next.json());
            return earlier.stream()
                    .map(PodInputs::data)
                    .anyMatch(old -> key.isEmpty() ? !old.equals(data) : !Objects.equals(old.get(key), data.get(key)));
        }
    }

    /**
     * @param fromHooks the settings that this run's pre hooks write
     * @param restored the revision that a rollback goes back to
     */
    public static ConfigRestarts of(Plan plan, List<Settings> fromHooks, int revision, OptionalInt restored) {
        Map<ObjectId, Settings> settings = new HashMap<>();
        fromHooks.forEach(each -> settings.put(each.next().id(), each));
        plan.changes().stream()
                .filter(change -> change.id().is("ConfigMap") || change.id().is("Secret"))
                .forEach(change -> settings.put(change.id(), Settings.of(Transition.of(change))));
        settings.values().removeIf(each -> !each.changes(""));

        List<Change> changes = new ArrayList<>();
        Map<ObjectId, List<ObjectId>> restarted = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>();
        for (Change change : plan.changes()) {
            List<ObjectId> stale = staleInputs(change, settings, plan);
            boolean wanted = !stale.isEmpty() && (change.policy().restartOnConfigChange() || undoesRestart(change, restored));
            if (wanted && new Workload(change.desired()).rollsPods()) {
                restarted.put(change.id(), stale);
                changes.add(stamped(change, revision));
                continue;
            }
            changes.add(change);
            List<ObjectId> uncovered = stale.stream()
                    .filter(id -> !isReloaded(change.desired(), Objects.requireNonNull(settings.get(id)).next()))
                    .toList();
            if (!uncovered.isEmpty() && !change.policy().skip()) {
                notes.add(change.id() + " will not restart, so its pods may keep the old settings of " + Words.some(uncovered)
                        + (new Workload(change.desired()).rollsPods()
                                ? "; --restart-on-config-change restarts them along with such a change"
                                : "; it is paused, or its update strategy replaces no pods"));
            }
        }
        return new ConfigRestarts(
                new Plan(changes, plan.removal(), plan.keptKeys(), plan.leftovers(), plan.faults()), restarted, notes);
    }

    /** The changing settings that a workload's pods read, if nothing else replaces those pods. */
    private static List<ObjectId> staleInputs(Change change, Map<ObjectId, Settings> settings, Plan plan) {
        if (settings.isEmpty() || Workload.of(change.desired()).filter(Workload::isLongRunning).isEmpty()) {
            return List.of();
        }
        Transition each = Transition.of(change);
        Workload workload = each.workload().orElseThrow();
        boolean hasPods = (workload.wantsPods() && each.workloadBefore().filter(Workload::wantsPods).isPresent())
                || plan.desired().stream().anyMatch(other -> Workload.isRollout(other)
                        && other.text("/spec/workloadRef/name").equals(change.id().name()));
        List<ObjectId> read = Reference.readByPods(workload.object());
        return each.changesTemplate() || !hasPods
                ? List.of()
                : PodInputs.of(workload).stream()
                        .filter(input -> read.contains(input.target())
                                && settings.containsKey(input.target())
                                && Objects.requireNonNull(settings.get(input.target())).changes(input.key()))
                        .map(Reference::target)
                        .distinct()
                        .toList();
    }

    /** Pods that were restarted for later settings get the old ones back, whatever the rollback's own flags. */
    private static boolean undoesRestart(Change change, OptionalInt restored) {
        JsonNode annotations = change.live().orElseThrow().at("/spec/template/metadata/annotations");
        return restored.isPresent() && Json.number(annotations.path(ANNOTATION), "", 0) > restored.getAsInt();
    }

    private static Change stamped(Change change, int revision) {
        return change.withDesired(
                change.resource(),
                change.desired().edit(json -> json.withObject("/spec/template/metadata/annotations")
                        .put(ANNOTATION, String.valueOf(revision))));
    }

    /** By Stakater's Reloader or by Wave. */
    private static boolean isReloaded(KubeObject workload, KubeObject settings) {
        Map<String, String> notes = Json.strings(workload.json(), "/spec/template/metadata/annotations");
        notes.putAll(workload.annotations());
        String ofKind = settings.kind().toLowerCase(Locale.ROOT) + ".reloader.stakater.com/";
        return !settings.annotation("reloader.stakater.com/ignore").equals("true")
                && (Stream.of("reloader.stakater.com/auto", ofKind + "auto", "wave.pusher.com/update-on-config-change")
                                .anyMatch(key -> "true".equals(notes.get(key)))
                        || ("true".equals(notes.get("reloader.stakater.com/search"))
                                && settings.annotation("reloader.stakater.com/match").equals("true"))
                        || List.of(notes.getOrDefault(ofKind + "reload", "").strip().split("\\s*,\\s*"))
                                .contains(settings.name()));
    }
}
