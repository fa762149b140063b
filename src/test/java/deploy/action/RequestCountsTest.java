package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.util.Lists;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The number of requests follows the release, and not what else the cluster holds. */
class RequestCountsTest {
    private static final int KINDS = 100;

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private void defineManyKinds() {
        IntStream.range(0, KINDS)
                .forEach(i -> cluster.create(crd("Kind" + i).replace("example.com", "g" + i + ".example.com")));
    }

    @Test
    void aCustomResourceBesideManyCrdsNeedsNoRequestForEachGroup() {
        defineManyKinds();
        cluster.create(crd("Widget"));

        FakeRun run = cluster.upgrade(chart(merged(custom("Widget", "w"), "spec: {size: 1}")), "--timeout=1s");

        run.exitCode();
        assertThat(run.requests()).anyMatch(call -> call.url().equals("/apis")).hasSizeLessThan(KINDS);
    }

    @Test
    void namespacesThatAreDeletedTogetherShareOneListOfEachKind() {
        defineManyKinds();
        cluster.upgrade(chart(namespace("a"), namespace("b"), namespace("c"))).succeeds();
        cluster.create(merged(configMap("theirs", "1"), "metadata: {namespace: b}"));

        FakeRun run = cluster.uninstall().succeeds().says("keeping Namespace/b");

        assertThat(run.requests()).hasSizeLessThan(KINDS + 60);
        assertThat(run.deleted()).contains("Namespace/a", "Namespace/c").doesNotContain("Namespace/b");
    }

    @Test
    void aLongHistoryOfHelmsIsNotReadWhole() {
        IntStream.range(0, 40)
                .forEach(i -> cluster.upgrade(chart(configMap("a", "v" + i)), "--history-max=0")
                        .succeeds());
        IntStream.rangeClosed(1, 40)
                .forEach(i -> cluster.edit(FakeCluster.recordRef(i), "helm", "metadata: {annotations: null}"));

        assertThat(cluster.upgrade(chart(configMap("a", "next")), "--history-max=0")
                        .succeeds()
                        .requests())
                .hasSizeLessThan(30);
    }

    @Test
    void otherReleasesObjectsAreNotFetchedPageAfterPage() {
        IntStream.range(0, 1200)
                .forEach(i -> cluster.create(merged(
                        configMap("a-other-" + i, "1"), "metadata: {labels: {app.kubernetes.io/managed-by: Helm}}")));
        FakeChart chart = chart(
                IntStream.range(0, 70).mapToObj(i -> configMap("own-" + i, "1")).toArray(String[]::new));
        cluster.upgrade(chart).succeeds();

        FakeRun run = cluster.upgrade(chart).succeeds();

        assertThat(run.changes()).isEmpty();
        assertThat(Lists.filter(
                        run.requests(),
                        call -> call.kind().equals("ConfigMap") && call.verb().equals("list")))
                .isNotEmpty()
                .allMatch(call -> call.url().contains("limit=70") && !call.url().contains("continue"));
    }

    @Test
    void anOperatorsCrashingPodIsFoundInACrowdedNamespace() {
        cluster.create(crd("Widget"));
        FakeChart chart = chart(custom("Widget", "w"));
        cluster.upgrade(chart, "--wait=false").succeeds();
        IntStream.range(0, 150).forEach(i -> cluster.create(deployment("a-other-" + i, "v1")));
        cluster.create(merged(
                deployment("operated", "broken"),
                "metadata: {ownerReferences: [{apiVersion: %s, kind: Widget, name: w, uid: '%s', controller: true}]}"
                        .formatted(
                                cluster.get("Widget/w").apiVersion(),
                                cluster.get("Widget/w").uid())));

        cluster.run(chart, "wait", "r", "--require-ready", "--timeout=20s")
                .fails()
                .says("Deployment/operated", "pod operated-");
    }
}
