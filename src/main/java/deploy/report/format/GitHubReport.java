package deploy.report.format;

import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Summary;
import deploy.report.Summary.ReleaseSummary;
import deploy.report.Text;
import deploy.util.GoDuration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Annotations and a step summary for GitHub Actions. */
public final class GitHubReport {
    /** GitHub shows ten errors for a step, and the run's own is one of them. */
    private static final int MAX_DIAGNOSES = 9;

    private static final int MAX_ROWS = 50;

    private GitHubReport() {}

    public static String annotations(Summary summary) {
        Ending ending = summary.ending();
        if (ending.error().isEmpty()) {
            return unverified(summary.mainRelease())
                    .map(text -> annotation("warning", summary.mainRelease().title(), text))
                    .orElse("");
        }
        StringBuilder lines = new StringBuilder();
        for (Diagnosis found : diagnoses(summary.mainRelease())) {
            String evidence = String.join("\n", Console.block(found));
            lines.append(annotation("error", Text.oneLine(found.id()), evidence));
        }
        return lines + annotation("error", summary.mainRelease().title(), ending.error() + "\n" + ending.state());
    }

    public static String stepSummary(Summary summary) {
        return summary.releases().stream().map(GitHubReport::section).collect(Collectors.joining());
    }

    private static String section(ReleaseSummary release) {
        Ending ending = release.ending();
        int revision = release.started().revision();
        List<String> parts = new ArrayList<>();
        parts.add("### %s: %s%s\n"
                .formatted(
                        Text.code(release.title()),
                        Event.word(ending.outcome()),
                        revision == 0 ? "" : " (revision " + revision + ")"));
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
        List<String> objectNotes = release.objectNotes();
        if (!objectNotes.isEmpty()) {
            Stream<String> more = Stream.of("and " + (objectNotes.size() - MAX_ROWS) + " more")
                    .filter(line -> objectNotes.size() > MAX_ROWS);
            parts.add(Text.fenced(
                    "text",
                    Stream.concat(objectNotes.stream().limit(MAX_ROWS), more).toList()));
        }
        return String.join("\n", parts) + "\n";
    }

    /** The table's rows: each resource that took time or has a cause, with failures first and unverified ones next. */
    private static List<String> rows(ReleaseSummary release) {
        return release.attempts().get(0).verdicts().values().stream()
                .filter(verdict -> !verdict.took().isZero() || !verdict.cause().isEmpty())
                .sorted(Comparator.comparing((Event.ResourceVerdict verdict) ->
                                !verdict.result().isFailure())
                        .thenComparing(verdict -> verdict.result() != Event.Result.UNVERIFIED))
                .limit(MAX_ROWS)
                .map(verdict -> "| %s | %s | %s | %s |\n"
                        .formatted(
                                Text.code(verdict.id()),
                                Event.word(verdict.result()),
                                GoDuration.format(verdict.took()),
                                Text.code(verdict.cause())))
                .toList();
    }

    private static List<Diagnosis> diagnoses(ReleaseSummary release) {
        return release.attempts().stream()
                .flatMap(attempt -> attempt.diagnoses().stream())
                .limit(MAX_DIAGNOSES)
                .toList();
    }

    private static Optional<String> unverified(ReleaseSummary release) {
        return UnverifiedResources.sentence(release.attempts().get(0).verdicts().values());
    }

    private static String annotation(String level, String title, String message) {
        return "::" + level + " title=" + escape(title).replace(":", "%3A").replace(",", "%2C") + "::" + escape(message)
                + "\n";
    }

    private static String escape(String text) {
        return Text.withoutRunnerCommands(Text.printable(text.strip()))
                .replace("%", "%25")
                .replace("\n", "%0A");
    }
}
