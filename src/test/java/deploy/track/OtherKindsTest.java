package deploy.track;

import static deploy.track.Kubelet.pod;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherKindsTest {
    private final Timeline t = new Timeline();
    private final TestObject claim =
            TestObject.of("v1", "PersistentVolumeClaim", "data").spec("storageClassName: disk");
    private final TestObject lateClass =
            TestObject.of("storage.k8s.io/v1", "StorageClass", "disk").with("volumeBindingMode: WaitForFirstConsumer");
    private final TestObject balancer = TestObject.of("v1", "Service", "web").spec("type: LoadBalancer");
    private final TestObject widget = TestObject.of("example.com/v1", "Widget", "w");

    /** A kind with no registered rule would pass just by existing, or be judged by the conventions. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apps/v1                   | Deployment               | spec: {}                     | has not seen
            apps/v1                   | StatefulSet              | spec: {}                     | has not seen
            apps/v1                   | DaemonSet                | spec: {}                     | has not seen
            apps/v1                   | ReplicaSet               | spec: {}                     | has not seen
            v1                        | ReplicationController    | spec: {}                     | has not seen
            argoproj.io/v1alpha1      | Rollout                  | spec: {}                     | has not seen
            policy/v1                 | PodDisruptionBudget      | spec: {}                     | has not seen
            batch/v1                  | Job                      | spec: {}                     | its controller
            v1                        | Pod                      | spec: {}                     | not scheduled
            v1                        | PersistentVolumeClaim    | spec: {}                     | not bound
            v1                        | Service                  | spec: {type: LoadBalancer}   | no address
            v1                        | Namespace                | status: {phase: Terminating} | terminating
            apiextensions.k8s.io/v1   | CustomResourceDefinition | spec: {}                     | not established
            apiregistration.k8s.io/v1 | APIService               | spec: {}                     | not available
            """)
    void everyKindThatCanHoldUpAReleaseHasItsRule(String apiVersion, String kind, String fields, String cause) {
        Finding finding =
                t.apply(TestObject.of(apiVersion, kind, "x").with(fields)).finding();
        assertThat(finding.passes()).isFalse();
        assertThat(finding.cause()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"batch/v1, CronJob", "networking.k8s.io/v1, Ingress", "v1, ConfigMap", "v1, Service", "v1, Namespace"})
    void someKindsOnlyHaveToExist(String apiVersion, String kind) {
        t.apply(TestObject.of(apiVersion, kind, "x")).passes();
    }

    @Test
    void aCustomKindDoesNotGetTheRuleOfItsNamesake() {
        t.apply(TestObject.of("example.com/v1", "Job", "x").condition("Ready", "True", "", ""))
                .passes();
    }

    @Test
    void aPvcThatBindsAtFirstUsePassesUntilAPodUsesIt() {
        t.given(lateClass).apply(claim).passes("first uses it");
        t.show(pod("user").spec("volumes: [{persistentVolumeClaim: {claimName: data}}]"))
                .waits("not bound");
        t.show(claim.status("phase: Bound"))
                .passes()
                .show(claim.status("phase: Lost"))
                .fails("lost its volume");
    }

    @Test
    void anyOtherPvcMustBind() {
        t.apply(claim)
                .show(pod("user").spec("volumes: [{persistentVolumeClaim: {claimName: data}}]"))
                .waits("class disk does not exist");
        new Timeline()
                .given(lateClass.with("volumeBindingMode: Immediate"))
                .apply(claim)
                .after(60)
                .waits("not bound");
    }

    @Test
    void withoutPermissionToReadClassesAPvcThatNobodyProvisionsPasses() {
        t.forbid(ApiResource.STORAGE_CLASSES).apply(claim).waits().after(5).passes();
        t.show(claim.metadata("annotations: {volume.kubernetes.io/storage-provisioner: ebs}"))
                .waits();
    }

    @Test
    void aLoadBalancerNeedsAnAddressWhereHelmWouldAwaitOne() {
        t.apply(balancer)
                .waits()
                .show(balancer.status("loadBalancer: {ingress: [{hostname: lb}]}"))
                .passes();
        t.show(balancer.spec("externalIPs: [192.0.2.1]")).passes();
        new Timeline().notAwaitingLoadBalancers().apply(balancer).passes("no address");
    }

    @Test
    void anAutoscalerNeverBlocks() {
        TestObject scaler = TestObject.of("autoscaling/v2", "HorizontalPodAutoscaler", "web");
        t.apply(scaler.condition("ScalingActive", "False", "FailedGetResourceMetric", ""))
                .passes("FailedGetResourceMetric");
    }

    @Test
    void onlyWaitWarnsOfACronJobWhoseLatestRunHasFailed() {
        TestObject nightly =
                TestObject.of("batch/v1", "CronJob", "nightly").status("lastScheduleTime: '" + Timeline.START + "'");
        TestObject first =
                TestObject.of("batch/v1", "Job", "nightly-1").ownedBy(nightly).createdAt(0);
        TestObject failed = first.condition("Failed", "True", "BackoffLimitExceeded", "");
        assertThat(new Timeline()
                        .given(failed)
                        .apply(Origin.UNCHANGED, nightly)
                        .finding()
                        .remarks()
                        .warning())
                .isEmpty();
        new Timeline().apply(Origin.FOUND, nightly).warns("has ended without a success; none has succeeded");

        t.given(failed).apply(Origin.FOUND, nightly).warns("Job/nightly-1, has failed: BackoffLimitExceeded");
        t.show(TestObject.of("batch/v1", "Job", "nightly-2")
                .ownedBy(nightly)
                .createdAt(60)
                .condition("Complete", "True", "", ""));
        assertThat(t.finding().remarks().warning()).isEmpty();
    }

    @Test
    void aDisruptionBudgetPassesOnceSeenEvenIfItCannotSync() {
        TestObject budget = TestObject.of("policy/v1", "PodDisruptionBudget", "web");
        t.apply(budget.observed())
                .passes()
                .show(budget.condition("DisruptionAllowed", "False", "SyncFailed", ""))
                .passes("SyncFailed");
    }

    @Test
    void aDefinitionMustBeEstablishedUnderItsNames() {
        TestObject crd = TestObject.of("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets");
        t.apply(crd)
                .show(crd.condition("NamesAccepted", "False", "KindConflict", ""))
                .waits()
                .after(2)
                .fails("KindConflict");
        t.show(crd.condition("Established", "True", "", "")).passes();
    }

    @Test
    void anApiServiceMustBeAvailable() {
        TestObject api = TestObject.of("apiregistration.k8s.io/v1", "APIService", "v1.example.com");
        t.apply(api.condition("Available", "False", "MissingEndpoints", ""))
                .after(60)
                .waits("MissingEndpoints");
        t.show(api.condition("Available", "True", "", "")).passes();
    }

    @Test
    void aNewCustomResourceWithNoStatusIsUnverifiedAfterFiveSeconds() {
        t.apply(widget).after(4).waits().after(1).is(Result.UNVERIFIED, "");
        t.show(widget.condition("Ready", "False", "", "busy")).waits("busy");
        t.show(widget.condition("Stalled", "True", "", "too big")).fails("too big");
    }

    @Test
    void aStatusThatMayPredateTheChangeGetsTimeToMove() {
        t.apply(Origin.CHANGED, widget.condition("Ready", "True", "", ""))
                .waits()
                .after(5)
                .passes();
    }

    @Test
    void aRuleThatOnlyFailsLeavesReadinessToTheTable() {
        TestObject monitor = TestObject.of("monitoring.coreos.com/v1", "ServiceMonitor", "web");
        t.policy("failed: condition=Broken").apply(monitor).passes();
        t.show(monitor.condition("Broken", "True", "", "")).fails("Broken");
    }

    @Test
    void aCustomResourceThatIsBeingDeletedFailsWhateverItsStatus() {
        t.apply(widget.condition("Ready", "True", "", "").terminating())
                .waits()
                .after(2)
                .fails("being deleted");
    }

    @Test
    void theUsersRuleComesBeforeTheKindsOwn() {
        t.policy("ready: 'jsonpath={.status.loadBalancer.ingress[0]}'");
        TestObject ingress = TestObject.of("networking.k8s.io/v1", "Ingress", "web");
        t.apply(ingress)
                .waits()
                .show(ingress.status("loadBalancer: {ingress: [{hostname: lb}]}"))
                .passes();
    }
}
