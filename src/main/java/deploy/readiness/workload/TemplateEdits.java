package deploy.readiness.workload;

import deploy.model.FieldPath;
import deploy.model.KubeObject;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Ready;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Detects what others have written to a workload's pod template since the apply. Reloaders, meshes and right-sizers do
 * that all the time, and the pods that result are judged. Only undoing what the chart declared fails the workload.
 */
public final class TemplateEdits {
    /** Labels and annotations by which a chart asks a controller to set its images. */
    private static final List<String> IMAGE_UPDATERS = List.of(
            "image.openshift.io/triggers", "keel.sh/policy", "fluxcd.io/automated", "flux.weave.works/automated");

    private static final List<String> QUANTITIES = List.of("resources", "sizeLimit", "divisor", "overhead");

    /** A declared value that no longer holds. */
    private record Edit(String path, JsonNode declared, JsonNode before, JsonNode live) {
        boolean isImage() {
            return path.endsWith(".image");
        }

        /** An image that is rewritten to a mirror or pinned to a digest is still the chart's image. */
        boolean undoesTheChart() {
            if (!isImage()) {
                return live.equals(before);
            }
            String wanted = Json.text(declared, "").replaceFirst("^.*/", "");
            String found = Json.text(live, "").replaceFirst("^.*/", "");
            boolean pinned = !wanted.contains("@")
                    && (found.startsWith(wanted + "@")
                            || (found.startsWith(wanted.replaceFirst(":.*", "") + "@") && !live.equals(before)));
            return !found.equals(wanted) && !pinned;
        }

        String describe() {
            return isImage() ? path + " is " + Json.text(live, "") + ", not " + Json.text(declared, "") : path;
        }
    }

    private TemplateEdits() {}

    /** The status of the workload as it is now, with a warning if the chart's values are overwritten, or a failure. */
    public static Status judge(Snapshot snapshot, Supplier<Status> followed) {
        List<Edit> edits = edits(snapshot);
        List<String> undone =
                edits.stream().filter(Edit::undoesTheChart).map(Edit::describe).toList();
        if (!undone.isEmpty()) {
            return Failed.because(
                    "its pod template was replaced by someone else during the wait: " + Words.some(undone),
                    "Find out what else writes to it: kubectl get --show-managed-fields. If that is meant, name the field in the policy's ignoreFields.");
        }
        Status status = followed.get();
        String changed = Words.some(Lists.map(edits, Edit::describe));
        String warning = "someone else changed its pod template during the wait: " + changed;
        return status instanceof Ready ready && !edits.isEmpty() ? ready.withWarning(warning) : status;
    }

    private static List<Edit> edits(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        KubeObject applied = snapshot.tracked().applied();
        if (live.is("Pod") || live.is("Job") || live.generation() <= applied.generation()) {
            return List.of();
        }
        List<FieldPath> ignored = snapshot.tracked().policy().ignoreFields();
        KubeObject declared = snapshot.declared().edit(json -> ignored.forEach(field -> field.copy(live.json(), json)));
        Map<String, JsonNode> written = values(applied);
        Map<String, JsonNode> before = values(snapshot.run().before().getOrDefault(live.uid(), applied));
        Map<String, JsonNode> now = values(live);
        boolean imagesInvited = IMAGE_UPDATERS.stream()
                .anyMatch(key -> !(live.annotation(key) + live.label(key)).matches("|never|false"));
        List<Edit> edits = new ArrayList<>();
        values(declared).forEach((path, value) -> {
            // A value that a mutating webhook changed during the apply was never in force, so it cannot be undone.
            boolean wasInForce = Json.contains(at(written, path), value) || path.endsWith(".image");
            // A custom resource's controller drops the fields that it does not know when it writes the object back.
            boolean dropped = live.id().isCustom() && !now.containsKey(path);
            boolean holds = Json.contains(at(now, path), value) || at(now, path).equals(at(written, path));
            if (wasInForce && !dropped && !holds) {
                edits.add(new Edit(path, value, at(before, path), at(now, path)));
            }
        });
        return Lists.filter(edits, edit -> !(imagesInvited && edit.isImage()));
    }

    /** The template without resource quantities: a custom resource keeps "0.5" until its controller writes "500m". */
    public static JsonNode comparable(JsonNode template) {
        JsonNode copy = template.deepCopy();
        QUANTITIES.forEach(field -> copy.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field)));
        return copy;
    }

    private static JsonNode at(Map<String, JsonNode> values, String path) {
        return values.getOrDefault(path, MissingNode.getInstance());
    }

    /**
     * The template's values by path, such as containers[main].env[MODE].value. Resource quantities are left out, since
     * controllers normalise and right-size them.
     */
    private static Map<String, JsonNode> values(KubeObject workload) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        comparable(workload.podSpec()).forEachEntry((field, value) -> collect(field, value, values));
        // A checksum annotation may be all that tells one revision from the next.
        for (String field : List.of("labels", "annotations")) {
            collect(field, workload.at("/spec/template/metadata/" + field), values);
        }
        return values;
    }

    private static void collect(String path, JsonNode node, Map<String, JsonNode> values) {
        if (node.isObject()) {
            node.forEachEntry((field, value) -> collect(path + "." + field, value, values));
        } else if (node.isArray() && node.valueStream().allMatch(item -> item.has("name"))) {
            node.forEach(item -> collect(path + "[" + Json.text(item, "/name") + "]", item, values));
        } else if (node.isArray() || !Json.text(node, "").isBlank()) {
            values.put(path, node);
        }
    }
}
