package deploy.e2e;

import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** --recreate-on-immutable hands running pods to a workload with another selector or claim template, with the real controllers. */
class SelectorChangeIT {
    private static final String RECREATE = "--recreate-on-immutable";

    @RegisterExtension
    final Scenario t = new Scenario();

    private Chart chart(String kind, String labels, String tag) throws IOException {
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}";
        return t.chart(workload(kind, tag).replace("{app: web}", labels), service.replace("{app: web}", labels));
    }

    private static String workload(String kind, String tag) {
        String more = kind.equals("StatefulSet") ? "  serviceName: web\n  replicas: 2\n" : "";
        return Manifests.deployment("web", tag).replace("Deployment", kind) + more;
    }

    private List<String> endpoints() throws Exception {
        return Json.texts(t.get("endpoints/web"), "/subsets/0/addresses", "/targetRef/uid");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | {app: web}          | {app: web, part: b}
            Deployment  | {app: web, part: a} | {app: web, part: b}
            StatefulSet | {app: web, part: a} | {app: web, part: b}
            """)
    void anOldPodServesThroughABrokenVersionAndItsRetryAndThePrintedRollbackWorks(
            String kind, String before, String after) throws Exception {
        t.upgrade(chart(kind, before, "1")).succeeds();
        t.until("it has endpoints", () -> !endpoints().isEmpty());
        List<String> old = endpoints();

        for (int attempt = 0; attempt < 2; attempt++) {
            t.upgrade(chart(kind, after, "missing"), RECREATE, "--failure-grace=1s")
                    .fails()
                    .says("rollback r 1", RECREATE);
            assertThat(endpoints()).isNotEmpty().isSubsetOf(old);
        }

        t.deploy("rollback", RELEASE, 1, RECREATE).succeeds();
        assertThat(t.serving("app=web")).containsOnly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "DaemonSet"})
    void theOldPodsAreReplacedAndNothingIsLeftWithoutAnOwner(String kind) throws Exception {
        t.upgrade(chart(kind, "{app: web, part: a}", "1")).succeeds();

        t.upgrade(chart(kind, "{app: web, part: b}", "2"), RECREATE).succeeds();

        assertThat(t.serving("app=web")).containsExactly("2");
        assertThat(Json.text(t.get("service/web"), "/spec/selector/part")).isEqualTo("b");
        assertThat(t.list("pods,replicasets,controllerrevisions", "app=web"))
                .allMatch(each -> each.at("/metadata").has("ownerReferences"));
    }

    @Test
    void aDeploymentWhoseSelectorOverlapsAnothersKeepsItsOldPodUntilANewOneIsReady() throws Exception {
        String worker = workload("Deployment", "1").replace("name: web", "name: worker");
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}";
        t.upgrade(t.chart(workload("Deployment", "1"), worker.replace("{app: web}", "{app: web, part: a}"), service))
                .succeeds();
        t.until("both have endpoints", () -> endpoints().size() == 2);
        List<String> old = endpoints();
        String next = worker.replace("{app: web}", "{app: web, part: b}");

        t.upgrade(
                        t.chart(workload("Deployment", "1"), next.replace("busybox:1", "busybox:missing"), service),
                        RECREATE,
                        "--failure-grace=1s")
                .fails();
        assertThat(endpoints()).containsExactlyInAnyOrderElementsOf(old);
        t.upgrade(t.chart(workload("Deployment", "1"), next.replace("busybox:1", "busybox:2"), service), RECREATE)
                .succeeds();

        assertThat(t.serving("app=web")).containsExactlyInAnyOrder("1", "2");
        assertThat(t.list("replicasets", "deploy/detached-from")).isEmpty();
    }

    @Test
    void aStatefulSetThatGainsAClaimTemplateGetsNewPodsInTurn() throws Exception {

        t.upgrade(t.chart(workload("StatefulSet", "1"))).succeeds();
        String claim =
                "  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]\n";

        Run run = t.upgrade(t.chart(workload("StatefulSet", "1") + claim), RECREATE)
                .succeeds();

        assertThat(run.stderr()).containsSubsequence("Deleting Pod/web-0", "Deleting Pod/web-1");
        assertThat(t.list("pods", "app=web"))
                .hasSize(2)
                .allMatch(pod -> pod.toString().contains("\"claimName\":\"data-web-"));
    }
}
