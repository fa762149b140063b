package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An install renders while it reads the history, and uses that render only if the history was empty. */
class EarlyRenderTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private FakeRun install(FakeChart chart, String... more) {
        return cluster.run(
                chart,
                Stream.concat(Stream.of("install", "r", "repo/chart", "--skip-crds"), Stream.of(more))
                        .toArray(String[]::new));
    }

    @Test
    void anInstallRendersOnceAndBeforeTheHistoryArrives() {
        AtomicInteger renders = new AtomicInteger();
        CompletableFuture<Boolean> rendered = new CompletableFuture<>();
        cluster.once(
                call -> call.verb().equals("list") && call.kind().equals("Secret"),
                RequestFault.precededBy(() ->
                        rendered.completeOnTimeout(false, 20, TimeUnit.SECONDS).join()));

        install(chart(release -> {
                    rendered.complete(true);
                    return List.of(configMap("settings", "render " + renders.incrementAndGet()));
                }))
                .succeeds();

        assertThat(rendered).isCompletedWithValue(true);
        assertThat(renders).hasValue(1);
    }

    @Test
    void aNameInUseIsTheErrorEvenIfTheChartDoesNotRender() {
        cluster.upgrade(chart(configMap("settings", "1"))).succeeds();

        FakeRun run = install(chart(release -> {
            throw new IllegalStateException("a broken template");
        }));

        assertThat(run.fails().says("still in use").stderr()).doesNotContain("a broken template");
    }

    @Test
    void anUnusedRenderIsNotRetriedThroughAnOutage() {
        cluster.upgrade(chart(configMap("settings", "1"))).succeeds();
        AtomicInteger renders = new AtomicInteger();

        FakeRun run = install(
                chart(release -> {
                    renders.incrementAndGet();
                    throw new IllegalStateException("Kubernetes cluster unreachable: Get \"https://a/version\": EOF");
                }),
                "--timeout=60s");

        run.fails().says("still in use");
        assertThat(renders).hasValueLessThan(30);
    }

    @Test
    void aDryRunOnTheClientAsksTheClusterNothing() {
        assertThat(install(chart(configMap("settings", "1")), "--dry-run=client")
                        .succeeds()
                        .requests())
                .isEmpty();
    }

    @Test
    void anInstallThatWaitedForAnotherRunRendersAgain() {
        FakeRun holder = cluster.startUpgrade(chart(deployment("web", "slow")), "--atomic")
                .await(() -> cluster.has("Deployment/web"));
        FakeChart lookingUp = chart(release -> List.of(
                configMap("settings", "found " + cluster.all("Deployment").size())));
        CompletableFuture<Boolean> rendered = new CompletableFuture<>();
        FakeChart signalling = chart(lookingUp.templates().andThen(objects -> {
            rendered.complete(true);
            return objects;
        }));

        FakeRun rival = cluster.start(signalling, "install", "r", "repo/chart", "--skip-crds")
                .awaitOutput("in another run")
                .await(rendered::isDone);
        holder.signal("SIGTERM");

        holder.fails();
        rival.succeeds();
        assertThat(cluster.get("ConfigMap/settings").text("/data/value")).isEqualTo("found 0");
    }
}
