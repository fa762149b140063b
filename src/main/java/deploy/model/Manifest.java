package deploy.model;

import deploy.util.DeployException;
import deploy.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that a rendered text declares, with lists flattened. */
public final class Manifest {
    private Manifest() {}

    /** A run asks for the same text many times, and an unchanged revision has it again. An entry goes when its text does. */
    private static final Map<String, Map<String, List<KubeObject>>> PARSED =
            Collections.synchronizedMap(new WeakHashMap<>());

    public static List<KubeObject> objects(String text) {
        return objects(text, "");
    }

    /** @param source names a text that has no "# Source:" comments, such as a hook's manifest; empty otherwise */
    public static List<KubeObject> objects(String text, String source) {
        return PARSED.computeIfAbsent(text, first -> new ConcurrentHashMap<>())
                .computeIfAbsent(
                        source, first -> parse(source.isEmpty() ? text : "---\n# Source: " + source + "\n" + text));
    }

    private static List<KubeObject> parse(String text) {
        List<KubeObject> objects = new ArrayList<>();
        Yaml.documents(text).forEach(document -> collect(document.content(), document.source(), objects));
        return List.copyOf(objects);
    }

    private static void collect(JsonNode node, String source, List<KubeObject> objects) {
        if (node.isNull()) {
            return;
        }
        String place = source.isEmpty() ? "a rendered document" : source;
        if (!(node instanceof ObjectNode json)) {
            throw new DeployException(place + ": expected a Kubernetes object, a map with apiVersion and kind");
        }
        KubeObject object = new KubeObject(json, source);
        if (object.kind().endsWith("List")
                && (json.has("items") || object.kind().equals("List"))) {
            object.items("/items").forEach(item -> collect(asMemberOf(object, item), source, objects));
        } else if (object.kind().isEmpty() || object.apiVersion().isEmpty()) {
            throw new DeployException(place + ": " + (object.kind().isEmpty() ? "kind" : "apiVersion") + " not set");
        } else {
            objects.add(object);
        }
    }

    /** The items of a ConfigMapList need not repeat their kind. */
    private static JsonNode asMemberOf(KubeObject list, JsonNode item) {
        if (item instanceof ObjectNode json && !json.has("kind") && !json.has("apiVersion")) {
            json.put("apiVersion", list.apiVersion()).put("kind", list.kind().replaceFirst("List$", ""));
        }
        return item;
    }
}
