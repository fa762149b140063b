package deploy.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.yaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Objects written as one line of YAML. */
public final class Sketches {
    private Sketches() {}

    public static JsonNode yaml(String text) {
        return Yaml.read(text.getBytes(UTF_8), "sample");
    }

    public static KubeObject object(String apiVersion, String kind, String fields) {
        return KubeObject.of(yaml("{" + fields + "}")).edit(json -> {
            json.put("apiVersion", apiVersion).put("kind", kind);
            json.withObjectProperty("metadata").put("name", "web");
        });
    }

    public static KubeObject deployment(String spec) {
        return object("apps/v1", "Deployment", "spec: {" + spec + "}");
    }

    public static KubeObject pod(String container) {
        return object("v1", "Pod", "spec: {containers: [{name: main, " + container + "}]}");
    }

    /** Adds an entry to managedFields. */
    public static KubeObject owned(KubeObject live, String manager, String operation, String fields) {
        return live.edit(json -> json.withObjectProperty("metadata")
                .put("resourceVersion", "7")
                .withArrayProperty("managedFields")
                .addObject()
                .put("manager", manager)
                .put("operation", operation)
                .set("fieldsV1", yaml(fields)));
    }

    public static ApiResource resource(KubeObject object) {
        return new ApiResource(object.apiVersion(), object.kind(), "things", true, true);
    }
}
