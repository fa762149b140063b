package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Upgrades and rollbacks of Argo Rollouts. Each test writes what the controller of Argo Rollouts 1.9 would. */
class RolloutUpgradesTest {
    private static final String NO_WAIT = "--wait=false";
    private static final String RESTART = "--restart-on-config-change";
    private static final String STAMP = "/spec/template/metadata/annotations/deploy~1restarted-by-revision";
    private static final String FRONT = service("web", 80);
    private static final String WEB = merged(deployment("web", "v1"), "spec: {replicas: 1}");
    private static final String TIER = "spec: {template: {metadata: {labels: {tier: front}}}}";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void define() {
        cluster.create(merged(crd("Rollout").replace("example.com", "argoproj.io"), """
                spec:
                  versions:
                    - name: v1alpha1
                      served: true
                      storage: true
                      subresources: {status: {}}
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """));
    }

    private static String rollout(String image) {
        return merged(deployment("web", image), "{apiVersion: argoproj.io/v1alpha1, kind: Rollout}");
    }

    private static String blueGreen(String image, String active) {
        return merged(rollout(image), "spec: {strategy: {blueGreen: {activeService: %s}}}".formatted(active));
    }

    private static String referring(String scaleDown) {
        String spec = "spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: %s}}";
        return object("argoproj.io/v1alpha1", "Rollout", "web", spec.formatted(scaleDown));
    }

    private static String template(String image) {
        return merged(deployment("web", image), "spec: {replicas: 0}");
    }

    /** The generations are ahead, so that the status counts for whatever is applied next. */
    private void report(String current, String stable, String more) {
        cluster.edit("Rollout/web", "rollouts-controller", """
                status: {observedGeneration: '99', workloadObservedGeneration: '99', availableReplicas: 1,
                         currentPodHash: %s, stableRS: %s, %s}""".formatted(current, stable, more));
    }

    /** A ready pod of the version "one", whose ReplicaSet the fake cluster does not need to have. */
    private void runStablePod() {
        cluster.create(object("v1", "ConfigMap", "owner", ""));
        cluster.create(merged(object("v1", "Pod", "web-one-a", ""), """
                metadata:
                  labels: {app: web, rollouts-pod-template-hash: one}
                  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-one, controller: true, uid: '%s'}]
                spec:
                  containers: [{name: main, image: v1, envFrom: [{secretRef: {name: one}}]}]
                """.formatted(
                        cluster.get("ConfigMap/owner").uid())));
        report("one", "one", "phase: Healthy");
    }

    private void installBlueGreen() {
        cluster.upgrade(chart(FRONT, secret("one", "first-word"), blueGreen("v1", "web")), NO_WAIT)
                .succeeds();
        cluster.edit("Service/web", "rollouts-controller", "spec: {selector: {rollouts-pod-template-hash: one}}");
        runStablePod();
    }

    @Test
    void theSecretOfTheStablePodsOutlivesAPause() {
        cluster.upgrade(chart(secret("one", "first-word"), reading("one", "password", rollout("v1"))), NO_WAIT)
                .succeeds();
        runStablePod();
        FakeChart next = chart(secret("two", "second-word"), reading("two", "password", rollout("v2")));
        assertThat(cluster.upgrade(next, NO_WAIT)
                        .succeeds()
                        .says("Pod/web-one-a still uses it")
                        .deleted())
                .isEmpty();
        cluster.delete("Pod/web-one-a");
        assertThat(cluster.upgrade(next, NO_WAIT).succeeds().deleted()).containsExactly("Secret/one");
    }

    @Test
    void forceKeepsTheActiveServiceOnTheStableVersion() {
        installBlueGreen();
        cluster.upgrade(chart(FRONT, blueGreen("broken", "web")), NO_WAIT, "--force")
                .succeeds();
        assertThat(cluster.get("Service/web").text("/spec/selector/rollouts-pod-template-hash"))
                .isEqualTo("one");
    }

