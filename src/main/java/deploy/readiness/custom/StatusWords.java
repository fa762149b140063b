package deploy.readiness.custom;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words of a phase, a condition's type or a field's name, however they are joined. */
final class StatusWords {
    private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])");
    private static final Set<String> NEGATIONS = Set.of("no", "not", "non", "without");

    private StatusWords() {}

    /** Splits text into lower-case words: {@code TLSNotReady} and {@code tls_not_ready} both give tls, not, ready. */
    static List<String> of(String text) {
        Stream<MatchResult> words = WORD.matcher(text).results();
        return words.map(word -> word.group().toLowerCase(Locale.ROOT)).toList();
    }

    static boolean isNegated(List<String> words) {
        return words.stream().anyMatch(NEGATIONS::contains);
    }

    static boolean endsIn(List<String> words, Collection<String> endings) {
        return !words.isEmpty() && endings.contains(words.get(words.size() - 1));
    }
}
