package deploy.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.Yaml;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Tolerance;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Objects written as one line of YAML. */
final class Sketches {
    private Sketches() {}

    static JsonNode yaml(String text) {
        return Yaml.read(text.getBytes(UTF_8), "sample");
    }

    static KubeObject object(String apiVersion, String kind, String fields) {
        return KubeObject.of(yaml("{" + fields + "}")).edit(json -> {
            json.put("apiVersion", apiVersion).put("kind", kind);
            json.withObjectProperty("metadata").put("name", "web");
        });
    }

    static KubeObject deployment(String spec) {
        return object("apps/v1", "Deployment", "spec: {" + spec + "}");
    }

    static KubeObject pod(String container) {
        return object("v1", "Pod", "spec: {containers: [{name: main, " + container + "}]}");
    }

    /** Adds an entry to managedFields. */
    static KubeObject owned(KubeObject live, String manager, String operation, String fields) {
        return live.edit(json -> json.withObjectProperty("metadata")
                .put("resourceVersion", "7")
                .withArrayProperty("managedFields")
                .addObject()
                .put("manager", manager)
                .put("operation", operation)
                .set("fieldsV1", yaml(fields)));
    }

    static Change change(KubeObject live, KubeObject desired, boolean autoscaled) {
        Policy policy = new Policy(Tolerance.DEFAULT, false, PolicyFile.NONE);
        return new Change(
                desired.id(), resource(desired), desired, Optional.of(live), policy.of(desired), autoscaled, false);
    }

    static Resource resource(KubeObject object) {
        return new Resource(object.apiVersion(), object.kind(), "things", true, true);
    }
}
