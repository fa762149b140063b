package deploy.e2e;

import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The chart from {@code helm create} through a release's whole life, with Helm as the witness. */
class LifecycleIT {
    private static final String LABEL = "app.kubernetes.io/instance=" + RELEASE;

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void helmAgreesWithEveryStep(Helm helm) throws Exception {
        t.renderWith(helm);
        t.helm(helm, "create", "app").succeeds();

        Run install = t.deploy("install", RELEASE, "app", image("1"), "--wait").succeeds();
        assertThat(install.stdout()).contains("STATUS: deployed", "REVISION: 1", "NOTES:");
        expect(helm, "1", "deployed");

        t.deploy("upgrade", RELEASE, "app", image("2"), "--wait").succeeds();
        expect(helm, "2", "superseded", "deployed");

        t.deploy("upgrade", RELEASE, "app", image("missing"), "--atomic", "--failure-grace=1s")
                .fails()
                .says(Sandbox.IMAGE + ":missing");
        expect(helm, "2", "superseded", "superseded", "failed", "deployed");

        t.deploy("rollback", RELEASE, 1, "--wait").succeeds();
        expect(helm, "1", "superseded", "superseded", "failed", "superseded", "deployed");

        // Helm 4's own watcher never syncs with an old API server.
        t.helm(helm, "upgrade", RELEASE, "app", image("3"), helm == Helm.HELM4 ? "--wait=legacy" : "--wait")
                .succeeds();
        expect(helm, "3", "superseded", "superseded", "failed", "superseded", "superseded", "deployed");

        t.deploy("uninstall", RELEASE, "--wait").succeeds();
        t.helm(helm, "history", RELEASE).fails().says("not found");
        assertThat(t.list("deployments,services,serviceaccounts", LABEL)).isEmpty();
    }

    private static String image(String tag) {
        return "--set-string=image.repository=" + Sandbox.IMAGE + ",image.tag=" + tag;
    }

    /** The cluster runs this tag; Helm reads the same from the history, and would continue from it. */
    private void expect(Helm helm, String tag, String... statuses) throws Exception {
        String image = Sandbox.IMAGE + ":" + tag;
        assertThat(t.serving(LABEL)).contains(tag);
        assertThat(Json.text(t.get("deployment/r-app"), "/spec/template/spec/containers/0/image"))
                .isEqualTo(image);

        List<JsonNode> history = Json.items(ask(helm, "history", RELEASE), "");
        assertThat(history).map(revision -> Json.text(revision, "/status")).containsExactly(statuses);
        assertThat(Json.text(ask(helm, "get", "values", RELEASE), "/image/tag")).isEqualTo(tag);
        String manifest = t.helm(helm, "get", "manifest", RELEASE).succeeds().stdout();
        assertThat(manifest).contains(image);

        JsonNode next = ask(helm, "upgrade", RELEASE, "app", "--reuse-values", "--dry-run=server");
        assertThat(Json.number(next, "/version", 0)).isEqualTo(statuses.length + 1);
        assertThat(Json.text(next, "/manifest").strip()).isEqualTo(manifest.strip());
    }

    private JsonNode ask(Helm helm, Object... arguments) throws Exception {
        return t.helm(helm, arguments).args("-o", "json").succeeds().json();
    }
}
