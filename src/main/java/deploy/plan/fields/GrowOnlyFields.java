package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.model.Quantities;
import deploy.util.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fields that Kubernetes lets only grow: a PVC's size, and a CRD's stored versions. */
public final class GrowOnlyFields {
    public static final String SIZE = "/spec/resources/requests/storage";

    private GrowOnlyFields() {}

    /** Whether the first of two PVCs, or volumeClaimTemplates, asks for less storage than the second. */
    public static boolean isSmaller(JsonNode pvc, JsonNode other) {
        return isLess(pvc.at(SIZE), other.at(SIZE));
    }

    private static boolean isLess(JsonNode quantity, JsonNode other) {
        Optional<BigDecimal> first = Quantities.of(quantity);
        Optional<BigDecimal> second = Quantities.of(other);
        return first.isPresent() && second.isPresent() && first.get().compareTo(second.get()) < 0;
    }

    /** Gives one PVC or volumeClaimTemplate the size of another. */
    public static void copySize(JsonNode from, JsonNode to) {
        to.withObject("/spec/resources/requests").set("storage", from.at(SIZE));
    }

    /** The StatefulSet's volumeClaimTemplate of the same name as this one; a missing node if it has none. */
    public static JsonNode templateLike(JsonNode template, JsonNode statefulSet) {
        String name = Json.text(template, "/metadata/name");
        return Json.itemWith(statefulSet.at("/spec/volumeClaimTemplates"), "/metadata/name", name);
    }

    static boolean areIn(ObjectId id) {
        return id.is("PersistentVolumeClaim") || id.is("StatefulSet") || id.is("CustomResourceDefinition");
    }

    /** Raises `declared` to what is live, and returns a note on each field that it raised. */
    static List<String> raise(JsonNode declared, KubeObject live) {
        List<String> notes = new ArrayList<>();
        if (live.is("PersistentVolumeClaim") && !exceedsCapacity(declared, live)) {
            raiseSize(declared, live.json(), "its size").ifPresent(notes::add);
        }
        for (JsonNode template : Json.items(declared, "/spec/volumeClaimTemplates")) {
            String what = "the size of the claim template " + Json.text(template, "/metadata/name");
            raiseSize(template, templateLike(template, live.json()), what).ifPresent(notes::add);
        }
        for (JsonNode stored : live.items("/status/storedVersions")) {
            keepVersion(stored.asString(), declared, live).ifPresent(notes::add);
        }
        return notes;
    }

    /** The request of a PVC may shrink again as long as it stays above what the volume has grown to. */
    private static boolean exceedsCapacity(JsonNode declared, KubeObject pvc) {
        JsonNode capacity = pvc.at("/status/capacity/storage");
        boolean bound = !pvc.text("/spec/volumeName").isEmpty()
                || pvc.text("/status/phase").equals("Bound");
        return Quantities.of(capacity).isEmpty() ? !bound : isLess(capacity, declared.at(SIZE));
    }

    private static Optional<String> raiseSize(JsonNode declared, JsonNode live, String what) {
        if (!isSmaller(declared, live)) {
            return Optional.empty();
        }
        String note = what + " stays " + Json.text(live, SIZE) + ", since it cannot shrink to the chart's "
                + Json.text(declared, SIZE);
        copySize(live, declared);
        return Optional.of(note);
    }

    private static Optional<String> keepVersion(String version, JsonNode declared, KubeObject live) {
        if (declared.at("/spec/versions") instanceof ArrayNode versions
                && Json.itemWith(versions, "/name", version).isMissingNode()
                && Json.itemWith(live.at("/spec/versions"), "/name", version) instanceof ObjectNode stored) {
            versions.add(stored.deepCopy().put("storage", false));
            return Optional.of("the version " + version + " stays, since objects are stored in it");
        }
        return Optional.empty();
    }
}
