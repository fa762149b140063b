package deploy.plan.diff;

import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.redact.Redacted;
import deploy.redact.Redactor;
import deploy.release.Release;
import deploy.report.PlanReport.Field;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The few differences between two revisions that may explain one object's failure, masked as in a plan. */
public final class RevisionDiff {
    private static final int MOST_LINES = 5;
    private static final int LONGEST_VALUE = 60;
    private static final String POD_SPEC = "spec.template.spec.";

    private final ObjectGraph before;
    private final ObjectGraph after;
    private final Redactor redactor;

    public RevisionDiff(Release good, Release failed, Redactor redactor) {
        this.before = new ObjectGraph(good.objects());
        this.after = new ObjectGraph(failed.objects());
        this.redactor = redactor;
        redactor.learn(Lists.concat(before.objects(), after.objects()));
    }

    /** The pod's spec comes first, then what it reads, then the rest of the object. */
    public List<String> of(ObjectId id) {
        if (!before.has(id) || !after.has(id)) {
            return after.has(id) ? List.of(id + " is new") : List.of();
        }
        KubeObject object = after.find(id).orElseThrow();
        List<Field> spec =
                Lists.filter(fields(id), each -> each.path().startsWith("spec.") && !isBookkeeping(each.path()));
        Predicate<Field> ofPod = field -> field.path().startsWith(POD_SPEC);
        Set<String> lines = new LinkedHashSet<>(Lists.map(Lists.filter(spec, ofPod), this::line));
        Reference.in(object).stream().flatMap(this::ofInput).forEach(lines::add);
        lines.addAll(Lists.map(Lists.filter(spec, ofPod.negate()), this::line));
        if (lines.isEmpty()) {
            return nothingOfItsOwn(id);
        }
        List<String> first = lines.stream().limit(MOST_LINES).toList();
        int more = lines.size() - first.size();
        return more == 0 ? first : Lists.concat(first, List.of("and " + more + " more"));
    }

    /** A test, or an app whose database has changed, fails for what changed elsewhere. */
    private List<String> nothingOfItsOwn(ObjectId id) {
        Set<ObjectId> all =
                new LinkedHashSet<>(Lists.map(after.and(before.objects()).objects(), KubeObject::id));
        List<ObjectId> others = Lists.filter(all, other -> !other.equals(id) && hasChanged(other));
        String nothing = "nothing in its spec or in the chart's settings that it reads";
        return others.isEmpty() ? List.of(nothing) : List.of(nothing, "elsewhere: " + Words.some(others));
    }

    private boolean hasChanged(ObjectId id) {
        Predicate<Difference> counts =
                place -> !place.path().startsWith("metadata.labels") && !isBookkeeping(place.path());
        return before.has(id) != after.has(id)
                || Lists.any(
                        Comparison.PLAIN.of(
                                before.find(id).orElseThrow(), after.find(id).orElseThrow()),
                        counts);
    }

    /** These change with every version of a chart, or only echo a change that is listed. */
    private static boolean isBookkeeping(String path) {
        return path.matches(".*\\.metadata\\.(labels\\.(helm\\.sh/chart|chart|app\\.kubernetes\\.io/version)"
                + "|annotations\\..*checksum.*)");
    }

    private Stream<String> ofInput(Reference reference) {
        ObjectId id = reference.target();
        if (before.has(id) != after.has(id)) {
            return Stream.of(id + (after.has(id) ? " is new" : " has left the chart"));
        }
        String key = reference.key();
        Predicate<String> isRead = path ->
                !path.startsWith("metadata") && (key.isEmpty() || !path.contains(".") || path.endsWith("ata." + key));
        return fields(id).stream().filter(field -> isRead.test(field.path())).map(field -> id + " " + line(field));
    }

    private List<Field> fields(ObjectId id) {
        return before.find(id)
                .flatMap(old -> after.find(id).map(next -> new Diff(redactor, Detail.FIRST_LINE).between(old, next)))
                .orElse(List.of());
    }

    private String line(Field field) {
        String old = joined(field.removed());
        String next = joined(field.added());
        String path = field.path().replace(POD_SPEC, "");
        if (old.equals(next) && old.contains("***")) {
            return path + ": differs where it is masked";
        }
        // Long values often differ only near their ends.
        int same = Arrays.mismatch(old.toCharArray(), next.toCharArray());
        int from = Math.max(old.length(), next.length()) > LONGEST_VALUE ? Math.max(0, same - LONGEST_VALUE / 3) : 0;
        return path + ": " + shown(old, from) + " -> " + shown(next, from);
    }

    private static String joined(List<Redacted> lines) {
        return lines.stream()
                .map(line -> line.toString().strip().replaceFirst("^- ", ""))
                .collect(Collectors.joining(" "));
    }

    private static String shown(String value, int from) {
        return value.isEmpty() ? "(none)" : Words.clip((from > 0 ? "…" : "") + value.substring(from), LONGEST_VALUE);
    }
}
