package deploy.action;

import deploy.model.KubeObject;
import deploy.plan.diff.Comparison;
import deploy.plan.diff.Difference;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Finds what a revision that is not deployed was to change, and the cluster still lacks. */
final class UnappliedChanges {
    private UnappliedChanges() {}

    /**
     * The fields that the revision changes and that do not have its value. Drift in other fields says nothing about
     * whether it was applied.
     */
    static List<String> fields(ObjectChange change) {
        KubeObject live = change.live().orElse(change.after());
        List<JsonNode> earlier = change.lastApplied().declarations();
        List<String> changed = Lists.flatMap(
                earlier, each -> each.isObject() ? paths(KubeObject.of(each), change.desired()) : List.of(""));
        return Lists.filter(
                paths(live, change.after()),
                path -> Lists.any(changed, other -> path.startsWith(other) || other.startsWith(path)));
    }

    private static List<String> paths(KubeObject one, KubeObject other) {
        return Lists.map(Comparison.PLAIN.of(one, other), Difference::path);
    }
}
