package deploy.fake;

import deploy.yaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Small objects as YAML, for a {@link FakeChart}. {@link PodOutcome} says what an image's name means. */
public final class ChartObjects {
    private ChartObjects() {}

    public static String configMap(String name, String value) {
        return object("v1", "ConfigMap", name, "data: {value: '%s'}".formatted(value));
    }

    public static String secret(String name, String password) {
        return object("v1", "Secret", name, "stringData: {password: '%s'}".formatted(password));
    }

    public static String service(String name, int port) {
        return object("v1", "Service", name, "spec: {selector: {app: %s}, ports: [{port: %d}]}".formatted(name, port));
    }

    public static String claim(String name) {
        return object(
                "v1",
                "PersistentVolumeClaim",
                name,
                "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
    }

    public static String namespace(String name) {
        return object("v1", "Namespace", name, "");
    }

    public static String deployment(String name, String image) {
        return workload("Deployment", name, image);
    }

    /** Its pod gets the claim data-NAME-0. */
    public static String statefulSet(String name, String image) {
        return merged(workload("StatefulSet", name, image), """
                spec:
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
    }

    private static String workload(String kind, String name, String image) {
        return object("apps/v1", kind, name, """
                spec:
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata: {labels: {app: %1$s}}
                    spec:
                      containers: [{name: main, image: '%2$s', readinessProbe: {tcpSocket: {port: 80}}}]
                """.formatted(name, image));
    }

    public static String job(String name, String image) {
        return object("batch/v1", "Job", name, """
                spec:
                  backoffLimit: 0
                  template:
                    spec: {restartPolicy: Never, containers: [{name: main, image: '%s'}]}
                """.formatted(image));
    }

    /** A namespaced kind in example.com/v1. For Widget, the CRD's name is widgets.example.com. */
    public static String crd(String kind) {
        String plural = ServedKinds.plural(kind);
        return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural + ".example.com", """
                spec:
                  group: example.com
                  scope: Namespaced
                  names: {kind: %s, plural: %s}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """.formatted(
                        kind, plural));
    }

    public static String custom(String kind, String name) {
        return object("example.com/v1", kind, name, "spec: {size: 1}");
    }

    public static String object(String apiVersion, String kind, String name, String rest) {
        return "apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n".formatted(apiVersion, kind, name, rest);
    }

    public static String hook(String events, String object) {
        return annotated(object, "helm.sh/hook", events);
    }

    public static String kept(String object) {
        return annotated(object, "helm.sh/resource-policy", "keep");
    }

    public static String annotated(String object, String key, String value) {
        return merged(object, "metadata: {annotations: {%s: '%s'}}".formatted(key, value));
    }

    public static String inNamespace(String namespace, String object) {
        return merged(object, "metadata: {namespace: %s}".formatted(namespace));
    }

    /** The object with a merge patch, written as YAML, applied to it. */
    public static String merged(String object, String patch) {
        return Patches.merge(parse(object), parse(patch)).toPrettyString() + "\n";
    }

    static JsonNode parse(String yaml) {
        return Yaml.documents(yaml).get(0).content();
    }

    /** The workload, with a claim mounted in its pods. */
    public static String mounting(String claim, String workload) {
        return merged(
                workload,
                "spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]}}}"
                        .formatted(claim));
    }

    /** The workload, with one key of a Secret in a variable of its container. */
    public static String reading(String secret, String key, String workload) {
        JsonNode object = parse(workload);
        ((ObjectNode) object.at("/spec/template/spec/containers/0"))
                .set(
                        "env",
                        parse("[{name: P, valueFrom: {secretKeyRef: {name: %s, key: %s}}}]".formatted(secret, key)));
        return object.toPrettyString() + "\n";
    }
}
