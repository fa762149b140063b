package deploy.plan.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.yaml.Yaml;
import org.junit.jupiter.api.Test;

class HandEditsTest {
    private static final String LIVE = """
            spec:
              dnsPolicy: ClusterFirst
              selector: {app: web, track: blue}
              env: [{name: A, value: edited}, {name: DEBUG, value: '1'}]
            metadata:
              annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"env":[{"name":"DEBUG"}]}}'}
              managedFields:
              - manager: %s
                fieldsV1:
                  f:metadata: {f:annotations: {f:kubectl.kubernetes.io/last-applied-configuration: {}}}
                  f:spec:
                    f:dnsPolicy: {}
                    f:selector: {}
                    f:env: {'k:{"name":"A"}': {f:value: {}}, 'k:{"name":"DEBUG"}': {.: {}, f:name: {}, f:value: {}}}
            """;

    private static HandEdits editsOf(String manager) {
        return new HandEdits(
                object(LIVE.formatted(manager)),
                object("spec: {selector: {app: web}, env: [{name: A, value: a}]}"),
                object(LIVE.formatted(manager).replace("edited", "a")));
    }

    private static KubeObject object(String yaml) {
        return KubeObject.of(Yaml.read(yaml.getBytes(UTF_8), "test"));
    }

    @Test
    void whatTheChartDoesNotDeclareStaysAndTheRestIsLost() {
        HandEdits edits = editsOf("kubectl-edit");

        assertThat(edits.staying())
                .map(HandEdits.Addition::path)
                .containsExactlyInAnyOrder("spec.dnsPolicy", "spec.selector.track", "spec.env[DEBUG]");
        assertThat(edits.lost()).map(Overwrite::path).containsExactly("spec.env[A].value");
    }

    @Test
    void defaultsAndControllersFieldsAreNotEditsByHand() {
        assertThat(editsOf("kubectl-client-side-apply").staying())
                .map(HandEdits.Addition::path)
                .containsExactly("spec.env[DEBUG]");
        assertThat(editsOf("kubectl-create").staying()).isEmpty();
        assertThat(editsOf("an-operator").staying()).isEmpty();
    }
}