    @Test
    void theActiveServiceOfADeletedRolloutLosesItsHashAtOnce() {
        installBlueGreen();
        cluster.edit(
                "Service/web",
                "rollouts-controller",
                "metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: web}}");
        assertThat(cluster.upgrade(chart(FRONT, WEB)).succeeds().changes())
                .containsSubsequence("write Deployment/web", "delete Rollout/web", "write Service/web");
        assertThat(cluster.get("Service/web").at("/spec/selector").propertyNames())
                .containsExactly("app");
        assertThat(cluster.get("Service/web").annotations())
                .doesNotContainKey("argo-rollouts.argoproj.io/managed-by-rollouts");
    }

    @Test
    void aNewLabelInTheTemplateAndTheActiveSelectorGetsAWarning() {
        installBlueGreen();
        FakeChart next = chart(merged(FRONT, "spec: {selector: {tier: front}}"), merged(blueGreen("v2", "web"), TIER));
        String warning = "Service/web will have no endpoints until Rollout/web is promoted";
        cluster.plan(next).succeeds().says(warning);
        cluster.upgrade(next, NO_WAIT).succeeds().says(warning);
    }

    @Test
    void aSelectorThatTheStablePodsMatchGetsNone() {
        installBlueGreen();
        cluster.edit("Pod/web-one-a", "rollouts-controller", "metadata: {labels: {tier: front}}");
        FakeChart next = chart(merged(FRONT, "spec: {selector: {tier: front}}"), merged(blueGreen("v2", "web"), TIER));
        assertThat(cluster.upgrade(next, NO_WAIT).succeeds().stderr()).doesNotContain("no endpoints");
    }

    @Test
    void anotherActiveServiceGetsAWarningOnlyTogetherWithANewVersion() {
        installBlueGreen();
        String live = merged(FRONT, "metadata: {name: live}");
        String warning = "Service/live becomes its active Service";
        assertThat(cluster.plan(chart(live, blueGreen("v1", "live"))).succeeds().stderr())
                .doesNotContain(warning);
        cluster.upgrade(chart(live, blueGreen("v2", "live")), NO_WAIT)
                .succeeds()
                .says(warning, "stop the old pods");
    }

    @Test
    void longPausesGetAWarningWhenOnlyTheReferencedDeploymentChanges() {
        String slow = merged(referring("never"), "spec: {strategy: {canary: {steps: [{pause: {duration: 1h}}]}}}");
        assertThat(cluster.plan(chart(template("v1"), slow)).succeeds().stderr())
                .doesNotContain("pauses for");
        cluster.upgrade(chart(template("v1"), slow), NO_WAIT).succeeds();
        report("one", "one", "phase: Healthy");
        assertThat(cluster.plan(chart(template("v1"), slow, configMap("more", "1")))
                        .succeeds()
                        .stderr())
                .doesNotContain("pauses for");
        cluster.plan(chart(template("v2"), slow)).succeeds().says("Rollout/web pauses for 1h", "Raise --timeout");
        assertThat(cluster.upgrade(chart(template("v2"), slow), NO_WAIT)
                        .succeeds()
                        .stderr())
                .doesNotContain("pauses for");
    }

    @Test
    void aRollbackWithoutWaitingPromotesARolloutWhoseReferencedDeploymentChanges() {
        cluster.upgrade(chart(template("v1"), referring("never")), NO_WAIT).succeeds();
        cluster.upgrade(chart(template("v2"), referring("never")), NO_WAIT).succeeds();
        report("two", "two", "phase: Healthy");
        cluster.once(
                ApiCall.writeOf("Deployment/web"),
                RequestFault.followedBy(() -> report("one", "two", "phase: Paused")));
        cluster.rollback(NO_WAIT).succeeds().says("past its steps");
        assertThat(cluster.get("Rollout/web").flag("/status/promoteFull")).isTrue();
    }

