package deploy.util;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps text from charts and pods from acting on a terminal, a CI runner or a Markdown page. */
public final class Text {
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]|\\e\\][^\\a\\e\\n]*(?:\\a|\\e\\\\)"
            + "|[\\p{Cc}\\p{Cs}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069\\uFFFE\\uFFFF&&[^\\n\\t]]");

    /** GitHub reads :: at the start of a line and ##[ anywhere; Azure and TeamCity have their own ## words. */
    private static final Pattern RUNNER_COMMAND =
            Pattern.compile("(?imU)(^[\\s&&[^\\n]]*:)(?=:)|(#)(?=#(?:vso|teamcity)?\\[)");

    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Text() {}

    /** Removes escape sequences and control characters, except line feeds and tabs. */
    public static String printable(String text) {
        return CONTROLS.matcher(text).replaceAll("");
    }

    public static String withoutRunnerCommands(String text) {
        return RUNNER_COMMAND.matcher(text).replaceAll("$1$2 ");
    }

    /** Makes the text one printable line. Names need this too: a chart can put anything in one. */
    public static String oneLine(Object text) {
        return printable(text.toString()).replace('\n', ' ').replace('\t', ' ');
    }

    /** A Markdown code span. Backslashes would not do: GitHub finds mentions and links after it has removed them. */
    public static String code(Object text) {
        // A table's cell ends at a bar even inside a span.
        String body = oneLine(text).replace('|', '¦').strip();
        String fence = fenceFor(body, 1);
        String pad = fence.length() > 1 ? " " : "";
        return body.isEmpty() ? "" : fence + pad + body + pad + fence;
    }

    /** A Markdown code block. */
    public static String fenced(String language, List<String> lines) {
        String body = printable(String.join("\n", lines));
        String fence = fenceFor(body, 3);
        return fence + language + "\n" + body + "\n" + fence + "\n";
    }

    /** A run of backticks longer than any in the body, so that the body cannot close it. */
    private static String fenceFor(String body, int shortest) {
        String fence = "`".repeat(shortest);
        for (Matcher run = BACKTICKS.matcher(body); run.find(); ) {
            fence = run.group().length() < fence.length() ? fence : run.group() + "`";
        }
        return fence;
    }
}
