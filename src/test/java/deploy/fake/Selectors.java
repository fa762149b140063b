package deploy.fake;

import deploy.model.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Label and field selectors. */
final class Selectors {
    private static final Pattern TERM = Pattern.compile("(!?)([^\\s!=]+)\\s*(?:(!=|==?|in|notin)\\s*\\(?([^)]*)\\)?)?");

    private Selectors() {}

    static Predicate<KubeObject> of(String labels, String fields) {
        return object ->
                matches(labels, key -> Optional.ofNullable(object.labels().get(key)))
                        && matches(fields, key -> Optional.of(object.text("/" + key.replace('.', '/'))));
    }

    private static boolean matches(String selector, Function<String, Optional<String>> lookUp) {
        return selector.isEmpty()
                || Stream.of(selector.split(",(?![^(]*\\))")).allMatch(term -> holds(term.strip(), lookUp));
    }

    private static boolean holds(String text, Function<String, Optional<String>> lookUp) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw new StatusError(400, "BadRequest", "unable to parse requirement: " + text);
        }
        Optional<String> value = lookUp.apply(term.group(2));
        if (term.group(3) == null) {
            return value.isPresent() == term.group(1).isEmpty();
        }
        boolean listed = value.filter(List.of(term.group(4).split("\\s*,\\s*"))::contains)
                .isPresent();
        return listed != term.group(3).matches("!=|notin");
    }
}
