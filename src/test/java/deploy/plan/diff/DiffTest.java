package deploy.plan.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.plan.fields.HandEdits;
import deploy.plan.fields.LastApplied;
import deploy.redact.Redactor;
import deploy.report.PlanReport.Field;
import deploy.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiffTest {
    private static KubeObject object(String kind, String content) {
        return KubeObject.of(Yaml.read(("apiVersion: v1\nkind: " + kind + "\n" + content).getBytes(UTF_8), "test"));
    }

    private static List<String> diff(String kind, String before, String after) {
        Redactor redactor = new Redactor();
        redactor.learn(List.of(object(
                "Secret", "stringData: {a: secret1, b: secret2, c: \"secret\\t1\", d: \"secret\\t2\", db: shop}")));
        return words(new Diff(redactor, Detail.FULL).between(object(kind, before), object(kind, after)));
    }

    private static List<String> words(List<Field> fields) {
        return fields.stream()
                .map(field -> field.path() + " " + field.removed() + " " + field.added())
                .toList();
    }

    @Test
    void whatTheServerKeepsUpIsNoChange() {
        assertThat(diff(
                        "Pod",
                        "metadata: {resourceVersion: '1', generation: 1}\nstatus: {a: 1}",
                        "metadata: {resourceVersion: '2'}"))
                .isEmpty();
    }

    @Test
    void itemsOfAListGoByNameOrElseByPlace() {
        assertThat(diff(
                        "Pod",
                        "spec: {env: [{name: A, value: a}, {name: B, value: b}], ports: [{port: 1}, {port: 2}]}",
                        "spec: {env: [{name: NEW}, {name: B, value: c}], ports: [{port: 1}, {port: 3}]}"))
                .containsExactly(
                        "spec.env[NEW] [] [name: NEW]",
                        "spec.env[B].value [b] [c]",
                        "spec.env[A] [name: A, value: a] []",
                        "spec.ports[1].port [2] [3]");
    }

    @Test
    void aChangeOfOrderIsAChange() {
        assertThat(diff("Pod", "init: [{name: a}, {name: b}]", "init: [{name: b}, {name: a}]"))
                .isNotEmpty();
    }

    @Test
    void aLongTextShowsEachPlaceThatChanges() {
        assertThat(diff("ConfigMap", "data: {f: \"a\\nb\\nc\\nd\"}", "data: {f: \"x\\nb\\nc\\nz\"}"))
                .containsExactly("data.f [a] [x]", "data.f [d] [z]");
    }

    @Test
    void aChangeHasUpToThreeLinesAroundItAndNoLineTwice() {
        String text = "data: {f: \"%s\"}".formatted("abcdefghijklmnop".replaceAll("[a-z]", "$0\\\\n"));
        String next = text.replace("b\\n", "B\\n").replace("e\\n", "E\\n").replace("o\\n", "O\\n");

        assertThat(new Diff(new Redactor(), Detail.FULL).between(object("ConfigMap", text), object("ConfigMap", next)))
                .map(field -> field.context().skips() + " " + field.context().before() + " "
                        + field.context().after())
                .containsExactly("false [a] [c, d]", "false [] [f, g, h]", "true [l, m, n] [p]");
    }

    @Test
    void aSecretWhoseDataIsNoMapShowsNoValueEither() {
        assertThat(diff("Secret", "data: ab", "data: [cd]")).containsExactly("data [(old value)] [(new value)]");
        assertThat(words(new Diff(new Redactor(), Detail.FULL).created(object("Secret", "stringData: [cd]"))))
                .containsExactly(" [] [stringData: (new value)]");
    }

    @Test
    void aChangeOfOnlyATypeOrALineEndIsVisible() {
        assertThat(diff("Service", "a: 80\nb: x", "a: '80'\nb: \"x\\n\""))
                .containsExactly("a [80] [\"80\"]", "b [\"x\"] [\"x\\n\"]");
    }

    @Test
    void aSecretShowsKeysAndNoValueEvenInAnAnnotation() {
        assertThat(diff(
                        "Secret",
                        "data: {same: a, changed: b, gone: c}\nmetadata: {annotations: {copy: older}}",
                        "data: {same: a, changed: x, new: z}\nmetadata: {labels: {tier: db}}"))
                .containsExactlyInAnyOrder(
                        "data.changed [(old value)] [(new value)]",
                        "data.new [] [(new value)]",
                        "data.gone [(old value)] []",
                        "metadata.annotations.copy [(old value)] []",
                        "metadata.labels.tier [] [db]");
        assertThat(diff("Secret", "", "data: {first: a}")).containsExactly("data.first [] [(new value)]");
    }

    @Test
    void aSecretsValueInAnotherObjectIsMaskedAndStillCountsAsAChange() {
        assertThat(diff("Pod", "a: secret1\nargs: [\"secret\\t1\"]", "a: secret2\nargs: [\"secret\\t2\"]"))
                .containsExactly("a [***] [***]", "args [[\"***\"]] [[\"***\"]]");
    }

    @Test
    void theValueThatASecretHadBeforeItsRotationIsMaskedToo() {
        assertThat(diff(
                        "ConfigMap",
                        "data: {a: forgotten, f: \"x=1\\nup=forgotten;\"}",
                        "data: {a: secret1, f: \"x=2\\nup=secret1;\"}"))
                .containsExactly("data.a [***] [***]", "data.f [x=1, up=***;] [x=2, up=***;]");
    }

    @Test
    void namesAndImagesStayWholeThoughASecretHoldsTheSameWord() {
        String pod =
                "metadata: {name: shop, labels: {app: %s}}\nspec: {serviceAccountName: %1$s, containers: [{name: a, image: '%1$s:%2$s', args: [%1$s]}]}";
        assertThat(diff("Pod", pod.formatted("old", 1), pod.formatted("shop", 2)))
                .containsExactly(
                        "metadata.labels.app [old] [shop]",
                        "spec.serviceAccountName [old] [shop]",
                        "spec.containers[a].image [old:1] [shop:2]",
                        "spec.containers[a].args [- old] [- '***']");
    }

    @Test
    void withoutADryRunOnlyWhatTheChartDeclaresIsCompared() {
        KubeObject live = object("Job", "spec: {backoffLimit: 6, containers: [{name: a, image: old, pull: Always}]}");
        KubeObject desired = object("Job", "spec: {containers: [{name: a, image: new}]}");
        assertThat(words(new Diff(new Redactor(), Detail.FULL).declared(live, desired)))
                .containsExactly("spec.containers[a].image [old] [new]");
    }

    @Test
    void onlyFieldsThatAnotherManagerLosesAreOverwritten() {
        String managers =
                "metadata: {managedFields: [{manager: kubectl-edit, fieldsV1: {'f:spec': {'f:replicas': {}, 'f:paused': {}}}}]}";
        KubeObject live = object("Pod", managers + "\nspec: {replicas: 2, paused: true}");
        KubeObject result = object("Pod", "spec: {replicas: 1, paused: true}");
        assertThat(new HandEdits(live, result, result, LastApplied.NOTHING).lost())
                .map(Object::toString)
                .containsExactly("spec.replicas (set by kubectl-edit)");
    }
}
