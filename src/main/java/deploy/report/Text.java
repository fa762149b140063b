package deploy.report;

import java.util.List;
import java.util.regex.Pattern;

/** Keeps text from charts and pods from acting on a terminal, a CI runner or a Markdown page. */
public final class Text {
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]|\\e\\][^\\a\\e\\n]*(?:\\a|\\e\\\\)"
            + "|[\\p{Cc}\\p{Cs}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069\\uFFFE\\uFFFF&&[^\\n\\t]]");

    /** GitHub reads :: at the start of a line and ##[ anywhere; Azure and TeamCity have their own ## words. */
    private static final Pattern RUNNER_COMMAND = Pattern.compile("(?mU)(^\\s*:)(?=:)|(#)(?=#(?:vso|teamcity)?\\[)");

    private static final Pattern MARKDOWN = Pattern.compile("[\\\\`*_\\[\\]<>|~&#!@$:]");

    private Text() {}

    /** Without escape sequences and control characters, but for line ends and tabs. */
    public static String printable(String text) {
        return CONTROLS.matcher(text).replaceAll("");
    }

    public static String withoutRunnerCommands(String text) {
        return RUNNER_COMMAND.matcher(text).replaceAll("$1$2 ");
    }

    static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\t', ' ');
    }

    static String markdown(String text) {
        return MARKDOWN.matcher(oneLine(printable(text))).replaceAll("\\\\$0");
    }

    /** A code block that its content cannot close. */
    static String fenced(String language, List<String> lines) {
        String body = String.join("\n", lines);
        String fence = "```";
        while (body.contains(fence)) {
            fence += "`";
        }
        return fence + language + "\n" + body + "\n" + fence + "\n";
    }
}
