package deploy.action;

import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a plan summarises so that it fits a review, and how to see it all. */
class ShortPlanTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String withSchema(String properties) {
        return merged(
                crd("Widget"),
                "spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}]}"
                        .formatted(properties));
    }

    @Test
    void aSchemaIsSummarisedByWhatItLoses() {
        cluster.upgrade(
                        chart(
                                withSchema(
                                        "{properties: {size: {type: integer}, old: {type: string}, mode: {enum: [a, b]}, port: {type: string}}}")))
                .succeeds();
        FakeChart next = chart(
                withSchema(
                        "{required: [size], properties: {size: {type: integer, description: Prose}, fresh: {type: string}, mode: {enum: [a]}, port: {type: integer}}}"));

        assertThat(cluster.plan(next).succeeds().stdout())
                .contains(
                        "and gains 1",
                        "- spec.old\n",
                        "spec.size: it becomes required",
                        "spec.mode: the value \"b\"",
                        "spec.port: its type becomes integer")
                .doesNotContain("Prose");
        cluster.plan(next, "--full-diff").succeeds().prints("Prose");
        cluster.plan(next, "-o", "json").succeeds().prints("Prose");
    }

    @Test
    void aSchemaThatStartsToPruneOrValidateDoesNotLookUnchanged() {
        cluster.upgrade(
                        chart(
                                withSchema(
                                        "{x-kubernetes-preserve-unknown-fields: true, properties: {size: {default: 1}, mode: {type: string}}}")))
                .succeeds();

        cluster.plan(chart(withSchema("{properties: {size: {default: 9}, mode: {type: string, enum: [a]}}}")))
                .succeeds()
                .prints("- spec: every field that the schema does not name", "the default or validation changes for 2");
    }

    private static String app(String image, String env) {
        return merged(
                deployment("web", "v1"),
                "spec: {template: {spec: {containers: [{name: main, image: '%s', env: [%s]}]}}}".formatted(image, env));
    }

    private static String variables(String prefix) {
        return IntStream.range(0, 50)
                .mapToObj(i -> "{name: V%d, value: %s%d}".formatted(i, prefix, i))
                .collect(Collectors.joining(", "));
    }

    private static String ingress(String host) {
        return object("networking.k8s.io/v1", "Ingress", "web", "spec: {rules: [{host: %s}]}".formatted(host));
    }

    private static String role(String verbs) {
        return object(
                "rbac.authorization.k8s.io/v1",
                "Role",
                "web",
                "rules: [{apiGroups: [''], resources: [secrets], verbs: [%s]}]".formatted(verbs));
    }

    @Test
    void aVariableTakesOneLineAndALongPlanOpensWithHostsImagesAndRbac() {
        cluster.upgrade(chart(app("app:v1", variables("old")), ingress("old.example.com"), role("get")))
                .succeeds();
        String more = ", {name: FROM, valueFrom: {fieldRef: {fieldPath: metadata.name}}}";

        List<String> plan = cluster.plan(
                        chart(app("app:v2", variables("new") + more), ingress("new.example.com"), role("get, list")))
                .succeeds()
                .stdout()
                .lines()
                .toList();

        assertThat(plan)
                .hasSizeLessThan(75)
                .contains("    ~ V7: old7 -> new7", "    + FROM: (fieldRef fieldPath=metadata.name)");
        assertThat(plan.subList(1, 7))
                .contains(
                        "    host old.example.com -> new.example.com in Ingress/web",
                        "    image app:v1 -> app:v2 in Deployment/web",
                        "    + apiGroups=\"\" resources=secrets verbs=get,list");
    }

    @Test
    void aPasswordThatChangesBesideAnotherVariableShowsAsChanged() {
        cluster.upgrade(chart(app("app:v1", "{name: A, value: a}, {name: DB_PASSWORD, value: first-pw1}")))
                .succeeds();

        assertThat(cluster.plan(chart(app("app:v1", "{name: A, value: b}, {name: DB_PASSWORD, value: second-pw2}")))
                        .succeeds()
                        .stdout())
                .contains("~ DB_PASSWORD: '***' -> '***'")
                .doesNotContain("first-pw1", "second-pw2");
    }

    private static String text(String indent) {
        String lines = IntStream.range(0, 5000)
                .mapToObj(i -> indent + "panel " + i + "\\n")
                .collect(Collectors.joining());
        return object("v1", "ConfigMap", "dashboard", "data: {text: \"" + lines + "\"}");
    }

    @Test
    void aTextThatChangesEverywhereIsSummarisedAndTheFlagShowsIt() {
        cluster.upgrade(chart(text(" "))).succeeds();

        assertThat(cluster.plan(chart(text("  ")))
                        .succeeds()
                        .prints("5000 lines change only in their indentation")
                        .stdout()
                        .lines())
                .hasSizeLessThan(10);
        cluster.plan(chart(text("x"))).succeeds().prints("5000 lines become 5000");
        cluster.plan(chart(text("x")), "--full-diff").succeeds().prints("+ xpanel 4999");
    }
}
