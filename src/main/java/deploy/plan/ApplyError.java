package deploy.plan;

import deploy.apply.fields.Change;
import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Words;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the server's "no" to one change. */
public record ApplyError(Change change, ApiException error) implements DryRun.Trial {
    private static final Pattern IMMUTABLE = Pattern.compile(
            "immutable|updates to statefulset spec|may not change|may not be changed|cannot change roleRef|updates to \\w+ are forbidden");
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

    public String describe() {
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
