package deploy.util;

import com.github.difflib.DiffUtils;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Formats counts, lists and long text for messages. */
public final class Words {
    /** Ends a text that {@link #clip} has shortened. */
    public static final String ELLIPSIS = "…";

    private Words() {}

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Lists the first three items, and counts the rest. */
    public static String some(Collection<?> items) {
        String first = items.stream().limit(3).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() > 3 ? first + " and " + (items.size() - 3) + " more" : first;
    }

    public static String clip(String text, int length) {
        boolean fits = text.codePointCount(0, text.length()) <= length;
        return fits ? text : text.substring(0, text.offsetByCodePoints(0, length - 1)) + ELLIPSIS;
    }

    /** Returns a single fault unchanged, and several as a bulleted list. */
    public static String faults(List<String> faults) {
        return faults.size() == 1 ? faults.get(0) : faults.size() + " faults:\n  - " + String.join("\n  - ", faults);
    }

    /** Breaks at spaces where it can. The last line takes the rest, however long. */
    public static List<String> wrap(String text, int width, int mostLines) {
        List<String> lines = new ArrayList<>();
        String rest = text;
        while (rest.length() > width && lines.size() < mostLines - 1) {
            int space = rest.lastIndexOf(' ', width);
            int end = space > 0 ? space : width;
            lines.add(rest.substring(0, end));
            rest = rest.substring(end).stripLeading();
        }
        lines.add(rest);
        return lines;
    }

    /** How many characters must be added, removed or replaced to turn one word into the other. */
    public static int edits(String one, String other) {
        return DiffUtils.diff(List.of(one.split("")), List.of(other.split(""))).getDeltas().stream()
                .mapToInt(delta ->
                        Math.max(delta.getSource().size(), delta.getTarget().size()))
                .sum();
    }
}
