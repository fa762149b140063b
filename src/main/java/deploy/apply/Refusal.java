package deploy.apply;

import deploy.common.Json;
import deploy.common.Words;
import deploy.kube.ApiException;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the server's "no" to one change. */
record Refusal(Change change, ApiException error) {
    private static final Pattern IMMUTABLE = Pattern.compile(
            "immutable|updates to statefulset spec|may not change|may not be changed|cannot change roleRef|updates to \\w+ are forbidden");
    private static final Pattern TAKEN =
            Pattern.compile("already (allocated|defined|exists|in use|used|claimed)|conflict");
    private static final Set<String> STATEFUL_SET_MAY_CHANGE = Set.of(
            "replicas",
            "ordinals",
            "template",
            "updateStrategy",
            "persistentVolumeClaimRetentionPolicy",
            "minReadySeconds",
            "revisionHistoryLimit");
    private static final Set<String> HOLD_DATA =
            Set.of("PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition", "Namespace");

    boolean isImmutable() {
        return error.isInvalid()
                && change.live().isPresent()
                && IMMUTABLE.matcher(error.getMessage()).find();
    }

    /** Recreating must lose nothing: no data, and none of a StatefulSet's pods, which only its selector can adopt. */
    boolean isCuredByRecreating() {
        return isImmutable()
                && HOLD_DATA.stream().noneMatch(change.id()::is)
                && (!change.id().is("StatefulSet")
                        || Json.contains(
                                change.live().orElseThrow().at("/spec/template/metadata/labels"),
                                change.desired().at("/spec/selector/matchLabels")));
    }

    /** @param others what else this release creates, changes or deletes */
    boolean mayBeCuredBy(List<KubeObject> others) {
        String message = error.getMessage();
        boolean byAdmission = message.contains("denied the request") || message.contains("denied request");
        if (error.isWebhookDown() || others.stream().anyMatch(other -> Kinds.defines(other, change.desired()))) {
            return true;
        }
        List<ObjectId> ids = others.stream()
                .map(KubeObject::id)
                .filter(id -> !id.equals(change.id()))
                .toList();
        if (ids.stream()
                        .anyMatch(id -> id.is("Namespace")
                                && id.name().equals(change.id().namespace()))
                && (error.isNotFound() || error.isForbidden())) {
            return true;
        }
        if (error.isForbidden() && message.contains("cannot ") && message.contains(" resource \"")) {
            return false;
        }
        if (message.contains("quota")) {
            return ids.stream()
                    .anyMatch(id -> id.is("ResourceQuota")
                            || id.is("LimitRange")
                            || id.kind().equals(change.id().kind()));
        }
        if (TAKEN.matcher(message).find()
                && (byAdmission || change.id().is("Service") || change.id().is("PriorityClass"))) {
            return ids.stream().anyMatch(id -> id.kind().equals(change.id().kind()));
        }
        if (byAdmission && ids.stream().anyMatch(id -> id.group().equals("admissionregistration.k8s.io"))) {
            return true;
        }
        boolean aboutOthers = byAdmission || error.isNotFound() || error.isForbidden();
        return aboutOthers && ids.stream().anyMatch(id -> mentions(message, id.name()));
    }

    private static boolean mentions(String message, String name) {
        return message.contains(name)
                && Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])")
                        .matcher(message)
                        .find();
    }

    String describe() {
        if (isImmutable() && change.id().is("StatefulSet") && !frozenFields().isEmpty()) {
            return String.join(", ", frozenFields()) + ": field is immutable";
        }
        if (!error.isInvalid() || error.causes().isEmpty()) {
            return Words.clip(
                    error.getMessage()
                            .replaceFirst("^failed to create typed patch object \\([^)]*\\): (errors:\\s*)?", "")
                            .replaceAll("\\s*\n\\s*", "; "),
                    1000);
        }
        // An immutable field's message quotes its whole new value.
        return error.causes().stream()
                .limit(5)
                .map(cause -> cause.field() + ": "
                        + Words.clip(
                                cause.message()
                                        .replaceFirst(
                                                "(?s)^Invalid value: .{80,}: (field is immutable|may not|cannot)",
                                                "$1"),
                                400))
                .collect(Collectors.joining("; "));
    }

    String advice() {
        if (isCuredByRecreating()) {
            return "; --recreate-on-immutable deletes and creates it";
        }
        return isImmutable() ? "; it is never recreated, since data or pods would be lost" : "";
    }

    /** The server does not say which of a StatefulSet's fields it means. */
    private List<String> frozenFields() {
        KubeObject live = change.live().orElseThrow();
        KubeObject desired = change.desired();
        return Stream.concat(
                        desired.at("/spec").propertyNames().stream(), Stream.of("volumeClaimTemplates", "serviceName"))
                .distinct()
                .filter(field -> !STATEFUL_SET_MAY_CHANGE.contains(field))
                .filter(field -> {
                    var wanted = desired.at("/spec").path(field);
                    var actual = live.at("/spec").path(field);
                    return !Json.contains(actual, wanted) || (actual.isArray() && actual.size() != wanted.size());
                })
                .map(field -> "spec." + field)
                .toList();
    }
}
