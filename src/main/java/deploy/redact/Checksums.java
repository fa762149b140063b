package deploy.redact;

import deploy.util.Lists;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the checksums with which charts restart their pods. Whoever has the chart can try passwords against the checksum
 * of a Secret, and a plan has more readers than the cluster has.
 */
final class Checksums {
    /** A SHA-256, whole or cut to fit a label, or a SHA-512. The digest of an image is no checksum. */
    private static final Pattern LONG_HASH =
            Pattern.compile("(?<!@sha256:)(?<!\\p{XDigit})\\p{XDigit}{63,256}+(?!\\p{XDigit})");
    /** Even a few digits of a hash rule out most guesses. Digits alone are a number, and letters alone a word. */
    private static final Pattern SHORT_HASH = Pattern.compile("(?=.*\\d)(?=.*[a-f])(?!\\d+e\\d$)[\\da-f]{6,}");
    /** A hash may also be in decimal, as from adler32sum, in base64, or after its algorithm's name. */
    private static final Pattern ANY_HASH =
            Pattern.compile("(\\w+[:-])?(\\p{XDigit}{4,}|(?=.*\\d)[A-Za-z\\d+/]{20,}=*)");

    private static final Pattern NAMES_HASH = Pattern.compile(
            "(?i)checksum|(hash|sha|sum|digest|md5|crc|fingerprint)\\d*($|/)|(hash|sha\\d*)[-_.](secret|config|setting|env|values)");
    private static final Pattern NAMES_SETTINGS =
            Pattern.compile("(?i)checksum|secret|credential|config|setting|env|values");
    /** The id of a commit, an image or an account is worth showing. */
    private static final Pattern NAMES_ID = Pattern.compile(
            "(?i)(^|[^a-z])(git|vcs|commit|build|image|tag|version|revision|release|ref|id)($|[^a-z])|(?-i:^git|ommit)");

    private static final Pattern SETTING =
            Pattern.compile("(?<![\\w./-])([\\w./-]{3,80}+)[\"']?\\h*+[:=]\\h*+[\"']?([\\w+/=-]{4,200}+)");
    private static final Pattern HEX = Pattern.compile("\\p{XDigit}{6}");
    private static final Pattern IMAGE_PART = Pattern.compile("(?i)(image)?(digest|tag)");
    private static final int LONGEST_LABEL = 500;

    private Checksums() {}

    /** The checksums in the value of an annotation, a label or a variable. A chart may call its checksum anything. */
    static List<String> named(String name, String value) {
        if (value.length() < 4
                || value.length() > LONGEST_LABEL
                || (NAMES_ID.matcher(name).find()
                        && !NAMES_SETTINGS.matcher(name).find())) {
            return List.of();
        }
        boolean isHash = NAMES_HASH.matcher(name).find();
        if ((isHash ? ANY_HASH : SHORT_HASH).matcher(value).matches()) {
            return List.of(value);
        }
        // The parts of a UUID or of an object's name look like short hashes, so a part needs a name that says so.
        List<String> parts =
                isHash || NAMES_SETTINGS.matcher(name).find() ? List.of(value.split("\\W+", -1)) : List.of();
        return Lists.filter(parts, part -> SHORT_HASH.matcher(part).matches() && (isHash || part.length() >= 32));
    }

    /** The checksums in any text, such as an argument or a file. */
    static List<String> in(String key, String text) {
        if (text.length() < 12
                || !HEX.matcher(text).find()
                || IMAGE_PART.matcher(key).matches()) {
            return List.of();
        }
        Stream<String> ofSettings = SETTING.matcher(text)
                .results()
                .filter(setting -> NAMES_HASH.matcher(setting.group(1)).find()
                        && NAMES_SETTINGS.matcher(setting.group(1)).find())
                .flatMap(setting -> named(setting.group(1), setting.group(2)).stream());
        return Stream.concat(LONG_HASH.matcher(text).results().map(MatchResult::group), ofSettings)
                .toList();
    }
}
