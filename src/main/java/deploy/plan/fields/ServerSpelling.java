package deploy.plan.fields;

import deploy.model.Quantities;
import deploy.util.Json;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Tells a declared value as the API server stores it from a value that someone has changed. */
final class ServerSpelling {
    /** Fields that Go leaves out when they are false, 0 or {}. For any other field those values mean something. */
    private static final Set<String> OMITTED_WHEN_ZERO = Set.of("""
            hostIPC hostNetwork hostPID readOnly stdin stdinOnce tty paused publishNotReadyAddresses globalDefault
            hostPort nodePort healthCheckNodePort initialDelaySeconds minReadySeconds
            deprecated preserveUnknownFields priority nullable uniqueItems exclusiveMinimum exclusiveMaximum
            x-kubernetes-int-or-string x-kubernetes-embedded-resource properties
            labels annotations data binaryData nodeSelector matchLabels selector limits requests hard parameters
            volumeAttributes""".split("\\s+"));

    private static final Set<String> QUANTITY_MAPS = Set.of("""
            limits requests hard capacity overhead min max default defaultRequest maxLimitRequestRatio
            emptyDir target resourceFieldRef""".split("\\s+"));

    private ServerSpelling() {}

    /** Whether `live` is `declared` with defaults added, zero values left out and quantities in their canonical form. */
    static boolean isStoredFormOf(JsonNode declared, JsonNode live, String parent, String field) {
        if (declared.isNull()) {
            return true;
        }
        if (live.isMissingNode() || live.isNull()) {
            return isOmitted(declared, parent, field);
        }
        if (declared.isObject()) {
            return live.isObject()
                    && declared.propertyNames().stream()
                            .allMatch(key -> isStoredFormOf(declared.path(key), live.path(key), field, key));
        }
        if (declared.isArray()) {
            return live.isArray()
                    && live.size() == declared.size()
                    && IntStream.range(0, live.size())
                            .allMatch(i -> isStoredFormOf(declared.path(i), live.path(i), parent, field));
        }
        return Json.same(declared, live) || (QUANTITY_MAPS.contains(parent) && isSameQuantity(declared, live));
    }

    /** Whether the value leaves the field to the server or a controller. */
    static boolean isEmpty(JsonNode declared, String field) {
        if (declared.isString()) {
            return declared.asString().isEmpty();
        }
        boolean isPort = OMITTED_WHEN_ZERO.contains(field) && field.endsWith("Port");
        return declared.isArray() ? declared.isEmpty() : isPort && isZero(declared);
    }

    private static boolean isOmitted(JsonNode declared, String parent, String field) {
        boolean storesEmptyValues = ThreeWayMerge.OPEN_MAPS.contains(parent) && !parent.equals("metadata");
        return !storesEmptyValues
                && (isEmpty(declared, field) || (OMITTED_WHEN_ZERO.contains(field) && isZero(declared)));
    }

    private static boolean isZero(JsonNode value) {
        return value.isObject()
                ? value.valueStream().allMatch(JsonNode::isNull)
                : Json.text(value, "").matches("false|0");
    }

    private static boolean isSameQuantity(JsonNode one, JsonNode other) {
        return Quantities.of(one).isPresent() && Quantities.of(one).equals(Quantities.of(other));
    }
}
