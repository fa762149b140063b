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

/** Narrows each kind's informer to what the release can own, so that the rest of the namespace costs nothing. */
record WatchScope(List<KubeObject> declared, Rules rules) {
    private static final int MAX_VALUES = 50;

    Selector of(ApiResource kind, String namespace) {
        List<KubeObject> here =
                Lists.filter(declared, object -> object.namespace().equals(namespace));
        List<KubeObject> own = Lists.filter(here, object -> object.kind().equals(kind.kind()));
        List<KubeObject> others = Lists.filter(here, object -> !object.kind().equals(kind.kind()));
        List<KubeObject> owners =
                Lists.filter(others, object -> rules.children(object.id()).contains(kind));
        if (owners.isEmpty() && own.size() == 1) {
            return Selector.byFields("metadata.name=" + own.get(0).name().replaceAll("[\\\\,=]", "\\\\$0"));
        }
        List<Map<String, String>> ofChildren = Lists.map(owners, WatchScope::labelsOfChildren);
        return Selector.byLabels(shared(Lists.concat(ofChildren, Lists.map(own, KubeObject::labels))));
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

    /** A label selector has no "or", so this uses the keys that every set has, each with the values of all sets. */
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
