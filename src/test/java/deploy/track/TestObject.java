package deploy.track;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.yaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One state of an object. Each method returns a later state of the same object. */
public record TestObject(KubeObject object) {
    public static TestObject of(String apiVersion, String kind, String name) {
        String text = "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: ns, uid: %s/%s, generation: 1}}";
        return new TestObject(KubeObject.of(yaml(text.formatted(apiVersion, kind, name, kind, name))));
    }

    static JsonNode yaml(String text) {
        return Yaml.read(text.getBytes(UTF_8), "test");
    }

    static String template(String tag) {
        return "template: {spec: {containers: [{name: main, image: 'app:" + tag + "'}]}}";
    }

    /** Merges maps, and replaces everything else. */
    public TestObject with(String fields) {
        return new TestObject(object.edit(json -> merge(json, yaml("{" + fields + "}"))));
    }

    public TestObject spec(String fields) {
        return with("spec: {" + fields + "}");
    }

    public TestObject status(String fields) {
        return with("status: {" + fields + "}");
    }

    public TestObject metadata(String fields) {
        return with("metadata: {" + fields + "}");
    }

    public TestObject observed() {
        return status("observedGeneration: " + object.generation());
    }

    public TestObject generation(int number) {
        return metadata("generation: " + number);
    }

    public TestObject condition(String type, String status, String reason, String message) {
        return status("conditions: [{type: %s, status: '%s', reason: '%s', message: '%s'}]"
                .formatted(type, status, reason, message));
    }

    public TestObject terminating() {
        return metadata("deletionTimestamp: '" + Timeline.START + "'");
    }

    public TestObject ownedBy(TestObject owner) {
        return metadata("ownerReferences: [{controller: true, uid: " + owner.object.uid() + "}]");
    }

    /** A warning about this object, or about its container `main`. */
    public TestObject warning(String name, String reason, String message) {
        return of("v1", "Event", name)
                .with("type: Warning, reason: %s, message: '%s', lastTimestamp: '%s'"
                        .formatted(reason, message, Timeline.START))
                .with("involvedObject: {uid: " + object.uid() + ", fieldPath: 'spec.containers{main}'}");
    }

    /** An event that is no warning, some seconds after the start. */
    public TestObject event(String reason, int second) {
        return warning(reason, reason, "").with("type: Normal").seenAt(second);
    }

    /** Sets the time at which this event last occurred. */
    public TestObject seenAt(int second) {
        return with("lastTimestamp: '" + Timeline.START.plusSeconds(second) + "'");
    }

    public TestObject createdAt(int second) {
        return metadata("creationTimestamp: '" + Timeline.START.plusSeconds(second) + "'");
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
