package deploy.apply.fields;

import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.pod;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestFixupsTest {
    private static final String MAIN = ".spec.containers[name=\"main\"]";

    private final List<String> warnings = new ArrayList<>();

    @Test
    void everyUnknownFieldIsDroppedWithAWarning() {
        KubeObject mended = mend(
                        pod("image: x, fsGroup: 1, a.b: 2"),
                        "errors:\n  " + MAIN + ".fsGroup: field not declared in schema\n  " + MAIN
                                + ".a.b: field not declared in schema")
                .orElseThrow();
        assertThat(mended.at("/spec/containers/0")).isEqualTo(yaml("{name: main, image: x}"));
        assertThat(warnings).hasSize(2).first().asString().contains("Pod/web", "fsGroup is ignored");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {name: A, value: a}, {name: B}, {name: A, value: b}, {name: C} | {name: B}, {name: A, value: b}, {name: C}
            {name: A, value: a}, {name: B, value: $(A)}, {name: A, value: b}, {name: C, value: $(A)} | {name: B, value: a}, {name: A, value: b}, {name: C, value: $(A)}
            {name: A, value: a}, {name: A, value: $(A)/b}, {name: A, value: $(A)/c} | {name: A, value: a/b/c}
            {name: A, value: $1}, {name: A, value: $$(A) $$$(A)} | {name: A, value: $$(A) $$$1}
            {name: A, valueFrom: {}}, {name: A, value: $(A)/b} | {name: A_SHADOWED_0, valueFrom: {}}, {name: A, value: $(A_SHADOWED_0)/b}
            {name: A, valueFrom: {}}, {name: A, value: b} | {name: A, value: b}
            """)
    void theLastVariableCountsAndReferencesKeepTheirMeaning(String declared, String expected) {
        KubeObject mended = mend(pod("env: [" + declared + "]"), MAIN + ".env: duplicate entries for key [name=\"A\"]")
                .orElseThrow();
        assertThat(mended.at("/spec/containers/0/env")).isEqualTo(yaml("[" + expected + "]"));
    }

    @Test
    void aPortWithoutAProtocolRepeatsTheTcpOneOnly() {
        KubeObject mended = mend(
                        pod("ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP},"
                                + " {containerPort: 53, protocol: TCP}]"),
                        MAIN + ".ports: duplicate entries for key [containerPort=53,protocol=\"TCP\"]")
                .orElseThrow();
        assertThat(mended.items("/spec/containers/0/ports"))
                .map(port -> Json.text(port, "/protocol"))
                .containsExactly("UDP", "TCP");
    }

    @Test
    void itemsThatShareAKeyAndAreBothInUseAreTwins() {
        assertThat(DuplicateListKeys.areIn(pod("ports: [{containerPort: 80, name: a}, {containerPort: 80, name: b}]")))
                .isTrue();
        assertThat(DuplicateListKeys.areIn(
                        object("v1", "Pod", "spec: {hostAliases: [{ip: x, hostnames: [a]}, {ip: x, hostnames: [b]}]}")))
                .isTrue();
        assertThat(DuplicateListKeys.areIn(pod("ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP},"
                        + " {containerPort: 80, protocol: UDP, name: b}]")))
                .isFalse();
    }

    @Test
    void aRefusedNullIsDroppedAndOthersStay() {
        ApiException refusal = ApiException.of(422, Json.bytes(yaml("""
                message: invalid
                details: {causes: [{field: 'spec.items[0].size', message: 'Invalid value: "null": must be of type integer'}]}
                """)));
        KubeObject widget = object("example.com/v1", "Widget", "spec: {free: null, items: [{size: null}]}");
        assertThat(ManifestFixups.mend(widget, refusal, warnings::add)
                        .orElseThrow()
                        .at("/spec"))
                .isEqualTo(yaml("{free: null, items: [{}]}"));
    }

    @Test
    void aWrongTypeIsNoSlip() {
        assertThat(mend(pod("image: 1"), MAIN + ".image: expected string, got 1"))
                .isEmpty();
        assertThat(warnings).isEmpty();
    }

    private Optional<KubeObject> mend(KubeObject object, String complaint) {
        String message = "failed to create typed patch object (ns/web; /v1, Kind=Pod): " + complaint;
        return ManifestFixups.mend(
                object, ApiException.of(500, Json.bytes(Json.object().put("message", message))), warnings::add);
    }
}
