package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static deploy.e2e.Scenario.LAUNCHER;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** helmfile without plugins, and what is needed when a release goes wrong. */
class OperatorToolsIT {
    /** What helm-secrets does around a command: it writes a file, and removes it when the command has ended. */
    private static final String SECRETS_PLUGIN = """
            #!/bin/sh
            trap 'rm secrets.yaml.dec' EXIT
            echo 'a: decrypted' >secrets.yaml.dec
            "$HELM_SECRETS_HELM_PATH" "$@" -f secrets.yaml.dec
            """;

    @RegisterExtension
    final Scenario t = new Scenario();

    private Command helmfile(Object... words) {
        return t.command("helmfile", "--helm-binary", LAUNCHER).args(words).args("--skip-deps");
    }

    private Run startStuck(Command command) throws Exception {
        Run run = command.start();
        t.until("the stuck revision is applied", () -> t.exists("deployment/stuck"));
        return run;
    }

    private Chart stuckChart() throws Exception {
        return t.chart(configMap("settings", "new"), deployment("stuck", "1", "sleep 3600"));
    }

    @Test
    void helmfileAppliesWithNoPluginAndOneSetOfVariables() throws Exception {
        Chart chart = t.chart(
                configMap("{{ .Release.Name }}", "1"), hookJob("never-{{ .Release.Name }}", "pre-upgrade", "false"));
        t.file("helmfile.yaml", """
                releases:
                  - {name: r, namespace: %1$s, chart: %2$s}
                  - {name: other, namespace: %1$s, chart: %2$s}
                """.formatted(t.namespace(), chart));
        t.env("HELMFILE_CACHE_HOME", t.folder().resolve("helmfile"));
        t.env("DEPLOY_REPORT", t.folder().resolve("{namespace}/{release}.json"));
        t.env("DEPLOY_POLICY", t.file("policy.yaml", "resources: [{release: other, name: other, skip: true}]"));

        assertThat(helmfile("apply").succeeds().stdout()).contains("+ ConfigMap/r: create", "+ ConfigMap/other");
        assertThat(t.folder().resolve(t.namespace() + "/other.json")).content().contains("deployed");
        assertThat(t.folder().resolve(t.namespace() + "/r.json")).content().doesNotContain("matches no object");

        helmfile("sync", "-l", "name=r").env("DEPLOY_SKIP_UNCHANGED", true).succeeds();
        assertThat(t.records().statuses()).containsExactly("deployed");

        t.kubectl("patch", "configmap/r", "-p", "{\"data\": {\"value\": \"edited\"}}");
        assertThat(helmfile("diff", "--detailed-exitcode").start().exits(2).stdout())
                .contains("~ ConfigMap/r: update")
                .doesNotContain("ConfigMap/other");
    }

    @Test
    void aRollbackShowsItsPlanNamesTheHolderAndTakesOver() throws Exception {
        t.upgrade(t.chart(configMap("settings", "old"))).succeeds();
        Run holder = startStuck(t.upgrade(stuckChart(), "--atomic")
                .env("GITLAB_USER_LOGIN", "ana")
                .env("HOSTNAME", "runner-7")
                .env("CI_JOB_URL", "https://example.com/jobs/42"));
        String[] plan = {"- Deployment/stuck: delete", "- new\n    + old", "a rollback to revision 1"};

        t.deploy("rollback", RELEASE, "--dry-run").succeeds().says(plan);
        t.deploy("rollback", RELEASE, "--timeout=1s").fails().says("ana on runner-7, job https://example.com/jobs/42");
        t.deploy("rollback", RELEASE, "--break-lock", "--diff").succeeds().says(plan);

        holder.fails().says("another run has taken over", "undoing nothing");
        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "deployed");
        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo("old");
    }

    @Test
    void aCancelledUpgradeBehindHelmSecretsRollsBackAndLeavesNoFile() throws Exception {
        Path plugins = t.folder().resolve("HELM_DATA_HOME/plugins");
        new Chart(plugins)
                .with("secrets/plugin.yaml", "{name: secrets, version: 1.0.0, command: $HELM_PLUGIN_DIR/run}")
                .with("secrets/run", SECRETS_PLUGIN);
        assertThat(plugins.resolve("secrets/run").toFile().setExecutable(true)).isTrue();
        t.upgrade(t.chart(configMap("settings", "old"))).succeeds();
        Run run = startStuck(t.deploy("secrets", "upgrade", RELEASE, stuckChart(), "--atomic"));
        assertThat(t.folder().resolve("secrets.yaml.dec")).exists();

        run.signal("INT").fails().says("has been rolled back");

        assertThat(t.folder().resolve("secrets.yaml.dec")).doesNotExist();
        assertThat(t.records().statuses()).containsExactly("superseded", "failed", "deployed");
    }

    @Test
    void completionAndSuggestionsHaveOurCommandsBesideHelms() throws Exception {
        String complete = "source <(\"$0\" completion bash); COMP_WORDS=(deploy pl); COMP_CWORD=1;"
                + " _deploy \"$0\"; echo \"${COMPREPLY[*]}\"";

        assertThat(t.command("bash", "-c", complete, LAUNCHER).succeeds().stdout())
                .isEqualTo("plugin plan\n");
        t.command(LAUNCHER, "plna").fails().says("Did you mean this?\n\tplan\n");
    }
}
