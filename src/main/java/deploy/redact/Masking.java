package deploy.redact;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces parts of one text, except where they lie inside a name that must stay whole. */
final class Masking {
    static final String SECRET = "***";

    private final String text;
    private final boolean sparesWholeNames;
    /** For each position, the farthest end of a name that begins there or earlier. */
    private final int[] nameEnds;

    private final @Nullable String[] replacements;

    /** @param sparesWholeNames whether a secret that is all of a name stays too */
    Masking(String text, List<Span> names, boolean sparesWholeNames) {
        this.text = text;
        this.sparesWholeNames = sparesWholeNames;
        this.nameEnds = new int[text.length()];
        this.replacements = new String[text.length()];
        names.forEach(name -> nameEnds[name.start()] = Math.max(nameEnds[name.start()], name.end()));
        for (int i = 1; i < nameEnds.length; i++) {
            nameEnds[i] = Math.max(nameEnds[i], nameEnds[i - 1]);
        }
    }

    void hide(Span span, String replacement) {
        if (span.length() > 0 && !isInName(span)) {
            Arrays.fill(replacements, span.start(), span.end(), replacement);
        }
    }

    /** Masking a part of a name would garble it, and give the secret away to anyone who knows the name. */
    private boolean isInName(Span span) {
        int end = nameEnds[span.start()];
        boolean beginsEarlier = span.start() > 0 && nameEnds[span.start() - 1] >= span.end();
        return end > span.end() || beginsEarlier || (sparesWholeNames && end == span.end());
    }

    String result() {
        StringBuilder masked = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            String replacement = replacements[i];
            if (replacement == null) {
                masked.append(text.charAt(i));
            } else if (i == 0 || !replacement.equals(replacements[i - 1])) {
                masked.append(replacement);
            }
        }
        return masked.toString();
    }
}
