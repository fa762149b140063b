package deploy.plan.diff;

import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.DeltaType;
import deploy.redact.FieldMask;
import deploy.redact.Redacted;
import deploy.report.PlanReport.Context;
import deploy.report.PlanReport.Field;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** The changed lines of one field, each group with its context. The work is near linear in the length of the text. */
record LineDiff(String path, FieldMask mask, Detail detail) {

    /** Myers' algorithm takes time in the square of the number of changed lines, so it is stopped past this many. */
    private static final int MOST_EDITS = 1000;

    /** Most lines of a long text are never shown, so each is masked only when it is. */
    record Line(String text, Supplier<Redacted> masked) {}

    private static final class TooManyEdits extends RuntimeException {}

    /** @param margin how many unchanged lines are shown around each change */
    List<Field> of(List<Line> old, List<Line> next, int margin) {
        List<Change> changes = changes(Lists.map(old, Line::text), Lists.map(next, Line::text));
        int changed = changes.stream()
                .mapToInt(each -> each.endOriginal - each.startOriginal + each.endRevised - each.startRevised)
                .sum();
        if (detail == Detail.SHORT && changed > MOST_EDITS) {
            return List.of(Field.summary(path, List.of(), mask.line("", summary(old, next))));
        }

        List<Field> fields = new ArrayList<>();
        int shown = 0;
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            int following = i + 1 < changes.size() ? changes.get(i + 1).startOriginal : old.size();
            int from = Math.max(shown, change.startOriginal - margin);
            int to = Math.min(following, change.endOriginal + margin);
            Context context = new Context(
                    margin > 0 && from > shown,
                    masked(old, from, change.startOriginal),
                    masked(old, change.endOriginal, to));
            List<Redacted> added = masked(next, change.startRevised, change.endRevised);
            List<Redacted> lost = masked(old, change.startOriginal, change.endOriginal);
            fields.add(new Field(path, mask.likeSuccessors(lost, added), added, context));
            shown = to;
        }
        return fields;
    }

    private static String summary(List<Line> old, List<Line> next) {
        boolean reindented = Lists.map(old, line -> line.text().strip())
                .equals(Lists.map(next, line -> line.text().strip()));
        return Words.count(old.size(), "line")
                + (reindented ? " change only in their indentation" : " become " + next.size())
                + "; --full-diff shows them";
    }

    /** In order. Past the limit, all between the first and the last changed line counts as one change. */
    private List<Change> changes(List<String> old, List<String> next) {
        if (old.equals(next)) {
            return List.of();
        }
        if (detail == Detail.FIRST_LINE || old.isEmpty() || next.isEmpty()) {
            return List.of(asOneChange(old, next));
        }
        try {
            return Lists.sorted(
                    new MyersDiff<String>().computeDiff(old, next, limit()),
                    Comparator.comparingInt(change -> change.startOriginal));
        } catch (TooManyEdits e) {
            return List.of(asOneChange(old, next));
        }
    }

    private static DiffAlgorithmListener limit() {
        return new DiffAlgorithmListener() {
            @Override
            public void diffStart() {}

            @Override
            public void diffStep(int edits, int most) {
                if (edits > MOST_EDITS) {
                    throw new TooManyEdits();
                }
            }

            @Override
            public void diffEnd() {}
        };
    }

    private Change asOneChange(List<String> old, List<String> next) {
        int first = Arrays.mismatch(old.toArray(), next.toArray());
        int oldEnd = old.size();
        int nextEnd = next.size();
        while (oldEnd > first && nextEnd > first && old.get(oldEnd - 1).equals(next.get(nextEnd - 1))) {
            oldEnd--;
            nextEnd--;
        }
        // A line of a failure's report has room for no more than these.
        int most = detail == Detail.FIRST_LINE ? first + 10 : Integer.MAX_VALUE;
        return new Change(DeltaType.CHANGE, first, Math.min(oldEnd, most), first, Math.min(nextEnd, most));
    }

    private static List<Redacted> masked(List<Line> lines, int from, int to) {
        return Lists.map(lines.subList(from, to), line -> line.masked().get());
    }
}
