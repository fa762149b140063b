package deploy.diagnose;

import deploy.report.Events;
import deploy.util.Words;
import java.io.IOException;
import java.io.Reader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Splits a container's log into lines of bounded length. */
record LogLines(Events events) {
    static final int MAX_LENGTH = 65_536;

    /** The redactor recognises the start of a Secret's value from its fourth character on. */
    private static final int UNRECOGNISED_PREFIX = 3;

    private static final Pattern KEY_BEGINS = Pattern.compile("-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----\\h*+$");
    private static final Pattern KEY_LINE =
            Pattern.compile("\\h*+([A-Za-z\\d+/=]*+|(Proc-Type|DEK-Info|Version|Comment): .*)");

    /** Passes on each line as soon as it ends or reaches the limit. The rest of a longer line is skipped. */
    void read(Reader log, Consumer<String> lines) throws IOException {
        // The redactor sees one line at a time, and could not tell that a line belongs to a private key.
        AtomicBoolean inKey = new AtomicBoolean();
        split(log, line -> {
            boolean hidden = inKey.get() && KEY_LINE.matcher(line).matches();
            inKey.set(hidden || KEY_BEGINS.matcher(line).find());
            lines.accept(hidden ? "***" : line);
        });
    }

    private void split(Reader log, Consumer<String> lines) throws IOException {
        StringBuilder line = new StringBuilder();
        boolean skipping = false;
        for (int previous = -1, next = log.read(); next >= 0; previous = next, next = log.read()) {
            if (next == '\n' || next == '\r') {
                if (!skipping && !(previous == '\r' && next == '\n')) {
                    lines.accept(line.toString());
                }
                line.setLength(0);
                skipping = false;
            } else if (line.length() < MAX_LENGTH) {
                line.append((char) next);
            } else if (!skipping) {
                lines.accept(truncated(line.toString()));
                skipping = true;
            }
        }
        if (!skipping && !line.isEmpty()) {
            lines.accept(line.toString());
        }
    }

    /** Marks the start of a line as truncated, and hides any Secret's value that the cut went through. */
    private String truncated(String start) {
        String redacted = events.redactor().content(start + "…").toString();
        int length = redacted.codePointCount(0, redacted.length());
        return Words.clip(redacted, Math.max(1, length - UNRECOGNISED_PREFIX));
    }
}
