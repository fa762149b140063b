package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaitIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private String writes() throws Exception {
        return t.kubectl("get", "secrets,configmaps", "-o=jsonpath={.items[*].metadata.resourceVersion}")
                + t.kubectl(
                        "get",
                        "deployment/web",
                        "-o=jsonpath={.metadata.generation} {.metadata.managedFields[*].operation}");
    }

    @Test
    void helmsReleaseGetsAVerdictAndIsLeftAsItIs() throws Exception {
        t.helm(Helm.HELM3, "install", RELEASE, t.chart(deployment("web", "1"), configMap("settings", "a")))
                .succeeds();
        assertThat(t.deploy("wait", RELEASE).succeeds().stdout()).isEqualTo("Release \"r\" is ready at revision 1.\n");
        assertThat(t.serving("app=web")).containsExactly("1");

        Chart stopsEarly = t.chart(deployment("web", "2"), hookJob("migrate", "pre-upgrade", "exit 1"));
        t.helm(Helm.HELM3, "upgrade", RELEASE, stopsEarly).fails();
        t.deploy("wait", RELEASE).fails().says("not updated to revision 2: Deployment/web");

        Chart broken = t.chart(deployment("web", "2", "echo no database; exit 3"), configMap("settings", "a"));
        t.helm(Helm.HELM3, "upgrade", RELEASE, broken).succeeds();
        String before = writes();
        t.deploy("wait", RELEASE, "--allowed-failures=0").fails().says("Deployment/web", "code 3", "no database");
        assertThat(writes()).isEqualTo(before);

        t.kubectl("delete", "configmap/settings");
        t.deploy("wait", RELEASE).fails().says("not in the cluster: ConfigMap/settings");
        assertThat(t.exists("configmap/settings")).isFalse();
    }
}
