package deploy.plan;

import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;

class NormaliserTest {
    @Test
    void stringDataIsFoldedIntoDataAndWins() {
        KubeObject prepared = prepare(object("v1", "Secret", "data: {a: eA==, b: eA==}, stringData: {b: é}"));
        assertThat(prepared.at("/data")).isEqualTo(yaml("{a: eA==, b: w6k=}"));
        assertThat(prepared.json().has("stringData")).isFalse();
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

    @Test
    void aNullLabelIsAnEmptyOne() {
        assertThat(prepare(object("v1", "Pod", "metadata: {labels: {a: null}}")).at("/metadata/labels"))
                .isEqualTo(yaml("{a: ''}"));
    }
}
