package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.report.Events;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** The last lines of a log. A stack trace is folded to its first frames, so that the exception above it stays in view. */
public final class LogTail {
    static final int LINES = 15;
    private static final int FRAMES_KEPT = 2;

    /**
     * A line of a stack trace, as Java, .NET, Node.js, Ruby, PHP, Rust and Go print it. Python puts the exception last,
     * so its traces need no folding.
     */
    private static final Pattern FRAME = Pattern.compile(String.join(
            "|",
            "\\s+at \\S.*",
            "\\s*\\.\\.\\. \\d+ (more|common frames omitted|levels).*",
            "\\s+from \\S+:\\d+.*",
            "\\S+\\.rb:\\d+:in [`'][^']*'",
            "\\s*#\\d+ \\S.*",
            "\\s+\\d+: +\\S.*",
            "\\t\\S+\\.(go|s):\\d+.*",
            "goroutine \\d+ .*:",
            "created by \\S+( in goroutine \\d+)?",
            "[\\w./-]+\\.\\S+\\([^()]*\\)|panic\\(.*\\)"));

    private final Deque<String> lines = new ArrayDeque<>();
    private int frames;

    /** Reads a program's output to its end, or until the stream breaks. */
    public void addAll(InputStream output, Events events) {
        try (Reader text = new BufferedReader(new InputStreamReader(output, UTF_8))) {
            new LogLines(events).read(text, this::add);
        } catch (IOException e) {
            add(LogReader.INCOMPLETE);
        }
    }

    synchronized void add(String line) {
        // Go leaves an empty line between the traces of its goroutines.
        boolean isFrame = FRAME.matcher(line).matches() || (line.isBlank() && frames > FRAMES_KEPT);
        frames = isFrame ? frames + 1 : 0;
        int folded = frames - FRAMES_KEPT;
        if (folded > 1) {
            lines.removeLast();
        }
        lines.add(folded > 1 ? "    (" + folded + " more lines of this stack trace)" : line);
        if (lines.size() > LINES) {
            lines.removeFirst();
        }
    }

    public synchronized List<String> lines() {
        return List.copyOf(lines);
    }
}
