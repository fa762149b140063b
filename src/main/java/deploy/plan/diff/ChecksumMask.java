package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Masks the checksums with which charts restart their pods. Whoever has the chart can try passwords against the checksum
 * of a Secret, and a plan has more readers than the cluster has.
 */
public record ChecksumMask(Set<String> checksums) {
    /** A SHA-256, whole or cut to fit a label, or a SHA-512. */
    private static final Pattern LONG_HASH = Pattern.compile("\\p{XDigit}{63,128}");

    /** Even a few digits of a hash rule out most guesses. Digits alone are a number, and letters alone a word. */
    private static final Pattern SHORT_HASH = Pattern.compile("(?=.*\\d)(?=.*[a-f])(?!\\d+e\\d$)[\\da-f]{6,}");

    /** Also in decimal, as from adler32sum, in base64, or after its algorithm's name. */
    private static final Pattern ANY_HASH =
            Pattern.compile("(\\w+[:-])?(\\p{XDigit}{4,}|(?=.*\\d)[A-Za-z\\d+/]{20,}=*)");

    private static final Pattern NAMES_HASH =
            Pattern.compile("(?i)checksum|(hash|sha|sum|digest|md5|crc|fingerprint)\\d*($|/)"
                    + "|(hash|sha\\d*)[-_.](secret|config|setting|env|values)");
    private static final Pattern NAMES_SETTINGS = Pattern.compile("(?i)checksum|secret|config|setting|env|values");

    /** The id of a commit, an image or an account is worth showing. */
    private static final Pattern NAMES_ID = Pattern.compile(
            "(?i)(^|[^a-z])(git|vcs|commit|build|image|tag|version|revision|release|ref|id)($|[^a-z])|(?-i:^git|ommit)");

    public static ChecksumMask of(List<KubeObject> objects) {
        return new ChecksumMask(objects.stream()
                .flatMap(ChecksumMask::namedValues)
                .filter(each -> isChecksum(each.getKey(), each.getValue()))
                .map(Map.Entry::getValue)
                .collect(Collectors.toSet()));
    }

    /** A chart may call its checksum anything, so a hash shows only if its name says that it is something else. */
    private static boolean isChecksum(String name, String value) {
        if (LONG_HASH.matcher(value).matches()) {
            return true;
        }
        if (NAMES_ID.matcher(name).find() && !NAMES_SETTINGS.matcher(name).find()) {
            return false;
        }
        return (NAMES_HASH.matcher(name).find() ? ANY_HASH : SHORT_HASH)
                .matcher(value)
                .matches();
    }

    public String apply(String value) {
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
