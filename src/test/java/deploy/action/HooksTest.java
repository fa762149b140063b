package deploy.action;

import static deploy.fake.ApiCall.deleteOf;
import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class HooksTest {
    private static final String APP = configMap("app", "1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void hooksRunByWeightThenNameAroundTheApply() {
        FakeRun run = cluster.upgrade(chart(
                hook("post-install", job("after", "v1")),
                annotated(hook("pre-install", job("a-heavy", "v1")), "helm.sh/hook-weight", "5"),
                hook("pre-install", configMap("c", "1")),
                hook("pre-install", job("b", "v1")),
                annotated(hook("pre-install", job("z-light", "v1")), "helm.sh/hook-weight", "-5"),
                APP));

        assertThat(run.succeeds().written())
                .containsExactly("Job/z-light", "Job/b", "ConfigMap/c", "Job/a-heavy", "ConfigMap/app", "Job/after");
    }

    @Test
    void eachCommandRunsItsOwnHooks() {
        List<String> objects = new ArrayList<>(List.of(hook("test", job("test", "v1"))));
        for (String operation : List.of("install", "upgrade", "rollback", "delete")) {
            Stream.of("pre-" + operation, "post-" + operation)
                    .forEach(event -> objects.add(hook(event, job(event, "v1"))));
        }
        FakeChart chart = chart(release -> objects);

        assertThat(cluster.upgrade(chart).succeeds().written()).containsExactly("Job/pre-install", "Job/post-install");
        assertThat(cluster.upgrade(chart).succeeds().written()).containsExactly("Job/pre-upgrade", "Job/post-upgrade");
        assertThat(cluster.rollback("1").succeeds().written()).containsExactly("Job/pre-rollback", "Job/post-rollback");
        assertThat(cluster.upgrade(chart, "--no-hooks").succeeds().changes()).isEmpty();
        assertThat(cluster.uninstall().succeeds().written()).containsExactly("Job/pre-delete", "Job/post-delete");
    }

    @Test
    void theApplyWaitsForAHookJob() {
        FakeRun run = cluster.startUpgrade(chart(hook("pre-install", job("migrate", "slow")), APP));
        run.await(() -> run.requests().stream().anyMatch(call -> call.ref().startsWith("Pod/migrate")));
        assertThat(run.written()).containsExactly("Job/migrate");

        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        assertThat(run.succeeds().written()).containsExactly("Job/migrate", "ConfigMap/app");
        assertThat(Json.text(cluster.record(1), "/hooks/0/last_run/phase")).isEqualTo("Succeeded");
    }

    @Test
    void aHookThatNeverEndsTimesOut() {
        FakeRun run = cluster.upgrade(chart(hook("pre-install", job("migrate", "slow")), APP), "--timeout=100ms");

        assertThat(run.fails().written()).containsExactly("Job/migrate");
        assertThat(cluster.history()).containsExactly("1 failed");
    }

    @Test
    void byDefaultAHookIsReplacedAtItsNextRun() {
        FakeChart chart = chart(hook("pre-install,pre-upgrade", job("migrate", "v1")));
        cluster.upgrade(chart).succeeds();

        assertThat(cluster.upgrade(chart).succeeds().changes())
                .containsExactly("delete Job/migrate", "write Job/migrate");
    }

    @ParameterizedTest
    @CsvSource({
        "hook-succeeded, v1, false", "hook-succeeded, broken, true",
        "hook-failed, v1, true", "hook-failed, broken, false",
        "before-hook-creation, v1, true", "before-hook-creation, broken, true"
    })
    void theDeletePolicyDecidesWhetherAHookStays(String policy, String image, boolean stays) {
        FakeRun run = cluster.upgrade(chart(deletedOn(policy, hook("pre-install", job("migrate", image)))));

        assertThat(run.written()).containsExactly("Job/migrate");
        assertThat(cluster.has("Job/migrate")).isEqualTo(stays);
    }

    @Test
    void aSucceededHookStaysUntilTheEventsLastHookHasRun() {
        FakeRun run = cluster.upgrade(chart(
                deletedOn("hook-succeeded", hook("pre-install", configMap("a", "1"))),
                hook("pre-install", job("b", "v1"))));

        assertThat(run.succeeds().changes()).containsExactly("write ConfigMap/a", "write Job/b", "delete ConfigMap/a");
    }

    @Test
    void aFailedPreHookStopsLaterHooksAndTheApply() {
        cluster.upgrade(chart(APP)).succeeds();

        FakeRun run = cluster.upgrade(chart(
                hook("pre-upgrade", job("a", "broken")), hook("pre-upgrade", job("b", "v1")), configMap("new", "1")));

        assertThat(run.fails().says("pre-upgrade hooks failed").changes()).containsExactly("write Job/a");
        assertThat(cluster.history()).containsExactly("1 deployed", "2 failed");
    }

    @Test
    void aFailedPostHookIsUndoneUnderAtomic() {
        cluster.upgrade(chart(APP)).succeeds();

        cluster.upgrade(chart(configMap("app", "2"), hook("post-upgrade", job("check", "broken"))), "--atomic")
                .fails()
                .says("post-upgrade hooks failed", "has been rolled back");

        assertThat(cluster.get("ConfigMap/app").text("/data/value")).isEqualTo("1");
    }

    @Test
    void aFailedInstallHookRunsAgainOnTheRetry() {
        cluster.upgrade(chart(APP, hook("pre-install", job("migrate", "broken"))))
                .fails();

        FakeRun retry = cluster.upgrade(chart(APP, hook("pre-install", job("migrate", "v1"))))
                .succeeds();

        assertThat(retry.changes()).containsExactly("delete Job/migrate", "write Job/migrate", "write ConfigMap/app");
    }

    @Test
    void aPasswordThatAnInstallHookGeneratedSurvivesTheRetry() {
        Function<String, FakeChart> chart = image -> chart(release -> List.of(
                hook("pre-install", secret("password", UUID.randomUUID().toString())), deployment("web", image)));
        cluster.upgrade(chart.apply("broken")).fails();
        KubeObject first = cluster.get("Secret/password");

        cluster.upgrade(chart.apply("v1")).succeeds().says("Skipping the install hook Secret/password");

        assertThat(cluster.get("Secret/password")).isEqualTo(first);
    }

    @Test
    void aForeignObjectOfAHooksNameStaysUnlessThePolicyReplacesIt() {
        cluster.create(configMap("theirs", "theirs"));

        FakeRun run =
                cluster.upgrade(chart(deletedOn("hook-succeeded", hook("pre-install", configMap("theirs", "ours")))));

        assertThat(run.fails().says("already exists").changes()).isEmpty();
    }

    @Test
    void aFailedPreDeleteHookKeepsTheRelease() {
        cluster.upgrade(chart(APP, hook("pre-delete", job("backup", "broken")))).succeeds();

        assertThat(cluster.uninstall().fails().deleted()).isEmpty();
        assertThat(cluster.history()).containsExactly("1 deployed");
    }

    @Test
    void aSecondUninstallDoesNotRepeatPassedPreDeleteHooks() {
        cluster.upgrade(chart(APP, hook("pre-delete", job("backup", "v1")))).succeeds();
        cluster.once(deleteOf("ConfigMap/app"), RequestFault.kill());
        assertThat(cluster.uninstall().written()).containsExactly("Job/backup");

        assertThat(cluster.uninstall().succeeds().changes()).containsExactly("delete ConfigMap/app");
    }

    private static String deletedOn(String policy, String hook) {
        return annotated(hook, "helm.sh/hook-delete-policy", policy);
    }

    @Test
    void anImmutableHookIsReplacedThoughMarkedKeepAndRestoredByARollback() {
        Function<String, FakeChart> chart = value -> chart(
                hook("pre-install,pre-upgrade", kept(merged(secret("login", value), "immutable: true"))),
                reading("login", "password", deployment("web", "v1")));
        cluster.upgrade(chart.apply("first")).succeeds();
        JsonNode first = cluster.get("Secret/login").at("/data");

        cluster.upgrade(chart.apply("second")).succeeds();
        assertThat(cluster.get("Secret/login").at("/data")).isNotEqualTo(first);

        cluster.rollback().succeeds();
        assertThat(cluster.get("Secret/login").at("/data")).isEqualTo(first);
    }

    @Test
    void aHookWithDataThatCannotBeUpdatedIsUsedAsItIs() {
        cluster.upgrade(chart(hook("pre-install,pre-upgrade", claim("scratch"))))
                .succeeds();
        cluster.always(writeOf("PersistentVolumeClaim/scratch"), RequestFault.refuse("no resizing"));

        cluster.upgrade(chart(hook("pre-upgrade", claim("scratch")))).succeeds().says("stays as it is", "no resizing");

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void aJobOfTheManifestMayBecomeAHook() {
        cluster.upgrade(chart(job("task", "v1"))).succeeds();
        String asHook =
                annotated(hook("post-upgrade", job("task", "v2")), "helm.sh/hook-delete-policy", "hook-succeeded");

        assertThat(cluster.upgrade(chart(asHook)).succeeds().written()).contains("Job/task");
    }

    @Test
    void aHungHookThatHelmWouldHaveDeletedGivesWayToItsCorrection() {
        Function<String, FakeChart> chart = image ->
                chart(annotated(hook("pre-upgrade", job("task", image)), "helm.sh/hook-delete-policy", "hook-failed"));
        cluster.upgrade(chart.apply("v1")).succeeds();
        cluster.upgrade(chart.apply("slow"), "--timeout=300ms").fails().says("left running");

        cluster.upgrade(chart.apply("v1"), "--timeout=2s").succeeds().says("is replaced");
    }
}
