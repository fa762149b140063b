package deploy.track;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Narrows each kind's informers to what the release can own, so that the rest of the namespace costs nothing. */
record WatchScope(List<KubeObject> declared, Rules rules) {
    private static final int MAX_VALUES = 50;

    /** Each selector takes a list and a watch of its own. */
    private static final int MAX_SELECTORS = 8;

    /** @param wanted picks the release's objects among those that the selectors match */
    record Scope(List<Selector> selectors, Predicate<KubeObject> wanted) {}

    Scope of(ApiResource kind, String namespace) {
        List<KubeObject> here =
                Lists.filter(declared, object -> object.namespace().equals(namespace));
        List<KubeObject> own = Lists.filter(here, object -> object.kind().equals(kind.kind()));
        List<KubeObject> owners = Lists.filter(
                here,
                object -> !object.kind().equals(kind.kind())
                        && rules.children(object.id()).contains(kind));
        List<Map<String, String>> ofChildren = Lists.map(owners, WatchScope::labelsOfChildren);
        Set<String> names = Set.copyOf(Lists.map(own, KubeObject::name));
        Predicate<KubeObject> wanted = object -> names.contains(object.name())
                || (own.isEmpty() && owners.isEmpty())
                || hasAny(object.labels(), ofChildren);
        // Other releases have Helm's own label too, so with no other label a few objects are watched by name.
        boolean byName = owners.isEmpty()
                && !own.isEmpty()
                && (own.size() == 1
                        || (own.size() <= MAX_SELECTORS
                                && shared(Lists.map(own, KubeObject::labels))
                                        .matches("|app.kubernetes.io/managed-by in \\(Helm\\)")));
        List<Selector> selectors = byName
                ? Lists.map(
                        own,
                        object -> Selector.byFields(
                                "metadata.name=" + object.name().replaceAll("[\\\\,=]", "\\\\$0")))
                : covering(Lists.concat(ofChildren, Lists.map(own, KubeObject::labels)));
        return new Scope(selectors, wanted);
    }

    private static boolean hasAny(Map<String, String> labels, List<Map<String, String>> sets) {
        return Lists.any(sets, set -> labels.entrySet().containsAll(set.entrySet()));
    }

    private static Map<String, String> labelsOfChildren(KubeObject owner) {
        Workload workload = new Workload(owner);
        if (!owner.is("Job")) {
            return workload.matchLabels();
        }
        Map<String, String> labels = new HashMap<>(workload.podLabels());
        if (!owner.flag("/spec/manualSelector")) {
            labels.put("job-name", owner.name());
        }
        return labels;
    }

    /** A label selector has no "or", so sets that share no key are grouped by their first key, and each group gets a selector. */
    private static List<Selector> covering(List<Map<String, String>> sets) {
        List<String> selectors = shared(sets).isEmpty()
                ? Lists.map(
                        Lists.groups(sets, set -> set.keySet().stream().sorted().findFirst()), WatchScope::shared)
                : List.of(shared(sets));
        return selectors.isEmpty() || selectors.contains("") || selectors.size() > MAX_SELECTORS
                ? List.of(Selector.ALL)
                : Lists.map(selectors, Selector::byLabels);
    }

    /** The keys that every set has, each with the values of all sets. */
    private static String shared(List<Map<String, String>> sets) {
        List<String> terms = new ArrayList<>();
        for (String key : new TreeSet<>(sets.isEmpty() ? Set.of() : sets.get(0).keySet())) {
            Set<String> values = new TreeSet<>(Lists.map(sets, set -> set.getOrDefault(key, "")));
            if (!values.contains("")) {
                terms.add(values.size() > MAX_VALUES ? key : key + " in (" + String.join(",", values) + ")");
            }
        }
        return String.join(",", terms);
    }
}
