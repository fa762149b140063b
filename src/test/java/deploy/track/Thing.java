package deploy.track;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.yaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One state of an object. Each method returns a later state of the same object. */
record Thing(KubeObject object) {
    static Thing of(String apiVersion, String kind, String name) {
        String text = "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: ns, uid: %s/%s, generation: 1}}";
        return new Thing(KubeObject.of(yaml(text.formatted(apiVersion, kind, name, kind, name))));
    }

    static JsonNode yaml(String text) {
        return Yaml.read(text.getBytes(UTF_8), "test");
    }

    static String template(String tag) {
        return "template: {spec: {containers: [{name: main, image: 'app:" + tag + "'}]}}";
    }

    /** Merges maps, and replaces everything else. */
    Thing with(String fields) {
        return new Thing(object.edit(json -> merge(json, yaml("{" + fields + "}"))));
    }

    Thing spec(String fields) {
        return with("spec: {" + fields + "}");
    }

    Thing status(String fields) {
        return with("status: {" + fields + "}");
    }

    Thing metadata(String fields) {
        return with("metadata: {" + fields + "}");
    }

    Thing observed() {
        return status("observedGeneration: " + object.generation());
    }

    Thing generation(int number) {
        return metadata("generation: " + number);
    }

    Thing condition(String type, String status, String reason, String message) {
        return status("conditions: [{type: %s, status: '%s', reason: '%s', message: '%s'}]"
                .formatted(type, status, reason, message));
    }

    Thing terminating() {
        return metadata("deletionTimestamp: '" + Timeline.START + "'");
    }

    Thing ownedBy(Thing owner) {
        return metadata("ownerReferences: [{controller: true, uid: " + owner.object.uid() + "}]");
    }

    /** A warning about this object, or about its container `main`. */
    Thing warning(String name, String reason, String message) {
        return of("v1", "Event", name)
                .with("type: Warning, reason: %s, message: '%s', lastTimestamp: '%s'"
                        .formatted(reason, message, Timeline.START))
                .with("involvedObject: {uid: " + object.uid() + ", fieldPath: 'spec.containers{main}'}");
    }

    private static void merge(ObjectNode target, JsonNode patch) {
        patch.properties().forEach(field -> {
            if (target.get(field.getKey()) instanceof ObjectNode inner
                    && field.getValue().isObject()) {
                merge(inner, field.getValue());
            } else {
                target.set(field.getKey(), field.getValue());
            }
        });
    }
}
