package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Masks the checksums with which charts restart their pods. Whoever has the chart can try passwords against the checksum
 * of a Secret, and a plan has more readers than the cluster has.
 */
public record ChecksumMask(Set<String> checksums) {
    /** A SHA-256, whole or cut to fit a label, or a SHA-512. */
    private static final Pattern LONG_HASH = Pattern.compile("\\p{XDigit}{63,128}");

    /** Even a few digits of a hash rule out most guesses. Digits alone are a number, and letters alone a word. */
    private static final Pattern SHORT_HASH = Pattern.compile("(?=.*\\d)(?=.*[a-f])(?!\\d+e\\d$)[\\da-f]{6,}");

    /** A hash may also be in decimal, as from adler32sum, in base64, or after its algorithm's name. */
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
        List<Map.Entry<String, String>> named = new ArrayList<>();
        for (KubeObject object : objects) {
            for (String field : List.of("annotations", "labels", "podAnnotations")) {
                object.json()
                        .findValues(field)
                        .forEach(map -> named.addAll(Json.strings(map, "").entrySet()));
            }
            for (JsonNode variable : Lists.flatMap(object.json().findValues("env"), list -> Json.items(list, ""))) {
                named.add(Map.entry(Json.text(variable, "/name"), Json.text(variable, "/value")));
            }
        }
        named.removeIf(each -> !isChecksum(each.getKey(), each.getValue()));
        return new ChecksumMask(Set.copyOf(Lists.map(named, Map.Entry::getValue)));
    }

    /** A chart may call its checksum anything, so a hash shows only if its name says that it is something else. */
    private static boolean isChecksum(String name, String value) {
        if (LONG_HASH.matcher(value).matches()) {
            return true;
        }
        if (NAMES_ID.matcher(name).find() && !NAMES_SETTINGS.matcher(name).find()) {
            return false;
        }
        Pattern hash = NAMES_HASH.matcher(name).find() ? ANY_HASH : SHORT_HASH;
        return hash.matcher(value).matches();
    }

    public String apply(String value) {
        return checksums.contains(value) ? "(checksum)" : value;
    }
}
