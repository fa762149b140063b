package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ImmutableFieldsIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private List<String> uids(String objects) throws Exception {
        return t.kubectl("get", objects, "-o=custom-columns=:.metadata.uid", "--no-headers")
                .lines()
                .toList();
    }

    private Chart chart(String version, String clusterIp) throws Exception {
        return t.chart(
                hookJob("job", "none", "echo " + version).replace("helm.sh/hook", "example.com/hook"),
                deployment("web", "1").replace("{app: web}", "{app: web, version: " + version + "}"),
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {%s ports: [{port: 80}]}}"
                        .formatted(clusterIp));
    }

    @Test
    void theRefusalNamesFieldAndOptionAndTheOptionRecreates() throws Exception {
        t.upgrade(chart("one", ""), "--wait=false").succeeds();
        List<String> before = uids("jobs,deployments,services");
        Chart next = chart("two", "clusterIP: None,");

        t.upgrade(next)
                .fails()
                .says(
                        "Job/job: spec.template",
                        "Deployment/web: spec.selector",
                        "Service/web: spec.clusterIP",
                        "--recreate-on-immutable");
        assertThat(t.deploy("plan", RELEASE, next, "--recreate-on-immutable")
                        .succeeds()
                        .stdout())
                .contains(
                        "± Deployment/web: recreate, restarts its pods",
                        "spec.selector.matchLabels.version\n    - one\n    + two",
                        "3 to recreate");
        assertThat(uids("jobs,deployments,services")).isEqualTo(before);

        t.upgrade(next, "--recreate-on-immutable", "--wait-for-jobs").succeeds();
        assertThat(uids("jobs,deployments,services")).hasSize(3).doesNotContainAnyElementsOf(before);
        assertThat(t.serving("version=two")).containsExactly("1");
    }

    private static String statefulSet(String size) {
        return deployment("db", "1").replace("kind: Deployment", "kind: StatefulSet") + """
                  serviceName: db
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}
                """.formatted(size);
    }

    @Test
    void aStatefulSetKeepsItsPodsAndClaims() throws Exception {
        t.upgrade(t.chart(statefulSet("1Mi"))).succeeds();
        List<String> set = uids("statefulsets");
        List<String> podAndClaim = uids("pods,persistentvolumeclaims");

        t.file("policy.yaml", "resources: [{kind: StatefulSet, name: db, recreateOnImmutable: true}]");
        t.upgrade(t.chart(statefulSet("2Mi")), "--policy=policy.yaml").fails().says("data-db-0 cannot grow");
        t.upgrade(t.chart(statefulSet("1Mi").replace("serviceName: db", "serviceName: peers")), "--policy=policy.yaml")
                .succeeds()
                .says("spec.serviceName");

        assertThat(uids("statefulsets")).hasSize(1).isNotEqualTo(set);
        assertThat(uids("pods,persistentvolumeclaims")).hasSize(2).isEqualTo(podAndClaim);
        assertThat(t.serving("app=db")).containsExactly("1");
    }

    @Test
    void aPvcWithAVolumeIsNeverRecreated() throws Exception {
        String claim = """
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data}
                spec: {storageClassName: %s, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
                """;
        t.upgrade(t.chart(claim.formatted("one"), configMap("settings", "a")), "--wait=false")
                .succeeds();
        List<String> before = uids("persistentvolumeclaims");

        t.upgrade(t.chart(claim.formatted("two"), configMap("settings", "b")), "--recreate-on-immutable")
                .fails()
                .says("PersistentVolumeClaim/data", "never recreated");
        assertThat(uids("persistentvolumeclaims")).isEqualTo(before);
        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo("a");
    }
}
