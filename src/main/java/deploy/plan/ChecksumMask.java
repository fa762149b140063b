package deploy.plan;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Masks the checksums with which charts restart their pods. Whoever has the chart can try passwords against the checksum
 * of a Secret, and a plan has more readers than the cluster has.
 */
record ChecksumMask(Set<String> checksums) {
    /** A SHA-256, whole or cut to fit a label, or a SHA-512. A commit's id is shorter, and worth showing. */
    private static final Pattern LONG_HASH = Pattern.compile("\\p{XDigit}{63,128}");

    private static final Pattern HASH = Pattern.compile("\\p{XDigit}{8,}");
    private static final Pattern OF_SETTINGS =
            Pattern.compile("(?i)checksum|(secret|config|env|values).*(hash|sha|sum)");

    static ChecksumMask of(List<KubeObject> objects) {
        Set<String> checksums = new HashSet<>();
        objects.stream()
                .flatMap(ChecksumMask::namedValues)
                .filter(each -> (OF_SETTINGS.matcher(each.getKey()).find() ? HASH : LONG_HASH)
                        .matcher(each.getValue())
                        .matches())
                .forEach(each -> checksums.add(each.getValue()));
        return new ChecksumMask(checksums);
    }

    String apply(String value) {
        return checksums.contains(value) ? "(checksum)" : value;
    }

    private static Stream<Map.Entry<String, String>> namedValues(KubeObject object) {
        return Stream.concat(
                Stream.of("annotations", "labels", "podAnnotations")
                        .flatMap(field -> object.json().findValues(field).stream())
                        .flatMap(map -> Json.strings(map, "").entrySet().stream()),
                object.json().findValues("env").stream()
                        .flatMap(list -> Json.items(list, "").stream())
                        .map(variable -> Map.entry(Json.text(variable, "/name"), Json.text(variable, "/value"))));
    }
}
