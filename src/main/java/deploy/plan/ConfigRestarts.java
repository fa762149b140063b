package deploy.plan;

import deploy.argo.Rollouts;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.release.History;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The workloads whose settings change while their pod template does not, and what becomes of them.
 *
 * @param changes all the changes, with the restarts in them
 * @param notes a warning for each changed password beside a PVC, and for each workload that keeps its pods
 */
record ConfigRestarts(List<ObjectChange> changes, List<Operation.AnnounceRestart> operations, List<String> notes) {
    /** On the pod template, and never in the manifest. It holds a revision's number, which tells nothing of a Secret. */
    private static final String ANNOTATION = "deploy/restarted-by-revision";

    private static final String POD_ANNOTATIONS = "/spec/template/metadata/annotations";

    static ConfigRestarts of(Changes plan, RevisionTarget target, AppliedObjects applied, History history) {
        Map<ObjectId, PodConfig> settings = new HashMap<>();
        List<ObjectChange> declared = Lists.filter(plan.changes(), change -> isConfig(change.desired()));
        List<PodConfig> all =
                Lists.concat(ofPreHooks(plan, target, applied, history), Lists.map(declared, PodConfig::of));
        for (PodConfig config : all) {
            if (config.changes("")) {
                settings.put(config.id(), config);
            }
        }
        // An undo is about what the failed run did, and a run that restarted nothing left the old settings loaded.
        boolean undo = plan.objects().purpose() == ReleaseObjects.Purpose.UNDO;
        List<ObjectChange> changes = new ArrayList<>();
        List<Operation.AnnounceRestart> restarted = new ArrayList<>();
        List<String> passwords = new ChangedPasswords(plan, all).warnings();
        List<String> notes = new ArrayList<>(passwords);
        for (ObjectChange change : plan.changes()) {
            List<PodConfig> stale = staleInputs(change, settings, plan);
            boolean canRestart = !stale.isEmpty() && new Workload(change.desired()).rollsPods();
            Optional<ObjectChange> rolled = Optional.empty();
            if (canRestart || (target.restore().isPresent() && change.changesPodTemplate())) {
                rolled = withRestoredStamp(change, target);
            }
            if (canRestart && change.policy().restartOnConfigChange() && !undo) {
                rolled = rolled.or(() -> Optional.of(change.editing(stamp(target.number()))));
            }
            changes.add(rolled.orElse(change));
            if (canRestart && rolled.isPresent()) {
                restarted.add(new Operation.AnnounceRestart(change.id(), Lists.map(stale, PodConfig::id)));
            } else if (!undo && !change.policy().skip()) {
                note(change.desired(), stale, passwords.isEmpty()).ifPresent(notes::add);
            }
        }
        return new ConfigRestarts(changes, restarted, notes);
    }

    /** A hook may have replaced the live object by now, so its earlier content is taken from the records. */
    private static List<PodConfig> ofPreHooks(
            Changes plan, RevisionTarget target, AppliedObjects applied, History history) {
        return DueHook.objectsOf(target.hooks().pre(), plan.objects().hooks()).stream()
                .filter(ConfigRestarts::isConfig)
                .map(config -> new PodConfig(config, applied.hooksThatMade(config, history.sinceLastGood())))
                .toList();
    }

    private static boolean isConfig(KubeObject object) {
        return object.isAny("ConfigMap", "Secret");
    }

    /** @param advises false beside a changed password, since the flag would restart every pod that reads it */
    private static Optional<String> note(KubeObject workload, List<PodConfig> stale, boolean advises) {
        List<PodConfig> uncovered = Lists.filter(stale, each -> !each.areReloadedFor(workload));
        if (uncovered.isEmpty()) {
            return Optional.empty();
        }
        String advice = new Workload(workload).rollsPods()
                ? "--restart-on-config-change restarts them along with such a change"
                : "it is paused, or its update strategy replaces no pods";
        return Optional.of(workload.id() + " will not restart, so its pods may keep the old settings of "
                + Words.some(Lists.map(uncovered, PodConfig::id)) + (advises ? "; " + advice : ""));
    }

