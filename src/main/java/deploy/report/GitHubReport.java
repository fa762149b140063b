package deploy.report;

import deploy.common.GoDuration;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Result;
import deploy.report.Event.Verdict;
import java.util.List;
import java.util.stream.Collectors;

/** Error annotations and a step summary for GitHub Actions. */
public final class GitHubReport {
    private static final int MOST_ROWS = 50;

    private GitHubReport() {}

    public static String annotations(Summary summary) {
        if (summary.ending().error().isEmpty()) {
            return "";
        }
        return diagnoses(summary).stream()
                        .map(found ->
                                error(found.id().toString(), String.join("\n", Console.block(found, Palette.PLAIN))))
                        .collect(Collectors.joining())
                + error(
                        "deploy " + summary.started().release(),
                        summary.ending().error() + "\n" + summary.ending().state());
    }

    public static String stepSummary(Summary summary) {
        StringBuilder page =
                new StringBuilder("### " + Text.markdown(summary.started().release()) + ": "
                        + Event.word(summary.ending().outcome()) + "\n\n");
        if (!summary.ending().error().isEmpty()) {
            page.append(Text.fenced("text", List.of(summary.ending().error()))).append('\n');
        }
        page.append(Text.markdown(summary.ending().state())).append("\n\n");
        diagnoses(summary).forEach(found -> page.append(Text.fenced("text", Console.block(found, Palette.PLAIN))));
        List<Verdict> notable = summary.attempts().get(0).verdicts().values().stream()
                .filter(verdict -> verdict.result() != Result.APPLIED)
                .filter(verdict -> !verdict.took().isZero() || !verdict.cause().isEmpty())
                .limit(MOST_ROWS)
                .toList();
        if (!notable.isEmpty()) {
            page.append("\n| Resource | Verdict | Time | Cause |\n|---|---|---|---|\n");
        }
        for (Verdict verdict : notable) {
            page.append("| %s | %s | %s | %s |\n"
                    .formatted(
                            Text.markdown(verdict.id().toString()),
                            Event.word(verdict.result()),
                            GoDuration.format(verdict.took()),
                            Text.markdown(verdict.cause())));
        }
        return page.append('\n').toString();
    }

    private static List<Diagnosis> diagnoses(Summary summary) {
        return summary.attempts().stream()
                .flatMap(attempt -> attempt.diagnoses().stream())
                .limit(MOST_ROWS)
                .toList();
    }

    private static String error(String title, String message) {
        return "::error title=" + escape(title).replace(":", "%3A").replace(",", "%2C") + "::" + escape(message) + "\n";
    }

    private static String escape(String text) {
        return Text.withoutRunnerCommands(Text.printable(text.strip()))
                .replace("%", "%25")
                .replace("\n", "%0A");
    }
}
