package deploy.policy;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks objects of a release. An empty part matches all; a name may hold *. */
public record Match(String group, String kind, String namespace, String name, String chart) {
    /** @param part gives the value of each key; empty for one that is not set */
    static Match of(UnaryOperator<String> part) {
        String group = part.apply("group");
        String kind = part.apply("kind");
        return new Match(group, kind, part.apply("namespace"), part.apply("name"), part.apply("chart"));
    }

    public boolean test(KubeObject object) {
        ObjectId id = object.id();
        return (kind.isEmpty() || kind.equalsIgnoreCase(id.kind()))
                && (group.isEmpty() || group.equals(id.group()))
                && (namespace.isEmpty() || namespace.equals(id.namespace()))
                && (name.isEmpty() || matches(name, id.name()))
                && (chart.isEmpty() || isFromChart(object.source()));
    }

    static boolean matches(String name, String actual) {
        Stream<String> literals = Stream.of(name.split("\\*", -1)).map(Pattern::quote);
        return actual.matches(literals.collect(Collectors.joining(".*")));
    }

    /** A subchart includes those below it; the top chart's name means its own templates alone. */
    private boolean isFromChart(String source) {
        String[] path = source.split("/");
        List<String> subcharts = new ArrayList<>();
        for (int i = 1; i + 1 < path.length && path[i].equals("charts"); i += 2) {
            subcharts.add(path[i + 1]);
        }
        return subcharts.isEmpty() ? path[0].equals(chart) : subcharts.contains(chart);
    }

    /** Ranks matches: a name is more specific than a pattern, a pattern than a kind, and a kind than a chart. */
    int specificity() {
        return (name.isEmpty() ? 0 : name.contains("*") ? 16 : 32)
                + (kind.isEmpty() ? 0 : 8)
                + (chart.isEmpty() ? 0 : 4)
                + (namespace.isEmpty() ? 0 : 2)
                + (group.isEmpty() ? 0 : 1);
    }

    @Override
    public String toString() {
        return Stream.of("group=" + group, "kind=" + kind, "namespace=" + namespace, "name=" + name, "chart=" + chart)
                .filter(part -> !part.endsWith("="))
                .collect(Collectors.joining(","));
    }
}
