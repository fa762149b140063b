package deploy.helm;

import static deploy.e2e.Manifests.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Chart;
import deploy.e2e.Helm;
import deploy.e2e.Scenario;
import deploy.util.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A credential plugin that asks for a password on the terminal. */
class SharedLoginIT {
    private static final String PLUGIN = """
            printf 'Password: ' >&2
            read -r password && [ "$password" = sesame ] || exit 1
            echo asked >> prompts
            printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}'
            """;

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void promptsOnceThoughHelmRunsTwice(Helm helm) throws Exception {
        t.renderWith(helm);
        t.kubectl(
                "create", "rolebinding", "ci", "--clusterrole=admin", "--serviceaccount=" + t.namespace() + ":default");
        t.kubectl("create", "configmap", "found");
        // With a subchart, one Helm command renders and another looks for crds/.
        Chart chart = t.chart(configMap("settings", "{{ (lookup `v1` `ConfigMap` .Release.Namespace `found`).kind }}"))
                .with("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}");
        String install = "'%s' install r '%s' -n %s --kubeconfig '%s'"
                .formatted(Scenario.LAUNCHER, chart, t.namespace(), kubeconfigWithPlugin());

        t.command("script", "--quiet", "--return", "--command", install, "/dev/null")
                .stdin("sesame\n")
                .succeeds();

        assertThat(t.folder().resolve("prompts")).hasContent("asked");
        assertThat(Json.strings(t.get("configmap/settings"), "/data")).containsValue("ConfigMap");
    }

    private Path kubeconfigWithPlugin() throws Exception {
        String token = t.kubectl("create", "token", "default").strip();
        // The plugin has no arguments, so that it would show any that an older Helm mixes in from the shared login.
        Path plugin = t.file("login", "#!/bin/sh\n[ $# = 0 ] || exit 1\n" + PLUGIN.formatted(token));
        assertThat(plugin.toFile().setExecutable(true)).isTrue();
        JsonNode config = Json.parse(t.kubectl("config", "view", "--minify", "--flatten", "-o", "json"));
        ((ObjectNode) config.at("/users/0"))
                .putObject("user")
                .putObject("exec")
                .put("apiVersion", "client.authentication.k8s.io/v1")
                .put("interactiveMode", "Always")
                .put("command", plugin.toString());
        return t.file("kubeconfig", config.toString());
    }
}
