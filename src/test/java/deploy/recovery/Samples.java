package deploy.recovery;

import static deploy.e2e.Manifests.configMap;

import deploy.e2e.Sandbox;

/** Objects for these tests, beside those of {@link deploy.e2e.Manifests}. */
final class Samples {
    /** Passes the check, which does not cover hooks, and fails the run once everything is applied. */
    static final String FAILS_LAST = annotated(configMap("invalid", "1"), "helm.sh/hook: 'post-install,post-upgrade'")
            .replace("value:", "not a key:");

    private Samples() {}

    static String annotated(String object, String annotations) {
        return object.replaceFirst("metadata:", "metadata:\n  annotations: {" + annotations + "}");
    }

    static String object(String apiVersion, String kind, String name, String body) {
        return "apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n%s\n".formatted(apiVersion, kind, name, body);
    }

    static String secret(String name) {
        return object("v1", "Secret", name, "stringData: {password: swordfish}");
    }

    static String service(String name, String spec) {
        return object("v1", "Service", name, "spec: {" + spec + "}");
    }

    /** A Deployment that never becomes ready, since no node takes its pod. It costs the node nothing. */
    static String stuck(String name) {
        return workload(name, 1, "nodeSelector: {nowhere: 'true'},", "");
    }

    static String workload(String name, int replicas, String podFields, String containerFields) {
        return object("apps/v1", "Deployment", name, """
                spec:
                  replicas: %2$d
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata: {labels: {app: %1$s}}
                    spec: {%3$s terminationGracePeriodSeconds: 1, containers: [{%4$s name: main, image: '%5$s:1'}]}
                """.formatted(
                        name, replicas, podFields, containerFields, Sandbox.IMAGE));
    }

    /** Of the kind Widget, whose spec has these string fields. */
    static String definition(String group, String... fields) {
        String properties = String.join(": {type: string}, ", fields) + ": {type: string}";
        return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets." + group, """
                spec:
                  group: %s
                  scope: Namespaced
                  names: {kind: Widget, plural: widgets}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}
                """.formatted(
                        group, properties));
    }
}