    /** The changing settings that a workload's pods read, if nothing else replaces those pods. */
    private static List<PodConfig> staleInputs(ObjectChange change, Map<ObjectId, PodConfig> settings, Changes plan) {
        Optional<Workload> declared = ObjectChange.knownWorkload(change.desired());
        if (settings.isEmpty() || declared.filter(Workload::isLongRunning).isEmpty() || change.changesPodTemplate()) {
            return List.of();
        }
        Workload workload = change.workload().orElseThrow();
        boolean hasPods = (workload.wantsPods()
                        && change.liveWorkload().filter(Workload::wantsPods).isPresent())
                || plan.objects().after().objects().stream()
                        .anyMatch(other -> Rollouts.workloadRef(other).equals(Optional.of(change.id())));

        List<Reference> inputs = hasPods ? Reference.readByPods(workload.object()) : List.of();
        return inputs.stream()
                .flatMap(input ->
                        Stream.ofNullable(settings.get(input.target())).filter(each -> each.changes(input.key())))
                .distinct()
                .toList();
    }

    /** The workloads that these changes leave with a stamp. */
    static Map<ObjectId, Integer> after(List<ObjectChange> changes) {
        Map<ObjectId, Integer> stamps = new HashMap<>();
        changes.forEach(
                change -> stamps.put(change.id(), stampOf(change.decision().target())));
        stamps.values().removeIf(stamp -> stamp == 0);
        return stamps;
    }

    /**
     * A rollback puts back the stamp that its revision had, whatever its own flags. The pods get the old settings, and the
     * controller goes back to the ReplicaSet of that revision, which may still be serving. Empty if the stamp is the same.
     */
    private static Optional<ObjectChange> withRestoredStamp(ObjectChange change, RevisionTarget target) {
        int live = change.live().map(ConfigRestarts::stampOf).orElse(0);
        return target.restore()
                .map(restore -> restore.source().recoveryState().restarts().getOrDefault(change.id(), 0))
                .filter(earlier -> earlier != live)
                .map(earlier -> earlier == 0 ? change.alsoApplied(stamp(live)) : change.editing(stamp(earlier)));
    }

    /** The revision that last restarted the workload; 0 if none has. */
    private static int stampOf(KubeObject workload) {
        return (int) Json.number(workload.at(POD_ANNOTATIONS).path(ANNOTATION), "", 0);
    }

    private static Consumer<ObjectNode> stamp(int revision) {
        return json -> json.withObject(POD_ANNOTATIONS).put(ANNOTATION, String.valueOf(revision));
    }

    /**
     * A ConfigMap or Secret, as pods see it change.
     *
     * @param earlier each content that pods may have loaded
     */
    record PodConfig(KubeObject next, List<JsonNode> earlier) {
        /** A run that failed may have written the content and not got as far as the restart. */
        static PodConfig of(ObjectChange each) {
            List<JsonNode> declared = each.lastApplied().declarations();
            List<JsonNode> earlier = new ArrayList<>();
            earlier.add(each.live().map(KubeObject::json).orElseGet(Json::object));
            if (declared.size() > 1 && each.policy().ignoreFields().isEmpty()) {
                Map<String, String> data = Reference.data(each.desired().json());
                earlier.addAll(Lists.filter(declared, old -> old.isObject() && !data.equals(Reference.data(old))));
            }
            return new PodConfig(each.after(), earlier);
        }

        ObjectId id() {
            return next.id();
        }

        /** @param key empty for any */
        boolean changes(String key) {
            Map<String, String> data = Reference.data(next.json());
            return earlier.stream()
                    .map(Reference::data)
                    .anyMatch(old -> key.isEmpty() ? !old.equals(data) : !Objects.equals(old.get(key), data.get(key)));
        }

        /** Whether Stakater's Reloader or Wave restarts the workload when these settings change. */
        boolean areReloadedFor(KubeObject workload) {
            Map<String, String> notes = Json.strings(workload.json(), POD_ANNOTATIONS);
            notes.putAll(workload.annotations());
            String ofKind = next.kind().toLowerCase(Locale.ROOT) + ".reloader.stakater.com/";
            boolean automatic = Stream.of(
                            "reloader.stakater.com/auto", ofKind + "auto", "wave.pusher.com/update-on-config-change")
                    .anyMatch(key -> "true".equals(notes.get(key)));
            boolean searched = "true".equals(notes.get("reloader.stakater.com/search"))
                    && next.annotation("reloader.stakater.com/match").equals("true");
            String[] listed = notes.getOrDefault(ofKind + "reload", "").strip().split("\\s*,\\s*");
            return !next.annotation("reloader.stakater.com/ignore").equals("true")
                    && (automatic || searched || List.of(listed).contains(next.name()));
        }
    }
}
