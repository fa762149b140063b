package deploy.redact;

import java.util.regex.MatchResult;
import java.util.stream.IntStream;

/** A part of a text. */
record Span(int start, int end) {
    int length() {
        return end - start;
    }

    String of(String text) {
        return text.substring(start, end);
    }

    /** The first group that has matched. */
    static Span ofGroup(MatchResult match) {
        int group = IntStream.rangeClosed(1, match.groupCount())
                .filter(each -> match.start(each) >= 0)
                .findFirst()
                .orElse(0);
        return new Span(match.start(group), match.end(group));
    }
}
