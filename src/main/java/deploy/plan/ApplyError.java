package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The server's refusal of one change, in words that people can read. */
public record ApplyError(ObjectChange change, ApiException error) {
    private static final Set<String> STATEFUL_SET_MAY_CHANGE = Set.of(
            "replicas",
            "ordinals",
            "template",
            "updateStrategy",
            "persistentVolumeClaimRetentionPolicy",
            "minReadySeconds",
            "revisionHistoryLimit");

    public boolean isImmutable() {
        return error.reason() == Reason.IMMUTABLE_FIELD && change.live().isPresent();
    }

    /** Admission refuses to grow a PVC whose StorageClass does not allow it, and has no error code for that. */
    public boolean needsNewPvc() {
        return change.id().is("PersistentVolumeClaim")
                && (isImmutable() || error.getMessage().contains("can be resized"));
    }

    public String describe() {
        if (isImmutable()
                && change.id().is("StatefulSet")
                && !frozenFields(change).isEmpty()) {
            return String.join(", ", frozenFields(change)) + ": field is immutable";
        }
        if (!error.isInvalid() || error.causes().isEmpty()) {
            return Words.clip(error.getMessage().replaceAll("\\s*\n\\s*", "; "), 1000);
        }
        // The server quotes the whole value, which for an immutable field or a bad patch can be the whole object.
        return error.causes().stream()
                .limit(5)
                .map(cause -> cause.field() + ": "
                        + Words.clip(
                                cause.message().length() - cause.detail().length() > 100
                                        ? cause.detail()
                                        : cause.message(),
                                400))
                .collect(Collectors.joining("; "));
    }

    /** The server does not say which of a StatefulSet's fields it means. */
    static List<String> frozenFields(ObjectChange change) {
        JsonNode live = change.live().orElseThrow().at("/spec");
        JsonNode target = change.after().at("/spec");
        return Stream.concat(target.propertyNames().stream(), live.propertyNames().stream())
                .distinct()
                .filter(field -> !STATEFUL_SET_MAY_CHANGE.contains(field))
                .filter(field -> !Json.contains(live.path(field), target.path(field))
                        || (live.path(field).isArray()
                                && live.path(field).size() != target.path(field).size()))
                .map(field -> "spec." + field)
                .toList();
    }
}
