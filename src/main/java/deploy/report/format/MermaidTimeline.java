package deploy.report.format;

import deploy.report.Event;
import deploy.report.Summary.ReleaseSummary;
import deploy.report.Summary.RevisionSummary;
import deploy.report.Timeline;
import deploy.report.Timeline.Span;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Text;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A Gantt chart of a run, which GitHub draws in the step summary. */
final class MermaidTimeline {
    private static final int MOST_SPANS = 30;
    private static final int LONGEST_NAME = 70;

    /** Mermaid wants dates. Midnight on any day makes its axis read as the time since the run began. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private MermaidTimeline() {}

    /** Empty if nothing was waited for. */
    static Optional<String> of(ReleaseSummary release) {
        List<Span> all =
                Lists.flatMap(release.attempts(), attempt -> attempt.timeline().spans());
        if (Lists.none(all, span -> span.topic() != Timeline.Topic.PLAN)) {
            return Optional.empty();
        }
        boolean hours = Lists.any(all, span -> span.end().toHours() > 0);
        List<String> lines = new ArrayList<>(List.of(
                "gantt",
                "dateFormat YYYY-MM-DD HH:mm:ss.SSS",
                "axisFormat " + (hours ? "%H:%M" : "%M:%S"),
                "todayMarker off"));
        for (RevisionSummary attempt : release.attempts()) {
            lines.add("section Revision " + attempt.started().revision());
            longest(attempt.timeline().spans()).forEach(span -> lines.add(task(span)));
        }
        return Optional.of(Text.fenced("mermaid", lines));
    }

    private static List<Span> longest(List<Span> spans) {
        List<Span> kept = spans.stream()
                .sorted(Comparator.comparing(Span::failed)
                        .thenComparing(Span::length)
                        .reversed())
                .limit(MOST_SPANS)
                .toList();
        return Lists.filter(spans, kept::contains);
    }

    /** A line starts with a word of ours, and a name keeps only characters that mean nothing to Mermaid. */
    private static String task(Span span) {
        String name = span.subject().replaceAll("[^A-Za-z0-9./-]", "_");
        String label =
                (Event.word(span.topic()) + " " + name.substring(0, Math.min(name.length(), LONGEST_NAME))).strip();
        return label + " (" + GoDuration.format(span.length()) + ") :" + (span.failed() ? "crit, " : "")
                + TIME.format(ORIGIN.plus(span.start())) + ", " + TIME.format(ORIGIN.plus(span.end()));
    }
}
