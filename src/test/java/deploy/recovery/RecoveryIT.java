package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.recovery.Samples.annotated;
import static deploy.recovery.Samples.stuck;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Chart;
import deploy.e2e.Run;
import deploy.e2e.Scenario;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Signals, runs that meet, and the records that others leave. */
class RecoveryIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aFailedInstallKeepsThePasswordThatItGeneratedAndStillOwesItsInstallHooks() throws Exception {
        String login = """
                apiVersion: v1
                kind: Secret
                metadata: {name: login}
                data:
                  {{- if .Release.IsInstall }}
                  password: {{ randAlphaNum 16 | b64enc }}
                  {{- else }}
                  password: {{ (lookup "v1" "Secret" .Release.Namespace "login").data.password }}
                  {{- end }}
                """;
        String seed = Samples.annotated(configMap("seed", "1"), "helm.sh/hook: post-install");
        Chart broken = t.chart(login, seed, deployment("web", "NOT A TAG"));
        t.upgrade(broken).fails();
        String password = t.get("secret/login").at("/data/password").asString();

        t.deploy("install", "r", broken, "--wait").fails().says("InvalidImageName");
        t.upgrade(t.chart(login, seed)).succeeds();

        assertThat(t.get("secret/login").at("/data/password").asString()).isEqualTo(password);
        assertThat(t.exists("configmap/seed")).isTrue();
    }

    @Test
    void aSignalFailsTheRevisionAndUnderAtomicRollsBack() throws Exception {
        t.upgrade(settings("1")).succeeds();

        Run atomic = startStuck("--atomic").signal("TERM").fails();
        atomic.says("received SIGTERM", "Revision 3, a rollback to revision 1, now runs and is ready");
        assertThat(atomic.stdout()).contains("Release r has been cancelled.");
        assertThat(t.exists("deployment/stuck")).isFalse();
        assertThat(value()).isEqualTo("1");

        startStuck().signal("INT").fails().says("The last good revision is 3");
        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "deployed", "failed");
    }

    @Test
    void aSecondSignalEndsAnUndoThatTheNextRunFinishes() throws Exception {
        String slowHook = annotated(stuck("slow"), "helm.sh/hook: pre-rollback")
                .replace("apps/v1", "batch/v1")
                .replace("Deployment", "Job")
                .replaceAll("  (replicas|selector):.*\n", "")
                .replace("nodeSelector", "restartPolicy: Never, nodeSelector");
        t.upgrade(t.chart(configMap("settings", "1"), slowHook)).succeeds();
        Run run = startStuck("--atomic").signal("TERM");
        t.until("the rollback waits for its hook", () -> t.exists("job/slow"));

        run.signal("TERM").fails().says("second signal");

        assertThat(t.records().statuses()).containsExactly("deployed", "failed", "pending-rollback");
        t.upgrade(settings("3")).succeeds().says("taking over");
        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "failed", "deployed");
        assertThat(t.exists("deployment/stuck")).isFalse();
    }

    @Test
    void aLiveHolderIsWaitedForAndAFrozenOneUndoesNothingWhenItWakes() throws Exception {
        t.upgrade(settings("1")).succeeds();
        Run holder = startStuck("--atomic");
        t.upgrade(settings("2"), "--timeout=1s", "--break-lock").fails().says("another operation", "is alive");

        holder.signal("STOP");
        t.upgrade(settings("3")).succeeds().says("Waiting until that ends", "taking over");
        holder.signal("CONT").fails();

        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "deployed");
        assertThat(value()).isEqualTo("3");
    }

    @Test
    void threeFirstInstallsAtOnceTakeTurnsOrAreSuperseded() throws Exception {
        List<Run> runs = List.of(
                t.upgrade(t.chart(configMap("a", "1"))).start(),
                t.upgrade(t.chart(configMap("b", "1"))).start(),
                t.upgrade(t.chart(configMap("c", "1"))).start());
        int landed = 0;
        for (Run run : runs) {
            if (run.finish() == 0) {
                landed++;
            } else {
                run.says("superseded");
            }
        }
        assertThat(t.records().statuses())
                .hasSize(landed)
                .containsOnlyOnce("deployed")
                .endsWith("deployed");
        assertThat(t.list("configmaps", "app.kubernetes.io/managed-by=Helm")).hasSize(1);
    }

    @Test
    void whatHelmLeftIsTakenOverOnlyWhenAskedButItsUninstallIsFinished() throws Exception {
        t.upgrade(settings("1")).succeeds();
        t.records().setStatus(1, "pending-install");
        t.upgrade(settings("2"), "--timeout=1s").fails().says("another operation", "--break-lock");
        t.upgrade(settings("2"), "--break-lock").succeeds();
        assertThat(t.records().statuses()).containsExactly("failed", "deployed");

        t.records().setStatus(2, "uninstalling");
        t.deploy("uninstall", "r", "--keep-history").succeeds();
        assertThat(t.exists("configmap/settings")).isFalse();

        t.deploy("install", "r", settings("3")).succeeds();
        assertThat(t.records().statuses()).containsExactly("failed", "superseded", "deployed");
    }

    @Test
    void failuresNeverPushTheLastGoodRevisionOutOfTheHistory() throws Exception {
        t.upgrade(settings("1")).succeeds();
        Chart bad = t.chart(configMap("settings", "2"), Samples.FAILS_LAST);
        t.upgrade(bad, "--history-max=2").fails();
        t.upgrade(bad, "--history-max=2").fails();
        assertThat(t.records().history()).isEqualTo(Map.of(1, "deployed", 3, "failed"));

        t.deploy("rollback", "r").succeeds();
        assertThat(value()).isEqualTo("1");
    }

    @Test
    void anUndecodableRecordIsNamedAndCanBeUpgradedPast() throws Exception {
        t.upgrade(settings("1")).succeeds();
        t.kubectl("patch", "secret/sh.helm.release.v1.r.v1", "-p", "{\"stringData\":{\"release\":\"H4sIAAAA\"}}");

        t.upgrade(settings("2")).fails().says("sh.helm.release.v1.r.v1 cannot be decoded", "--reset-values");
        t.upgrade(settings("2"), "--reset-values").succeeds().says("cannot be decoded");
        assertThat(t.records().statuses()).containsExactly("superseded", "deployed");
    }

    private Run startStuck(Object... flags) throws Exception {
        Run run = t.upgrade(t.chart(configMap("settings", "stuck"), stuck("stuck")), flags)
                .start();
        t.until("the upgrade has applied", () -> t.exists("deployment/stuck"));
        return run;
    }

    private Chart settings(String value) throws Exception {
        return t.chart(configMap("settings", value));
    }

    private String value() throws Exception {
        return t.kubectl("get", "configmap/settings", "-o=jsonpath={.data.value}");
    }
}
