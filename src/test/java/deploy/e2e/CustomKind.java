package deploy.e2e;

import java.util.Locale;

/** A kind in a group that only one test uses. */
final class CustomKind {
    private CustomKind() {}

    static String group(Scenario scenario) {
        return scenario.namespace() + ".example.com";
    }

    /** Its definition, which is deleted when the test ends. */
    static String define(Scenario scenario, String kind, String schema) {
        String plural = kind.toLowerCase(Locale.ROOT) + "s";
        scenario.deleteAfterwards("crd/" + plural + "." + group(scenario));
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %1$s.%2$s}
                spec:
                  group: %2$s
                  scope: Namespaced
                  names: {kind: %3$s, plural: %1$s}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: %4$s}}]
                """.formatted(plural, group(scenario), kind, schema);
    }
}
