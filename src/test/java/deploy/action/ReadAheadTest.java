package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadAheadTest {
    private static final String SETTINGS = configMap("settings", "1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void install() {
        cluster.upgrade(chart(SETTINGS)).succeeds();
    }

    @Test
    void anObjectIsReadOnceAndWhileHelmRenders() {
        FakeRun run = cluster.upgrade(renderedAfterTheRead(() -> {})).succeeds();

        assertThat(run.requests()).filteredOn(ReadAheadTest::isTheRead).hasSize(1);
        assertThat(run.changes()).isEmpty();
    }

    @Test
    void whatGoesDuringASlowRenderIsPutBack() {
        FakeRun run = cluster.upgrade(renderedAfterTheRead(() -> {
            cluster.delete("ConfigMap/settings");
            LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
        }));

        assertThat(run.succeeds().written()).containsExactly("ConfigMap/settings");
    }

    @Test
    void soIsWhatAPostRendererDeletes() {
        FakeChart deleting = chart(release -> {
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            cluster.delete("ConfigMap/settings");
            return List.of(SETTINGS);
        });

        FakeRun run = cluster.upgrade(deleting, "--post-renderer=tidy", "--skip-crds");

        assertThat(run.succeeds().written()).containsExactly("ConfigMap/settings");
    }

    @Test
    void aFailedReadAheadIsMadeUpFor() {
        cluster.once(ReadAheadTest::isTheRead, RequestFault.status(500, "InternalError", "no"));

        assertThat(cluster.upgrade(chart(SETTINGS)).succeeds().changes()).isEmpty();
    }

    private FakeChart renderedAfterTheRead(Runnable meanwhile) {
        CompletableFuture<Boolean> read = new CompletableFuture<>();
        cluster.once(ReadAheadTest::isTheRead, RequestFault.followedBy(() -> read.complete(true)));
        CompletableFuture<Void> done = read.orTimeout(60, TimeUnit.SECONDS).thenRunAsync(meanwhile);
        return chart(release -> {
            done.join();
            return List.of(SETTINGS);
        });
    }

    private static boolean isTheRead(ApiCall call) {
        return call.verb().equals("get") && call.ref().equals("ConfigMap/settings");
    }
}
