package deploy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Healthy upgrades that other tools report as failed. */
class CoreFailuresIT {
    private static final String PODS = "app=" + Scenario.RELEASE;

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void anOldPodThatDiesBadlyDoesNotFailTheUpgrade(Helm renderer) throws Exception {
        t.renderWith(renderer);
        upgrade("terminating-pod", "1").succeeds();

        Run upgrade = upgrade("terminating-pod", "2", "--allowed-failures=0").start();
        t.until("the StatefulSet changes", () -> Json.number(t.get("statefulset/r"), "/metadata/generation", 0) > 1);
        // The controller emits these only when it loses a race, so the test does it for the controller.
        warnAboutTheStatefulSet("RecreatingFailedPod", "StatefulSet is recreating failed Pod r-0");
        warnAboutTheStatefulSet("FailedDelete", "delete Pod r-0 in StatefulSet r failed error: not found");

        upgrade.succeeds();
        assertThat(t.serving(PODS)).containsExactly("2");
        assertThat(t.records().statuses()).containsExactly("superseded", "deployed");
    }

    @ParameterizedTest
    @EnumSource
    void aPartitionedStatefulSetIsDoneOnceThePodsFromThePartitionOnAreUpdated(Helm renderer) throws Exception {
        t.renderWith(renderer);
        upgrade("partitioned", "1").succeeds();

        upgrade("partitioned", "2", "--set=partition=2").succeeds();
        assertThat(t.serving(PODS)).containsExactly("1", "1", "2");

        upgrade("partitioned", "2", "--set=partition=5").succeeds();
        assertThat(t.serving(PODS)).containsExactly("1", "1", "2");

        upgrade("partitioned", "2", "--set=partition=0").succeeds();
        assertThat(t.serving(PODS)).containsExactly("2", "2", "2");
    }

    @ParameterizedTest
    @EnumSource
    void finishedBackupPodsWithTheWorkloadsLabelsAreIgnored(Helm renderer) throws Exception {
        t.assumeKubernetes(21, "CronJob in batch/v1");
        t.renderWith(renderer);
        upgrade("backup-pods", "1").succeeds();
        t.kubectl("create", "job", "good", "--from=cronjob/r-good-backup");
        t.kubectl("create", "job", "bad", "--from=cronjob/r-bad-backup");
        t.until("both backups finish", () -> phases().containsAll(List.of("Succeeded", "Failed")));

        upgrade("backup-pods", "2", "--allowed-failures=0").succeeds();

        assertThat(t.serving(PODS)).containsExactly("2");
        assertThat(phases()).containsExactlyInAnyOrder("Running", "Succeeded", "Failed");
    }

    @ParameterizedTest
    @EnumSource
    void aHistoryWithSeveralDeployedRevisionsIsHealed(Helm renderer) throws Exception {
        t.renderWith(renderer);
        upgrade("added-resources", "1").succeeds();
        upgrade("added-resources", "1", "--set=configMaps={kept,dropped}").succeeds();
        t.records().setStatus(1, "deployed");

        upgrade("added-resources", "1", "--set=configMaps={kept}").succeeds();

        assertThat(Json.text(t.get("configmap/kept"), "/data/revision")).isEqualTo("3");
        assertThat(t.exists("configmap/dropped")).isFalse();
        assertThat(t.records().statuses()).containsExactly("superseded", "superseded", "deployed");
    }

    @ParameterizedTest
    @EnumSource
    void whatAFailedUpgradeAddedIsUpdatedOrPrunedByTheNext(Helm renderer) throws Exception {
        t.renderWith(renderer);
        upgrade("added-resources", "1").succeeds();
        upgrade("added-resources", "missing", "--set=configMaps={kept,dropped}", "--failure-grace=1s")
                .fails()
                .says(Sandbox.IMAGE + ":missing");
        assertThat(t.exists("configmap/dropped")).isTrue();

        upgrade("added-resources", "2", "--set=configMaps={kept}").succeeds();

        assertThat(Json.text(t.get("configmap/kept"), "/data/revision")).isEqualTo("3");
        assertThat(t.exists("configmap/dropped")).isFalse();
        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "deployed");
    }

    private Command upgrade(String chart, String tag, Object... flags) {
        return t.upgrade(Chart.testdata(chart), "--set=image=" + Sandbox.IMAGE + ":" + tag)
                .args(flags);
    }

    private List<String> phases() throws Exception {
        return t.list("pods", PODS).stream()
                .map(pod -> Json.text(pod, "/status/phase"))
                .toList();
    }

    private void warnAboutTheStatefulSet(String reason, String message) throws Exception {
        String uid = Json.text(t.get("statefulset/r"), "/metadata/uid");
        t.create("""
                apiVersion: v1
                kind: Event
                metadata: {generateName: r-}
                type: Warning
                reason: %s
                message: "%s"
                count: 3
                lastTimestamp: "%s"
                involvedObject: {apiVersion: apps/v1, kind: StatefulSet, name: r, namespace: %s, uid: "%s"}
                """.formatted(reason, message, Instant.now().truncatedTo(ChronoUnit.SECONDS), t.namespace(), uid));
    }
}
