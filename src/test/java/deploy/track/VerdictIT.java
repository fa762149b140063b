package deploy.track;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Chart;
import deploy.e2e.Helm;
import deploy.e2e.Run;
import deploy.e2e.Sandbox;
import deploy.e2e.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Checks that real controllers and a real kubelet report what the rules expect, and that the evidence is shown. */
class VerdictIT {
    private static final String CRASH = "echo cannot read $((6 * 7)).conf; exit 3";
    private static final String IDLE = "trap \"exit 0\" TERM; sleep 3600 & wait";
    private static final String SHORT_GRACE = "--failure-grace=2s";

    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aCrashLoopFailsWithItsPodAndLog() throws Exception {
        t.upgrade(t.chart(deployment("web", "1", CRASH)), "--allowed-failures=0")
                .fails()
                .says("| cannot read 42.conf", "pod        web-", "exited with code 3");
    }

    @Test
    void aLivenessProbesKillCounts() throws Exception {
        String probed = deployment("web", "1", IDLE).replace("readinessProbe", "livenessProbe");
        t.upgrade(t.chart(probed), "--allowed-failures=0", "--stable-for=1m")
                .fails()
                .says("failed its liveness probe", "no exit is allowed");
    }

    @Test
    void replicasWithOneCauseAreShownOnce() throws Exception {
        Run run = t.upgrade(t.chart(spec(deployment("web", "typo"), "replicas: 3")), SHORT_GRACE)
                .fails()
                .says("cannot pull the image", "busybox:typo: not found");
        assertThat(run.stderr()).containsOnlyOnce("Check the image's name").doesNotContain("Failed to pull image");
    }

    @Test
    void aBrokenFirstStatefulSetIsMendedByTheFixAndItsCanaryCanBeReverted() throws Exception {
        t.assumeKubernetes(27, "a StatefulSet's ordinals");
        t.upgrade(statefulSet("typo", 0), SHORT_GRACE).fails().says("pod        db-5", "not found");
        t.upgrade(statefulSet("1", 0)).succeeds().says("Deleting Pod/db-5");

        t.upgrade(statefulSet("2", 1)).succeeds().says("partition 1 holds back db-5");
        assertThat(t.serving("app=db")).containsExactly("1", "2");

        t.upgrade(statefulSet("1", 1)).succeeds();
        assertThat(t.serving("app=db")).containsExactly("1", "1");
    }

    @Test
    void podsThatAQuotaRefusesFailWithOrWithoutTheRightToEvents() throws Exception {
        t.assumeKubernetes(27, "a StatefulSet's ordinals");
        t.kubectl("create", "quota", "none", "--hard=pods=0");
        t.until(
                "the quota is in force",
                () -> t.get("quota/none").at("/status/used").has("pods"));
        t.kubectl("create", "role", "ci", "--verb=*", "--resource=secrets,pods,statefulsets.apps");
        t.kubectl("create", "rolebinding", "ci", "--role=ci", "--user=ci");

        t.upgrade(statefulSet("1", 0), SHORT_GRACE).fails().says("its pods are refused: exceeded quota");
        t.upgrade(statefulSet("2", 0), SHORT_GRACE, "--kube-as-user=ci").fails().says("no pod has been created");
    }

    @Test
    void aMissingConfigMapFailsAndATemplateReplacedMidWaitDoesToo() throws Exception {
        Chart chart = t.chart(deployment("web", "1")
                .replace("      containers:", "      volumes: [{name: v, configMap: {name: files}}]\n      containers:")
                .replace(
                        "          command:",
                        "          volumeMounts: [{name: v, mountPath: /v}]\n          command:"));
        t.upgrade(chart, SHORT_GRACE).fails().says("cannot mount the ConfigMap \"files\": not found");

        Run again = t.upgrade(chart, "--failure-grace=2m").start();
        t.until("it waits", () -> again.stderr().contains("cannot mount"));
        t.kubectl("set", "image", "deployment/web", "main=" + Sandbox.IMAGE + ":2");
        again.fails().says("replaced by someone else");
    }

    @Test
    void aHookDeletedWhileRunningFailsAlthoughItExitsCleanly() throws Exception {
        Run run = t.upgrade(t.chart(hookJob("task", "pre-install", "echo at work; " + IDLE), configMap("c", "1")))
                .start();
        t.until("its log is shown", () -> run.stderr().contains("| at work"));
        t.kubectl("delete", "job/task", "--wait=false");

        run.fails().says("Job/task", "was deleted unfinished");
        assertThat(t.exists("configmap/c")).isFalse();
    }

    @Test
    void aLoadBalancersAddressIsAwaitedOnlyUnderHelm3() throws Exception {
        Chart chart = t.chart(
                "{apiVersion: v1, kind: Service, metadata: {name: lb}, spec: {type: LoadBalancer, ports: [{port: 80}]}}");
        t.upgrade(chart).succeeds().says("no address yet");

        t.renderWith(Helm.HELM3);
        Run run = t.upgrade(chart).start();
        t.until("it waits", () -> run.stderr().contains("Service/lb: the load balancer has no address"));
        String address = "{\"status\": {\"loadBalancer\": {\"ingress\": [{\"hostname\": \"lb.example\"}]}}}";
        t.kubectl("patch", "service/lb", "--subresource=status", "-p", address);
        run.succeeds();
    }

    private Chart statefulSet(String tag, int partition) throws Exception {
        String set = deployment("db", tag).replace("Deployment", "StatefulSet");
        String strategy = "updateStrategy: {rollingUpdate: {partition: " + partition + "}}";
        return t.chart(spec(set, "replicas: 2", "ordinals: {start: 5}", strategy));
    }

    private static String spec(String workload, String... fields) {
        return workload + "  " + String.join("\n  ", fields) + "\n";
    }
}
