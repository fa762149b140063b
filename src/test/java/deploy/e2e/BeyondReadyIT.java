package deploy.e2e;

import static deploy.e2e.Manifests.SERVE;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** --observe and --stall-timeout with a real kubelet. */
class BeyondReadyIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aCrashAfterReadyIsRolledBack() throws Exception {
        t.upgrade(t.chart(deployment("web", "1"))).succeeds();

        t.upgrade(
                        t.chart(deployment("web", "2", "httpd -h /www; sleep 15; echo lost $((6 * 7)); exit 1")),
                        "--observe=2m",
                        "--atomic")
                .fails()
                .says("into --observe 2m", "| lost 42", "containers[main].image");

        assertThat(t.serving("app=web")).containsExactly("1");
    }

    @Test
    void scalingDeletionsAndRestartsByOthersAreNoFailure() throws Exception {
        Run run = t.upgrade(t.chart(deployment("web", "1")), "--observe=20s").start();
        t.until("it observes", () -> run.stderr().contains("Observing"));

        t.kubectl("delete", "pod", "-l", "app=web");
        t.kubectl("scale", "deployment/web", "--replicas=2");
        t.kubectl("rollout", "restart", "deployment/web");

        run.succeeds().says("stayed ready for 20s");
    }

    @Test
    void aWrongProbePortStallsWhileTheOldPodServes() throws Exception {
        t.upgrade(t.chart(deployment("web", "1"))).succeeds();
        String idle = deployment("web", "1", "httpd -h /www; while sleep 1; do date; done");

        t.upgrade(t.chart(idle.replace("port: 80", "port: 8081")), "--stall-timeout=12s")
                .fails()
                .says("no progress for 12s", "port: 80 -> 8081", "1 old pod still serves.");
    }

    @Test
    void whatLogsItsProgressDoesNotStallThoughItsLogIsHidden() throws Exception {
        String work = "for i in $(seq 10); do echo step $i; sleep 2; done";
        Chart chart = t.chart(hookJob("migrate", "pre-install", work), deployment("web", "1", work + "; " + SERVE));

        t.upgrade(chart, "--stall-timeout=12s", "--hide-logs").succeeds();
    }

    @Test
    void aSilentHookStalls() throws Exception {
        t.upgrade(t.chart(hookJob("migrate", "pre-install", "sleep 600")), "--stall-timeout=12s")
                .fails()
                .says("no progress for 12s", "Job/migrate is left running");
    }
}
