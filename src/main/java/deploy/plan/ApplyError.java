package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The server's refusal of one change, in words that people can read. */
public record ApplyError(ObjectChange change, ApiException error) {
    private static final Set<String> STATEFUL_SET_MAY_CHANGE = Set.of("""
            replicas ordinals template updateStrategy persistentVolumeClaimRetentionPolicy minReadySeconds
            revisionHistoryLimit""".split("\\s+"));

    /** Rethrows a passing failure, which is no answer about the object. A webhook that is down counts as an answer. */
    public static void throwIfTransient(ApiException error) {
        if (error.isTransient() && !error.isWebhookDown()) {
            throw error;
        }
    }

    public boolean isImmutable() {
        return error.reason() == Reason.IMMUTABLE_FIELD && change.live().isPresent();
    }

    /** Admission refuses to grow a PVC whose StorageClass does not allow it, and has no error code for that. */
    public boolean needsNewPvc() {
        return change.id().is("PersistentVolumeClaim")
                && (isImmutable() || error.getMessage().contains("can be resized"));
    }

    public String describe() {
        List<String> frozen = isImmutable() && change.id().is("StatefulSet") ? frozenFields(change) : List.of();
        if (!frozen.isEmpty()) {
            return String.join(", ", frozen) + ": field is immutable";
        }
        if (!error.isInvalid() || error.causes().isEmpty()) {
            return Words.clip(error.getMessage().replaceAll("\\s*\n\\s*", "; "), 1000);
        }
        return error.causes().stream().limit(5).map(ApplyError::describe).collect(Collectors.joining("; "));
    }

    /** The server quotes the whole value, which for an immutable field or a bad patch can be the whole object. */
    private static String describe(ApiException.Cause cause) {
        boolean longQuote = cause.message().length() - cause.detail().length() > 100;
        return cause.field() + ": " + Words.clip(longQuote ? cause.detail() : cause.message(), 400);
    }

    /** The server does not say which of a StatefulSet's fields it means. */
    static List<String> frozenFields(ObjectChange change) {
        JsonNode live = change.live().orElseThrow().at("/spec");
        JsonNode target = change.after().at("/spec");
        Set<String> fields = new LinkedHashSet<>(Lists.concat(target.propertyNames(), live.propertyNames()));
        fields.removeIf(
                field -> STATEFUL_SET_MAY_CHANGE.contains(field) || isMet(live.path(field), target.path(field)));
        return Lists.map(fields, field -> "spec." + field);
    }

    private static boolean isMet(JsonNode live, JsonNode target) {
        return Json.contains(live, target) && (!live.isArray() || live.size() == target.size());
    }
}