    private void takeOverTheDeployment() {
        cluster.upgrade(chart(FRONT, WEB), NO_WAIT).succeeds();
        cluster.upgrade(chart(FRONT, WEB, referring("onsuccess")), NO_WAIT).succeeds();
        runStablePod();
        cluster.edit("Deployment/web", "rollouts-controller", "spec: {replicas: 0}");
    }

    @Test
    void aLeavingRolloutLetsGoOfItsDeploymentAndServesUntilThatIsUp() {
        takeOverTheDeployment();
        FakeRun run = cluster.rollback("1")
                .succeeds()
                .says("Rollout/web keeps serving until", "no longer scales Deployment/web down");
        assertThat(run.changes()).containsExactly("write Rollout/web", "write Deployment/web", "delete Rollout/web");
        assertThat(cluster.get("Deployment/web").number("/spec/replicas", 0)).isEqualTo(1);
    }

    @Test
    void anUndoLetsTheRolloutScaleItsDeploymentDownAgain() {
        takeOverTheDeployment();
        String broken = merged(deployment("web", "broken"), "spec: {replicas: 1}");
        cluster.upgrade(chart(FRONT, broken)).fails();
        assertThat(cluster.get("Rollout/web").text("/spec/workloadRef/scaleDown"))
                .isEqualTo("never");
        cluster.rollback("2", NO_WAIT).succeeds();
        assertThat(cluster.get("Rollout/web").text("/spec/workloadRef/scaleDown"))
                .isEqualTo("onsuccess");
    }

    @Test
    void aRolloutThatStaysLetsGoBeforeItsDeploymentIsScaledUp() {
        takeOverTheDeployment();
        assertThat(cluster.upgrade(chart(FRONT, WEB, referring("never")), NO_WAIT)
                        .succeeds()
                        .changes())
                .startsWith("write Rollout/web", "write Deployment/web");
    }

    @ParameterizedTest
    @ValueSource(strings = {"phase: Paused", "phase: Degraded, abort: true"})
    void aRollbackPastARestartGoesBackToTheStableReplicaSet(String state) {
        String web = reading("login", "password", rollout("v1"));
        cluster.upgrade(chart(web, secret("login", "first-word")), NO_WAIT).succeeds();
        cluster.upgrade(chart(web, secret("login", "second-word")), NO_WAIT, RESTART)
                .succeeds();
        JsonNode stable = cluster.get("Rollout/web").at("/spec/template");
        report("two", "two", "phase: Healthy");
        cluster.upgrade(chart(web, secret("login", "third-word")), NO_WAIT, RESTART)
                .succeeds();
        assertThat(cluster.get("Rollout/web").text(STAMP)).isEqualTo("3");
        report("three", "two", state);
        cluster.once(
                ApiCall.writeOf("Rollout/web"),
                RequestFault.followedBy(() -> report("two", "two", "phase: Healthy, abort: false")));
        cluster.rollback(NO_WAIT).succeeds().says("Restoring revision 2");
        assertThat(cluster.get("Rollout/web").at("/spec/template")).isEqualTo(stable);
    }

    @Test
    void aRollbackPastARestartThatWasPromotedSkipsTheSteps() {
        String web = reading("login", "password", rollout("v1"));
        cluster.upgrade(chart(web, secret("login", "first-word")), NO_WAIT).succeeds();
        cluster.upgrade(chart(web, secret("login", "second-word")), NO_WAIT, RESTART)
                .succeeds();
        report("two", "two", "phase: Healthy");
        cluster.upgrade(chart(web, secret("login", "third-word")), NO_WAIT, RESTART)
                .succeeds();
        report("three", "two", "phase: Paused");
        cluster.rollback("1", NO_WAIT).succeeds().says("past its steps");
        assertThat(cluster.get("Rollout/web").text(STAMP)).isEmpty();
    }
}
