package deploy.action;

import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A release whose own admission webhook does not answer. */
class OwnWebhookTest {
    private static final String CONFIG = "ValidatingWebhookConfiguration/guard";
    private static final String WEBHOOK = object(
            "admissionregistration.k8s.io/v1",
            "ValidatingWebhookConfiguration",
            "guard",
            "webhooks: [{name: guard.example.com, clientConfig: {service: {name: web, namespace: apps}}}]");
    private static final RequestFault DOWN = RequestFault.status(
            500,
            "InternalError",
            "Internal error occurred: failed calling webhook \"guard.example.com\": failed to call webhook: Post \"https://web.apps.svc:443/\": connection refused");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static FakeChart app(String image, String... more) {
        return chart(release -> Stream.concat(
                        Stream.of(deployment("web", image), service("web", 443), WEBHOOK), Stream.of(more))
                .toList());
    }

    private void block(Predicate<ApiCall> which) {
        cluster.always(which.and(call -> call.verb().matches("create|update|patch") && cluster.has(CONFIG)), DOWN);
    }

    @Test
    void theErrorNamesTheWebhookAndACommandThatGetsPastIt() {
        cluster.upgrade(app("v1")).succeeds();
        block(call -> call.kind().equals("Deployment"));

        FakeRun run = cluster.upgrade(app("v2"), "--timeout=1s").fails();

        assertThat(run.says(
                                "guard.example.com is this release's own",
                                "`kubectl delete validatingwebhookconfiguration guard`")
                        .changes())
                .isEmpty();
        cluster.delete(CONFIG);
        assertThat(cluster.upgrade(app("v2")).succeeds().written()).containsExactly("Deployment/web", CONFIG);
    }

    @Test
    void anUndoFirstDeletesTheWebhookThatBlocksTheRecord() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        block(ApiCall::isRecord);

        assertThat(cluster.upgrade(app("broken"), "--atomic").fails().deleted()).containsExactly(CONFIG, "Service/web");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void aBlockedRecordDoesNotHoldBackTheHookThatStartsTheWebhook() {
        block(call -> call.isRecord() && !cluster.has("Job/certificate"));

        cluster.upgrade(app("v1", hook("post-install", job("certificate", "v1"))), "--timeout=10s")
                .succeeds();

        assertThat(cluster.history()).containsExactly("1 deployed");
    }

    @Test
    void anUninstallGetsPastIt() {
        cluster.upgrade(app("v1")).succeeds();
        block(ApiCall::isRecord);

        cluster.uninstall("--timeout=5s").succeeds();

        assertThat(cluster.objects()).isEmpty();
    }

    @Test
    void anExemptionThatAnEarlierVersionLeftIsRemoved() {
        cluster.upgrade(app("v1")).succeeds();
        cluster.edit(CONFIG, "helm", """
                webhooks:
                  - name: guard.example.com
                    clientConfig: {service: {name: web, namespace: apps}}
                    matchConditions: [{name: deploy/exempt, expression: 'false'}, {name: theirs, expression: 'true'}]
                """);

        cluster.upgrade(app("v1")).succeeds();

        assertThat(cluster.get(CONFIG).at("/webhooks/0/matchConditions").findValuesAsString("name"))
                .containsExactly("theirs");
    }
}
