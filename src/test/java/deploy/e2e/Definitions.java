package deploy.e2e;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kind Widget, in a group of one test's own. */
record Definitions(Scenario scenario) {
    String name() {
        return "widgets." + group();
    }

    /** The last version is the stored one. */
    String widgets(String field, String... versions) {
        scenario.deleteAfterwards("crd/" + name());
        String served = Stream.of(versions)
                .map(version -> """
                            - name: %s
                              served: true
                              storage: %s
                              schema: {openAPIV3Schema: {type: object, properties: {%s: {type: string}}}}
                        """.formatted(version, version.equals(versions[versions.length - 1]), field))
                .collect(Collectors.joining());
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %s}
                spec:
                  group: %s
                  scope: Namespaced
                  names: {kind: Widget, plural: widgets}
                  versions:
                """.formatted(name(), group()) + served;
    }

    String widget(String field) {
        return "{apiVersion: %s/v1, kind: Widget, metadata: {name: one}, %s: set}".formatted(group(), field);
    }

    private String group() {
        return scenario.namespace() + ".example.com";
    }
}
