package deploy.release;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a later run needs to know, and Helm's record has no place for. It lives in one annotation, which Helm ignores or
 * drops, so each part errs on the safe side when it is missing. docs/reference/stored-formats.md has the format.
 *
 * @param startedAt when the run that made the revision began
 * @param undoable the run promised to remove what it creates if it fails
 * @param found objects new to the release that were already in the cluster
 * @param policy the part of the policy file that a rollback follows
 * @param rollouts what this run found had become of the Argo Rollouts of earlier revisions
 * @param restarts for each workload that carries a restart for new settings, the revision that restarted it
 * @param lookups the Secrets outside the release that its templates read, whose values its manifest may hold
 * @param unready the objects over which the revision failed
 */
public record RecoveryState(
        Optional<Instant> startedAt,
        Stage stage,
        boolean undoable,
        Set<ObjectId> found,
        RetainedObjects leftovers,
        Optional<JsonNode> policy,
        Map<Integer, RolloutState> rollouts,
        Map<ObjectId, Integer> restarts,
        Set<ObjectId> lookups,
        Set<ObjectId> unready) {
    public static final RecoveryState NONE = new RecoveryState(
            Optional.empty(),
            Stage.APPLIED,
            false,
            Set.of(),
            RetainedObjects.NONE,
            Optional.empty(),
            Map.of(),
            Map.of(),
            Set.of(),
            Set.of());

    private static final int VERSION = 3;

    /** How far a revision got. */
    public enum Stage {
        /** Any of its objects may have been written. */
        APPLIED,
        /** It stopped before its apply, where Helm would have gone on to it. */
        REFUSED,
        /** It stopped in a pre hook. */
        HOOK_FAILED,
        /** A first install that --atomic has removed, but for what was kept. */
        UNINSTALLED;

        public boolean wroteObjects() {
            return this == APPLIED || this == UNINSTALLED;
        }
    }

    /** Ordered from best to worst. A revision passes while its Rollout is paused, so only a later run learns the outcome. */
    public enum RolloutState {
        PROMOTED,
        UNPROMOTED,
        ABORTED
    }

    /** For a revision that has ended, with nothing left to undo. */
    public RecoveryState settled(Stage reached, RetainedObjects left) {
        return new RecoveryState(
                startedAt, reached, false, Set.of(), left, policy, rollouts, restarts, lookups, Set.of());
    }

    public RecoveryState withLookups(Collection<ObjectId> secrets) {
        return new RecoveryState(
                startedAt, stage, undoable, found, leftovers, policy, rollouts, restarts, Set.copyOf(secrets), unready);
    }

    public RecoveryState failedAt(Stage reached, Set<ObjectId> notReady) {
        return new RecoveryState(
                startedAt,
                reached,
                undoable && reached != Stage.REFUSED,
                found,
                leftovers,
                policy,
                rollouts,
                restarts,
                lookups,
                notReady);
    }

    public String encode() {
        if (equals(NONE)) {
            return "";
        }
        ObjectNode json = Json.object()
                .put("version", VERSION)
                .put("stage", Event.word(stage))
                .put("undoable", undoable);
        startedAt.ifPresent(time -> json.put("startedAt", time.toString()));
        json.putArray("found").addAll(found.stream().map(RecoveryState::encode).toList());
        json.putArray("leftovers")
                .addAll(leftovers.objects().stream().map(KubeObject::json).toList());
        ArrayNode passwords = json.putArray("passwords");
        for (RetainedObjects.Password each : leftovers.passwords()) {
            List.of(each.pvc().namespace(), each.pvc().name(), each.secret().name(), each.key())
                    .forEach(passwords.addArray()::add);
        }
        json.putArray("lookups").addAll(Lists.map(lookups, RecoveryState::encode));
        json.putArray("unready").addAll(Lists.map(unready, RecoveryState::encode));
        policy.ifPresent(stored -> json.set("ordering", stored));
        rollouts.forEach(
                (revision, state) -> json.withObjectProperty("rollouts").put(revision.toString(), Event.word(state)));
        restarts.forEach((id, revision) -> json.withArrayProperty("restarts")
                .addObject()
                .put("revision", revision)
                .set("workload", encode(id)));
        return ReleaseCodec.encode(json);
    }

    /** Version 2 lacks restarts, lookups and unready, and version 1 also lacks startedAt, stage, passwords and rollouts. */
    public static RecoveryState decode(String encoded) {
        JsonNode json = ReleaseCodec.decodeIfReadable(encoded);
        Map<Integer, RolloutState> rollouts = new HashMap<>();
        Json.strings(json, "/rollouts").forEach((revision, state) -> {
            if (revision.matches("[1-9]\\d{0,8}")) {
                rollouts.put(Integer.valueOf(revision), named(state, RolloutState.PROMOTED));
            }
        });
        Map<ObjectId, Integer> restarts = new HashMap<>();
        Json.items(json, "/restarts")
                .forEach(
                        each -> restarts.put(decodeId(each.path("workload")), (int) Json.number(each, "/revision", 0)));
        RetainedObjects leftovers = new RetainedObjects(
                Lists.map(Lists.filter(Json.items(json, "/leftovers"), JsonNode::isObject), KubeObject::of),
                Set.copyOf(Lists.map(Json.items(json, "/passwords"), RecoveryState::decodePassword)));
        Set<ObjectId> found = Set.copyOf(Lists.map(Json.items(json, "/found"), RecoveryState::decodeId));
        Stage stage = named(Json.text(json, "/stage"), Stage.APPLIED);
        Optional<Instant> startedAt = Json.time(json, "/startedAt");
        return new RecoveryState(
                startedAt,
                stage,
                Json.flag(json, "/undoable"),
                found,
                leftovers,
                json.optional("ordering"),
                rollouts,
                restarts,
                Set.copyOf(Lists.map(Json.items(json, "/lookups"), RecoveryState::decodeId)),
                Set.copyOf(Lists.map(Json.items(json, "/unready"), RecoveryState::decodeId)));
    }

    private static <T extends Enum<T>> T named(String word, T otherwise) {
        return Stream.of(otherwise.getDeclaringClass().getEnumConstants())
                .filter(each -> Event.word(each).equals(word))
                .findFirst()
                .orElse(otherwise);
    }

    static JsonNode encode(ObjectId id) {
        return Json.array().add(id.group()).add(id.kind()).add(id.namespace()).add(id.name());
    }

    static ObjectId decodeId(JsonNode id) {
        return new ObjectId(Json.text(id, "/0"), Json.text(id, "/1"), Json.text(id, "/2"), Json.text(id, "/3"));
    }

    private static RetainedObjects.Password decodePassword(JsonNode entry) {
        String namespace = Json.text(entry, "/0");
        return new RetainedObjects.Password(
                new ObjectId("", "PersistentVolumeClaim", namespace, Json.text(entry, "/1")),
                new ObjectId("", "Secret", namespace, Json.text(entry, "/2")),
                Json.text(entry, "/3"));
    }
}
