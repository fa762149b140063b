package deploy.action;

import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.kube.LoginException;
import deploy.util.DeployException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoginTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void aLoginThatHasFailedForGoodEndsTheWaitThoughOnlyTheHeartbeatMeetsIt() {
        FakeRun run = cluster.startUpgrade(chart(deployment("web", "slow")), "--timeout=1h");
        run.await(() -> cluster.has("Deployment/web"));

        cluster.always(call -> true, (call, server, itsRun) -> {
            throw new LoginException(new DeployException("credential plugin login failed"));
        });

        assertThat(run.fails().stderr()).contains("Error: credential plugin login failed");
    }
}
