package deploy.action;

import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.inNamespace;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.Json;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** New pods that admission would refuse, and the healthy releases that look like it. */
class PodAdmissionTest {
    private static final String OLD = deployment("web", "v1");
    private static final String NEW = deployment("web", "v2");
    private static final String SECURITY = "violates PodSecurity \"baseline:latest\": privileged";
    private static final String LIMIT = "maximum memory usage per Container is 100Mi, but limit is 200Mi";
    private static final String DENIAL = "admission webhook \"policy.example.com\" denied the request: unsigned image";
    private static final String REFUSED = "its new pods would be refused";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static boolean isTrial(ApiCall call) {
        return call.isDryRun() && call.kind().equals("Pod");
    }

    private void refuse(String images, String why) {
        cluster.always(
                call -> isTrial(call)
                        && Json.text(call.body(), "/spec/containers/0/image").matches(images),
                RequestFault.status(403, "Forbidden", "pods \"web-x\" is forbidden: " + why));
    }

    private void passesQuietly(String... objects) {
        assertThat(cluster.upgrade(chart(objects), "--wait=false").succeeds().stderr())
                .doesNotContain(REFUSED);
    }

    @BeforeEach
    void install() {
        cluster.upgrade(chart(OLD)).succeeds();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SECURITY,
                LIMIT,
                DENIAL,
                "[minimum cpu usage per Pod is 1.  No request is specified, maximum cpu usage per Pod is 2]",
                "failed quota: q: must specify limits.memory for: main",
                "no PriorityClass with name high was found"
            })
    void aRefusalStopsTheUpgradeWithNothingChanged(String why) {
        refuse("v2", why);

        cluster.plan(chart(NEW)).fails().says(REFUSED);
        FakeRun run = cluster.upgrade(chart(NEW)).fails().says("Deployment/web: " + REFUSED + ": " + why);

        assertThat(run.changes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1",
                "User \"ci\" cannot create resource \"pods\" in API group \"\" in the namespace \"apps\"",
                "error looking up service account apps/own: serviceaccount \"own\" not found",
                "unable to validate against any security context constraint"
            })
    void aRefusalThatIsNotAboutThePodSaysNothing(String why) {
        refuse("v2", why);

        passesQuietly(NEW);
    }

    @Test
    void noNewPodNeedsNoTrial() {
        refuse(".*", SECURITY);

        passesQuietly(merged(OLD, "spec: {minReadySeconds: 1}"));
        passesQuietly(merged(NEW, "spec: {replicas: 0}"));
    }

    @Test
    void podsThatAreNotDueOrHaveNoPredecessorOnlyWarn() {
        refuse("v2", SECURITY);
        cluster.upgrade(chart(merged(NEW, "spec: {paused: true}"), deployment("new", "v2")), "--wait=false")
                .succeeds()
                .says("Deployment/web: " + REFUSED, "Deployment/new: " + REFUSED);
    }

    @Test
    void aCronJobThatWasRefusedAlreadyHoldsUpNoRelease() {
        String nightly = object("batch/v1", "CronJob", "nightly", """
                spec:
                  schedule: '@daily'
                  jobTemplate: {spec: {template: {spec: {containers: [{name: main, image: job1}]}}}}
                """);
        passesQuietly(OLD, nightly);
        refuse("job2", SECURITY);
        cluster.upgrade(chart(NEW, nightly.replace("job1", "job2"))).fails().says(REFUSED);

        String suspended = merged(nightly.replace("job1", "job2"), "spec: {jobTemplate: {spec: {suspend: true}}}");
        cluster.plan(chart(NEW, suspended)).succeeds();

        refuse("job1", SECURITY);

        cluster.upgrade(chart(NEW, nightly.replace("job1", "job2"))).succeeds().says(REFUSED);
    }

    @Test
    void aWebhookThatDeniesTheRunningTemplateTooMayOnlyMindWhoAsks() {
        refuse(".*", DENIAL);

        cluster.upgrade(chart(NEW)).succeeds().says(REFUSED);
    }

    @ParameterizedTest
    @CsvSource({"v2, 1", ".*, 0"})
    void aPolicyIsBelievedOnlyIfItAdmitsTheRunningTemplate(String refusedImages, int exitCode) {
        refuse(refusedImages, "ValidatingAdmissionPolicy 'p' with binding 'p' denied request: no");

        assertThat(cluster.upgrade(chart(NEW)).says(REFUSED).exitCode()).isEqualTo(exitCode);
    }

    @Test
    void aDaemonSetThatMovesToOtherNodesOnlyWarns() {
        String agent = merged(deployment("agent", "v1"), "kind: DaemonSet");
        cluster.upgrade(chart(OLD, agent), "--wait=false").succeeds();
        cluster.edit("DaemonSet/agent", "kube-controller-manager", "status: {desiredNumberScheduled: 1}");
        String next = merged(deployment("agent", "v2"), "kind: DaemonSet");
        refuse("v2", SECURITY);

        cluster.plan(chart(OLD, next)).fails();
        cluster.plan(chart(OLD, merged(next, "spec: {template: {spec: {affinity: {nodeAffinity: {}}}}}")))
                .succeeds();
        cluster.plan(chart(OLD, merged(next, "spec: {template: {spec: {nodeSelector: {os: windows}}}}")))
                .succeeds()
                .says(REFUSED);
    }

    @Test
    void theErrorNamesTheFlagThatGetsPastIt() {
        refuse("v2", SECURITY);

        cluster.upgrade(chart(NEW)).fails().says("add --skip Deployment/web");
        cluster.upgrade(chart(NEW), "--skip", "Deployment/web").succeeds();
    }

    @Test
    void theTrialPodHasWhatAdmissionWritesIntoTheWorkload() {
        String hardened =
                cluster.get("Deployment/web").json().toString().replace("\"image\":\"v1\"", "\"image\":\"hardened\"");
        cluster.always(call -> call.isDryRun() && call.kind().equals("Deployment"), RequestFault.answer(hardened));
        refuse("v2", SECURITY);
        cluster.plan(chart(NEW)).succeeds();

        refuse("hardened", SECURITY);
        cluster.plan(chart(NEW)).fails().says(REFUSED);
    }

    @Test
    void withoutTheWorkloadsOwnDryRunARefusalOnlyWarns() {
        cluster.always(
                call -> call.isDryRun() && call.kind().equals("Deployment"),
                RequestFault.status(
                        400, "BadRequest", "admission webhook \"harden.example.com\" does not support dry run"));
        refuse("v2", SECURITY);

        cluster.upgrade(chart(NEW)).succeeds().says(REFUSED);
    }

    @Test
    void onOpenShiftARefusalOnlyWarns() {
        cluster.create(crd("SecurityContextConstraints").replace("example.com", "security.openshift.io"));
        refuse("v2", SECURITY);

        cluster.upgrade(chart(NEW)).succeeds().says(REFUSED);
    }

    @Test
    void aPolicyThatReadsWhoAsksOnlyWarns() {
        cluster.always(call -> call.toString().contains("validatingadmissionpolicies"), RequestFault.answer("""
                {"metadata": {}, "spec": {"matchConditions": [{"expression": "request.userInfo.username != 'x'"}]}}
                """));
        refuse("v2", "ValidatingAdmissionPolicy 'p' with binding 'p' denied request: no");

        cluster.upgrade(chart(NEW)).succeeds().says(REFUSED);
    }

    @Test
    void aWebhookThatLooksUpThePodsOwnerIsAskedWithoutOne() {
        cluster.always(
                call -> isTrial(call) && call.body().path("metadata").has("ownerReferences"),
                RequestFault.refuse("workload owner not found"));
        passesQuietly(NEW, deployment("new", "v1"));

        refuse("v3", SECURITY);
        cluster.upgrade(chart(deployment("web", "v3"), deployment("new", "v1")))
                .fails()
                .says(SECURITY);
    }

    @Test
    void theTrialPodHasTheLabelsThatItsControllerAdds() {
        String nightly = object("batch/v1", "CronJob", "nightly", """
                spec:
                  jobTemplate: {spec: {completionMode: Indexed, template: {spec: {containers: [{name: main, image: v1}]}}}}
                """);
        String db = merged(statefulSet("db", "v1"), "spec: {ordinals: {start: 5}}");

        FakeRun run = cluster.plan(chart(OLD, nightly, db)).succeeds();

        assertThat(run.requests())
                .filteredOn(PodAdmissionTest::isTrial)
                .flatMap(call -> Json.strings(call.body(), "/metadata/labels").entrySet())
                .map(Object::toString)
                .contains(
                        "job-name=nightly",
                        "batch.kubernetes.io/job-name=nightly",
                        "batch.kubernetes.io/job-completion-index=0",
                        "statefulset.kubernetes.io/pod-name=db-6",
                        "apps.kubernetes.io/pod-index=6");
    }

    @Test
    void theReadsGoBesideTheDryRun() {
        // Neither is answered until both have been sent.
        Phaser together = new Phaser(2);
        cluster.always(
                call -> (call.isDryRun() && call.kind().equals("Deployment"))
                        || call.ref().equals("PersistentVolumeClaim/disk"),
                RequestFault.precededBy(together::arriveAndAwaitAdvance));

        cluster.plan(chart(mounting("disk", NEW))).succeeds();

        assertThat(together.getPhase()).isOne();
    }

    @Test
    void aLimitRangeOfTheReleaseMayCureIt() {
        refuse("v2", LIMIT);

        passesQuietly(NEW, object("v1", "LimitRange", "roomy", "spec: {limits: []}"));
    }

    @Test
    void aWebhookOfTheReleaseMayCureIt() {
        refuse("v2", SECURITY);

        passesQuietly(NEW, object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "harden", ""));
    }

    @Test
    void aNamespaceLabelOfTheReleaseMayCureIt() {
        cluster.upgrade(chart(namespace("jobs"), inNamespace("jobs", OLD))).succeeds();
        refuse("v2", SECURITY);
        String relaxed = "metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}}";

        cluster.upgrade(chart(namespace("jobs"), inNamespace("jobs", NEW))).fails();
        passesQuietly(merged(namespace("jobs"), relaxed), inNamespace("jobs", NEW));
    }

    @Test
    void aSiblingObjectMayCureADenial() {
        refuse("v2", DENIAL);

        passesQuietly(NEW, object("policy/v1", "PodDisruptionBudget", "web", "spec: {minAvailable: 0}"));
    }

    @Test
    void theTrialPodIsTheControllersWithoutWhatIsNotThereYet() {
        String db = merged(
                statefulSet("db", "v2"),
                "spec: {template: {spec: {serviceAccountName: own, priorityClassName: high}}}");
        refuse("v2", SECURITY);

        FakeRun run = cluster.upgrade(chart(
                OLD,
                db,
                object("v1", "ServiceAccount", "own", ""),
                object("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 1")));

        JsonNode pod = run.says(REFUSED).requests().stream()
                .filter(PodAdmissionTest::isTrial)
                .findFirst()
                .orElseThrow()
                .body();
        assertThat(pod.path("spec").propertyNames()).containsExactly("containers", "hostname", "subdomain", "volumes");
        assertThat(Json.text(pod, "/metadata/name")).isEqualTo("db-1");
        assertThat(Json.text(pod, "/spec/volumes/0/persistentVolumeClaim/claimName"))
                .isEqualTo("data-db-1");
        assertThat(Json.text(pod, "/metadata/ownerReferences/0/kind")).isEqualTo("StatefulSet");
    }

    @Test
    void aDenialOfAPodWithoutItsOwnAccountSaysNothing() {
        String account = object("v1", "ServiceAccount", "own", "");
        refuse("v2", DENIAL);

        passesQuietly(account, merged(NEW, "spec: {template: {spec: {serviceAccountName: own}}}"));
    }

    @Test
    void aDenialWaitsOnlyForAHookThatWasGivenAnAccount() {
        cluster.always(
                call -> call.toString().contains("accessreviews"),
                RequestFault.answer("{\"metadata\": {}, \"status\": {\"allowed\": false}}"));
        refuse("v2", DENIAL);
        String migration = hook("pre-upgrade", job("migrate", "v1"));
        cluster.upgrade(chart(OLD, migration)).succeeds();
        String signer = merged(migration, "spec: {template: {spec: {serviceAccountName: signer}}}");

        assertThat(cluster.upgrade(chart(NEW, migration)).fails().changes()).isEmpty();
        assertThat(cluster.upgrade(chart(NEW, signer)).fails().written()).containsExactly("Job/migrate");
    }

    @Test
    void aRollbackIsNotChecked() {
        cluster.upgrade(chart(NEW)).succeeds();
        refuse(".*", SECURITY);

        assertThat(cluster.rollback().succeeds().requests()).noneMatch(PodAdmissionTest::isTrial);
    }
}
