package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CrdFolderIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private final Definitions definitions = new Definitions(t);

    private Chart chart(String template, String field, String... versions) throws Exception {
        return t.chart(template).with("crds/widget.yaml", definitions.widgets(field, versions));
    }

    private String versions() throws Exception {
        return t.kubectl("get", "crd", definitions.name(), "-o=jsonpath={.spec.versions[*].name}");
    }

    @Test
    void aDifferenceIsToldAndAppliedOnRequestUnlessItDropsAStoredVersion() throws Exception {
        Chart first = chart(configMap("settings", "a"), "size", "v1");
        t.helm(Helm.HELM3, "install", RELEASE, first).succeeds();
        assertThat(t.upgrade(first).succeeds().stderr()).doesNotContain("crds/");

        t.upgrade(chart(configMap("settings", "a"), "colour", "v1", "v2"))
                .succeeds()
                .says(
                        "crds/ differs from the cluster in CustomResourceDefinition/" + definitions.name(),
                        "--upgrade-crds");
        assertThat(versions()).isEqualTo("v1");

        t.upgrade(chart(definitions.widget("colour"), "colour", "v1", "v2"), "--upgrade-crds", "--wait=false")
                .succeeds();
        assertThat(versions()).isEqualTo("v1 v2");
        assertThat(Json.text(t.get(definitions.name() + "/one"), "/colour")).isEqualTo("set");

        Chart dropping = chart(configMap("settings", "b"), "colour", "v2");
        assertThat(t.deploy("plan", RELEASE, dropping, "--upgrade-crds").fails().stdout())
                .contains("! CustomResourceDefinition/" + definitions.name() + ": refused");
        t.upgrade(dropping, "--upgrade-crds").fails().says("drops the version v1");
        assertThat(versions()).isEqualTo("v1 v2");
        assertThat(t.records().statuses()).hasSize(4).endsWith("deployed");
    }
}
