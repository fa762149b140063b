package deploy.e2e;

import static deploy.e2e.Manifests.SERVE;
import static deploy.e2e.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** --check and --canary with a real kubelet's port forwarding and the real controllers. */
class CanaryIT {
    private static final String WORKS = "echo 3 orders >/www/orders; " + SERVE;
    private static final String CHECK = "--check=service/web/orders";
    private static final String SERVICE = """
            apiVersion: v1
            kind: Service
            metadata: {name: web}
            spec: {selector: {app: web}, ports: [{port: 8080, targetPort: 80}]}
            """;

    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aVersionThatFailsItsCheckIsUndoneAndTheUndoIsHealthy() throws Exception {
        t.upgrade(t.chart(deployment("web", "1", WORKS), SERVICE), CHECK)
                .succeeds()
                .says("passed on 1 pod");

        t.upgrade(t.chart(deployment("web", "2"), SERVICE), CHECK, "--atomic")
                .fails()
                .says("GET /orders on port 80 answered 404", "is healthy");

        assertThat(t.serving("app=web")).containsExactly("1");
    }

    @Test
    void aCanaryThatCrashesLateLeavesTheDeploymentUntouched() throws Exception {
        t.upgrade(t.chart(deployment("web", "1", WORKS), SERVICE)).succeeds();
        String crashes = "touch /www/orders; httpd -h /www; sleep 5; echo lost $((6 * 7)); exit 1";

        t.upgrade(t.chart(deployment("web", "2", crashes), SERVICE), CHECK, "--canary=1m", "--atomic")
                .fails()
                .says("| lost 42", "the canary failed");

        assertThat(Json.number(t.get("deployment/web"), "/metadata/generation", 0))
                .isOne();
    }

    @Test
    void aCanaryIsNoEndpointNoReplicaAndNoLossToADisruptionBudget() throws Exception {
        t.assumeKubernetes(21, "policy/v1");
        String budget = """
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: web}
                spec: {selector: {matchLabels: {app: web}}, maxUnavailable: 1}
                """;
        t.upgrade(t.chart(deployment("web", "1", WORKS), SERVICE, budget)).succeeds();

        Run run = t.upgrade(t.chart(deployment("web", "2", WORKS), SERVICE, budget), CHECK, "--canary=10s")
                .start();
        t.until("it observes the canary", () -> run.stderr().contains("Observing"));

        assertThat(Json.texts(t.get("endpoints/web"), "/subsets/0/addresses", "/targetRef/name"))
                .hasSize(1)
                .doesNotContain("web-canary-2");
        assertThat(Json.number(t.get("deployment/web"), "/status/replicas", 0)).isOne();
        assertThat(Json.number(t.get("pdb/web"), "/status/disruptionsAllowed", 0))
                .isOne();
        run.succeeds().says("stayed ready for 10s");
        t.until("the canary has gone", () -> !t.exists("pod/web-canary-2"));
    }
}
