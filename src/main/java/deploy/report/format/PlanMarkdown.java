package deploy.report.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.report.format.PlanOutline.Line;
import deploy.report.format.PlanOutline.Section;
import deploy.util.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;

/** A plan that fits a comment on a pull request. */
record PlanMarkdown(String total, List<Section> sections) {
    /** A GitHub comment holds 65,536 characters. This limit is in bytes, and leaves room for a few more lines. */
    private static final int MAX_BYTES = 64_000;

    private static final int MAX_UNFOLDED_LINES = 30;
    private static final int LONGEST_LINE = 500;

    /** The bytes reserved for a section's code fences, its details element and its count of omitted lines. */
    private static final int FRAME_BYTES = 120;

    String text() {
        String title = "### " + total + "\n";
        StringBuilder whole = new StringBuilder(title);
        sections.forEach(section -> whole.append(heading(section)).append(block(lines(section))));
        return size(whole.toString()) <= MAX_BYTES ? whole.toString() : shortened(title);
    }

    /** Fits the headings first. The details share the remaining room, and earlier sections get more of it. */
    private String shortened(String title) {
        int room = MAX_BYTES - size(title);
        int listed = 0;
        while (listed < sections.size() && size(heading(sections.get(listed))) <= room - MAX_BYTES / 8) {
            room -= size(heading(sections.get(listed++)));
        }
        StringBuilder text = new StringBuilder(title);
        for (int i = 0; i < listed; i++) {
            String block = block(firstLines(sections.get(i), room / Math.min(4, listed - i)));
            String fitting = size(block) <= room ? block : "";
            text.append(heading(sections.get(i))).append(fitting);
            room -= size(fitting);
        }
        String more = listed == sections.size() ? "" : "… and " + (sections.size() - listed) + " more. ";
        return text + "\n" + more + "Shortened to fit a comment: without `-o markdown`, the plan is whole.\n";
    }

    private static List<String> firstLines(Section section, int bytes) {
        List<String> lines = lines(section);
        List<String> first = new ArrayList<>();
        int room = bytes - FRAME_BYTES;
        for (String line : lines) {
            String clipped = Words.clip(line, LONGEST_LINE);
            room -= size(clipped) + 1;
            if (room < 0) {
                break;
            }
            first.add(clipped);
        }
        if (!first.isEmpty() && first.size() < lines.size()) {
            first.add("… and " + Words.count(lines.size() - first.size(), "more line"));
        }
        return first;
    }

    private static String heading(Section section) {
        String subject = section.subject().isEmpty() ? "" : Text.code(section.subject()) + ": ";
        return (section.losesData() ? "\n> [!CAUTION]\n> " : "\n") + subject + "**" + section.effect() + "**\n";
    }

    private static String block(List<String> lines) {
        if (lines.isEmpty()) {
            return "";
        }
        String fenced = Text.fenced("diff", lines);
        return lines.size() <= MAX_UNFOLDED_LINES
                ? "\n" + fenced
                : "\n<details><summary>" + lines.size() + " lines</summary>\n\n" + fenced + "\n</details>\n";
    }

    private static List<String> lines(Section section) {
        return section.details().stream().map(Line::text).toList();
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }
}
