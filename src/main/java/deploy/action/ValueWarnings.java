package deploy.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.release.Release;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds supplied values that will probably not do what the user means. These are guesses, so they only warn. */
final class ValueWarnings {
    private static final int MOST_NAMED = 10;
    private static final Pattern WORD = Pattern.compile("[.\"]([\\w-]+)(?=(\\.\\w+)?)");

    private final Release next;
    private final List<String> typos = new ArrayList<>();
    private @Nullable Set<String> templateWords;

    private ValueWarnings(Release next) {
        this.next = next;
    }

    /** @param previous the revision that the upgrade starts from */
    static List<String> of(Release next, Optional<Release> previous) {
        ValueWarnings warnings = new ValueWarnings(next);
        warnings.findTypos(List.of(), next.config(), next.json().at("/chart/values"));
        List<String> dropped =
                previous.map(old -> dropped("", old.config(), next.config())).orElse(List.of());
        List<String> found =
                new ArrayList<>(warnings.typos.stream().limit(MOST_NAMED).toList());
        if (!dropped.isEmpty()) {
            String more = dropped.size() > MOST_NAMED ? " and " + (dropped.size() - MOST_NAMED) + " more" : "";
            found.add("this upgrade drops values that revision "
                    + previous.orElseThrow().revision() + " was given: "
                    + String.join(", ", dropped.stream().limit(MOST_NAMED).toList()) + more
                    + ". If that is not meant, --reset-then-reuse-values keeps them");
        }
        return found;
    }

    private static List<String> dropped(String prefix, JsonNode before, JsonNode after) {
        List<String> paths = new ArrayList<>();
        before.forEachEntry((key, value) -> {
            if (value.isObject() && (after.path(key).isObject() || !after.has(key))) {
                paths.addAll(dropped(prefix + key + ".", value, after.path(key)));
            } else if (!after.has(key)) {
                paths.add(prefix + key);
            }
        });
        return paths;
    }

    private void findTypos(List<String> path, JsonNode supplied, JsonNode defaults) {
        supplied.forEachEntry((key, value) -> {
            if (defaults.path(key).isObject()) {
                findTypos(Lists.concat(path, List.of(key)), value, defaults.path(key));
            } else if (!defaults.has(key)
                    && !defaults.isEmpty()
                    && hasFixedKeys(path, defaults)
                    && !words().contains(key)) {
                String prefix = path.stream().map(step -> step + ".").collect(Collectors.joining());
                Lists.first(List.copyOf(defaults.propertyNames()), known -> !supplied.has(known) && isNear(key, known))
                        .ifPresent(known -> typos.add(
                                "the chart has no value " + prefix + key + ": did you mean " + prefix + known + "?"));
            }
        });
    }

    /**
     * A template names some key of such a map, as in image.tag, where it takes a free-form map whole. A record lacks the
     * templates of subcharts, so there the look of the keys decides.
     */
    private boolean hasFixedKeys(List<String> path, JsonNode defaults) {
        if (path.isEmpty()) {
            return true;
        }
        boolean inSubchart = Lists.any(
                Json.items(next.json(), "/chart/metadata/dependencies"),
                each -> List.of(Json.text(each, "/name"), Json.text(each, "/alias"))
                        .contains(path.get(0)));
        return inSubchart
                ? defaults.propertyNames().stream().allMatch(key -> key.matches("[a-z][A-Za-z0-9]*"))
                : defaults.propertyNames().stream()
                        .anyMatch(key -> words().contains(path.get(path.size() - 1) + "." + key));
    }

    /** Each field and quoted word in the templates, such as tag, and each pair of fields, such as image.tag. */
    private Set<String> words() {
        if (templateWords == null) {
            templateWords = new HashSet<>();
            for (String data : Json.texts(next.json(), "/chart/templates", "/data")) {
                Matcher word = WORD.matcher(new String(Base64.getDecoder().decode(data), UTF_8));
                while (word.find()) {
                    templateWords.add(word.group(1));
                    templateWords.add(word.group(1) + Objects.toString(word.group(2), ""));
                }
            }
        }
        return templateWords;
    }

    /** Keys that differ only in their numbers, such as ipv4 and ipv6, are meant to differ. */
    private static boolean isNear(String key, String known) {
        String one = plain(key);
        String other = plain(known);
        if (one.equals(other)) {
            return true;
        }
        int length = Math.min(one.length(), other.length());
        if (length < 3
                || Math.abs(one.length() - other.length()) > 2
                || one.replaceAll("\\d", "").equals(other.replaceAll("\\d", ""))) {
            return false;
        }
        boolean sameLetters = Arrays.equals(
                one.chars().sorted().toArray(), other.chars().sorted().toArray());
        return Words.edits(one, other) <= (sameLetters || length >= 10 ? 2 : length >= 4 ? 1 : 0);
    }

    private static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    }
}
