package deploy.plan.fields;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.yaml.Yaml;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                object(LIVE.formatted(manager).replace("edited", "a")),
                LastApplied.NOTHING);
    }

    /** `kubectl scale --replicas=0` leaves replicas without a field manager. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scaled to zero          | {replicas: 3}          | {replicas: 0} | {replicas: 3}          | spec.replicas
            a false that is stored  | {automount: false}     | {}            | {automount: false}     | spec.automount
            a false that is dropped | {anyFlag: false}       | {}            | {anyFlag: true}        |
            an unknown field        | {typo: 1}              | {}            | {}                     |
            a new field             | {}                     | {}            | {replicas: 3}          |
            the chart's own change  | {replicas: 3}          | {replicas: 3} | {replicas: 4}          |
            filled by the server    | {clusterIP: ''}        | {clusterIP: a} | {clusterIP: b}        |
            rewritten by admission  | {image: a}             | {image: mirror/a} | {image: b}         |
            """)
    void anEditWithoutAFieldManagerShowsAgainstWhatWasLastApplied(
            String name, String applied, String live, String target, @Nullable String path) {
        String managers = "metadata: {managedFields: [{manager: helm, fieldsV1: {'f:spec': {'f:image': {}}}}]}\n";
        KubeObject next = object("spec: " + target);
        LastApplied last = new LastApplied(List.of(object("spec: " + applied).json()));

        assertThat(new HandEdits(object(managers + "spec: " + live), next, next, last).lost())
                .isEqualTo(path == null ? List.of() : List.of(new Overwrite(path, "", true)));
    }

    /** Argo Rollouts comes to own the whole selector by adding its hash, here `h`. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            the chart adds a key       | {a: x}       | {a: x, h: z}       | {a: x, b: w, h: z} | false
            the chart changes a key    | {a: x}       | {a: x, h: z}       | {a: w, h: z}       | false
            the chart drops a key      | {a: x, b: w} | {a: x, b: w, h: z} | {a: x, h: z}       | false
            the added key is lost      | {a: x}       | {a: x, h: z}       | {a: x}             | true
            a changed key is restored  | {a: x}       | {a: w}             | {a: x}             | true
            a removed key is restored  | {a: x, b: w} | {a: x}             | {a: x, b: w}       | true
            """)
    void theOwnerOfASelectorLosesOnlyTheKeysThatItChanged(
            String name, String applied, String live, String target, boolean lost) {
        String managers =
                "metadata: {managedFields: [{manager: rollouts-controller, fieldsV1: {'f:spec': {'f:selector': {}}}}]}\n";
        KubeObject next = object("spec: {selector: " + target + "}");
        LastApplied last = new LastApplied(
                List.of(object("spec: {selector: " + applied + "}").json()));

        assertThat(new HandEdits(object(managers + "spec: {selector: " + live + "}"), next, next, last).lost())
                .isEqualTo(lost ? List.of(new Overwrite("spec.selector", "rollouts-controller", false)) : List.of());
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
