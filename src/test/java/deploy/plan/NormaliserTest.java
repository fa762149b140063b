package deploy.plan;

import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.pod;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;

class NormaliserTest {
    @Test
    void aNullFieldIsDroppedButEmptyOnesStay() {
        KubeObject prepared = prepare(pod("resources: null, securityContext: {}, env: [], ports: [null]"));
        assertThat(prepared.at("/spec/containers/0"))
                .isEqualTo(yaml("{name: main, securityContext: {}, env: [], ports: []}"));
    }

    @Test
    void aNullAmongStringsIsAnEmptyString() {
        assertThat(prepare(pod("args: [--prefix, null, --verbose]")).at("/spec/containers/0/args"))
                .isEqualTo(yaml("[--prefix, '', --verbose]"));
        KubeObject role = object("rbac.authorization.k8s.io/v1", "Role", "rules: [{apiGroups: [null]}]");
        assertThat(prepare(role).at("/rules/0/apiGroups")).isEqualTo(yaml("['']"));
        assertThat(prepare(object("v1", "ConfigMap", "data: {a: null}")).at("/data"))
                .isEqualTo(yaml("{a: ''}"));
    }

    @Test
    void aCustomResourceKeepsTheNullsOfItsOwnData() {
        KubeObject prepared =
                prepare(object("example.com/v1", "Widget", "metadata: {labels: null}, extra: null, spec: {a: null}"));
        assertThat(prepared.json().propertyNames()).doesNotContain("extra");
        assertThat(prepared.at("/metadata").has("labels")).isFalse();
        assertThat(prepared.at("/spec")).isEqualTo(yaml("{a: null}"));
    }

    @Test
    void aSchemaKeepsNullsOnlyInItsFreeFormValues() {
        KubeObject definition = object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "spec: {properties: {labels: {items: null, enum: [a, null]}, default: {type: null}}}");
        assertThat(prepare(definition).at("/spec/properties"))
                .isEqualTo(yaml("{labels: {enum: [a, null]}, default: {}}"));
    }

    @Test
    void stringDataIsFoldedIntoDataAndWins() {
        KubeObject prepared = prepare(object("v1", "Secret", "data: {a: eA==, b: eA==}, stringData: {b: é}"));
        assertThat(prepared.at("/data")).isEqualTo(yaml("{a: eA==, b: w6k=}"));
        assertThat(prepared.json().has("stringData")).isFalse();
    }

    @Test
    void onlyAnEmptyClusterIpIsLeftOut() {
        assertThat(prepare(object("v1", "Service", "spec: {clusterIP: ''}")).at("/spec"))
                .isEmpty();
        assertThat(prepare(object("v1", "Service", "spec: {clusterIP: None}")).text("/spec/clusterIP"))
                .isEqualTo("None");
    }

    @Test
    void whatTheServerOwnsIsLeftOut() {
        KubeObject prepared = prepare(object("v1", "Pod", "metadata: {uid: u, resourceVersion: '3'}, status: {}"));
        assertThat(prepared.json())
                .isEqualTo(yaml("{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: ns}}"));
    }

    @Test
    void anExplicitNamespaceHoldsUnlessTheKindHasNone() {
        KubeObject placed = object("v1", "Namespace", "metadata: {namespace: other}");
        assertThat(prepare(placed).namespace()).isEqualTo("other");
        assertThat(Normaliser.prepare(placed, ApiResource.NAMESPACES, "ns").namespace())
                .isEmpty();
    }

    private static KubeObject prepare(KubeObject declared) {
        return Normaliser.prepare(declared, Sketches.resource(declared), "ns");
    }
}
