package deploy.report.format;

import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Summary;
import deploy.report.Summary.ReleaseSummary;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Annotations and a step summary for GitHub Actions. */
public final class GitHubReport {
    /** GitHub shows ten errors for a step, and the run's own is one of them. */
    private static final int MAX_DIAGNOSES = 9;

    private static final int MAX_ROWS = 50;

    private GitHubReport() {}

    public static String annotations(Summary summary) {
        Ending ending = summary.ending();
        ReleaseSummary main = summary.mainRelease();
        if (ending.error().isEmpty()) {
            Optional<String> warning = unverified(main);
            return warning.isEmpty() ? "" : annotation("warning", main.title(), warning.get());
        }
        StringBuilder lines = new StringBuilder();
        for (Diagnosis found : diagnoses(main)) {
            String evidence = String.join("\n", Console.block(found));
            lines.append(annotation("error", Text.oneLine(found.id()), evidence));
        }
        return lines + annotation("error", main.title(), ending.error() + "\n" + ending.state());
    }

    public static String stepSummary(Summary summary) {
        return summary.releases().stream().map(GitHubReport::section).collect(Collectors.joining());
    }

    private static String section(ReleaseSummary release) {
        Ending ending = release.ending();
        int revision = release.started().revision();
        List<String> parts = new ArrayList<>();
        String suffix = revision == 0 ? "" : " (revision " + revision + ")";
        parts.add("### " + Text.code(release.title()) + ": " + Event.word(ending.outcome()) + suffix + "\n");
        List<String> endingLines =
                (ending.error() + "\n" + ending.state()).strip().lines().toList();
        if (!endingLines.isEmpty()) {
            parts.add(Text.fenced("text", endingLines));
        }
        unverified(release).ifPresent(text -> parts.add(Text.fenced("text", List.of(text))));
        diagnoses(release).forEach(found -> parts.add(Text.fenced("text", Console.block(found))));
        List<String> rows = rows(release);
        if (!rows.isEmpty()) {
            parts.add("| Resource | Verdict | Time | Cause |\n|---|---|---|---|\n" + String.join("", rows));
        }
        MermaidTimeline.of(release).ifPresent(parts::add);
        List<String> notes = release.objectNotes();
        if (!notes.isEmpty()) {
            String more = notes.size() > MAX_ROWS ? "\nand " + (notes.size() - MAX_ROWS) + " more" : "";
            String shown = String.join("\n", notes.subList(0, Math.min(notes.size(), MAX_ROWS)));
            parts.add(Text.fenced("text", List.of(shown + more)));
        }
        return String.join("\n", parts) + "\n";
    }

    /** The table's rows: each resource that took time or has a cause, with failures first and unverified ones next. */
    private static List<String> rows(ReleaseSummary release) {
        return release.attempts().get(0).verdicts().values().stream()
                .filter(verdict -> !verdict.took().isZero() || !verdict.cause().isEmpty())
                .sorted(Comparator.comparingInt(verdict -> rank(verdict.result())))
                .limit(MAX_ROWS)
                .map(GitHubReport::row)
                .toList();
    }

    private static int rank(Event.Result result) {
        return result.isFailure() ? 0 : result == Event.Result.UNVERIFIED ? 1 : 2;
    }

    private static String row(Event.ResourceVerdict verdict) {
        return "| " + Text.code(verdict.id()) + " | " + Event.word(verdict.result()) + " | "
                + GoDuration.format(verdict.took()) + " | " + Text.code(verdict.cause()) + " |\n";
    }

    private static List<Diagnosis> diagnoses(ReleaseSummary release) {
        List<Diagnosis> all = Lists.flatMap(release.attempts(), Summary.RevisionSummary::diagnoses);
        return all.subList(0, Math.min(all.size(), MAX_DIAGNOSES));
    }

    private static Optional<String> unverified(ReleaseSummary release) {
        return UnverifiedResources.sentence(release.attempts().get(0).verdicts().values());
    }

    private static String annotation(String level, String title, String message) {
        return "::" + level + " title=" + escape(title).replace(":", "%3A").replace(",", "%2C") + "::" + escape(message)
                + "\n";
    }

    private static String escape(String text) {
        String safe = Text.withoutRunnerCommands(Text.printable(text.strip()));
        return safe.replace("%", "%25").replace("\n", "%0A");
    }
}
