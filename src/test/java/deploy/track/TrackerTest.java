package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ready;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.kube.MockCluster;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.policy.DefaultFlags;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.Lists;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** The tracker with real informers. The mock refuses watches, so they list repeatedly. */
class TrackerTest {
    @RegisterExtension
    final MockCluster cluster = new MockCluster();

    private final Map<String, KubeObject> objects = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> errorsByPlural = new ConcurrentHashMap<>();
    private final List<Event> reported = new CopyOnWriteArrayList<>();
    private final App web = App.named("web");
    private Tracker.Options options = new Tracker.Options(Timeline.rules(true), false, false);
    private Tracker tracker;

    @AfterEach
    void theTrackerOnlyReads() {
        tracker.close();
        assertThat(cluster.requests).allMatch(request -> request.startsWith("GET "));
    }

    @Test
    void aDeploymentPassesOnceItsPodIsReady() {
        track("", web.deployment());
        show(web.replicaSet(), ready(web.pod()), web.available(1));
        assertThat(((Verdict.Passed) await()).ready())
                .containsExactly(web.deployment().object().id());
    }

    @Test
    void aCrashLoopFailsWithItsReasonAndLog() {
        track("", web.deployment());
        show(web.replicaSet(), crashed(web.pod(), 4, "exitCode: 137, reason: OOMKilled"));
        Verdict.Failed failed = (Verdict.Failed) await();
        assertThat(failed.timedOut()).isFalse();
        assertThat(problems(failed))
                .extracting(Problem::message)
                .containsExactly("ran out of memory (OOMKilled) and exited with code 137");
        assertThat(failed.message()).startsWith("Deployment/web: pod web-a: ran out of memory");
        assertThat(diagnoses()).singleElement().extracting(Diagnosis::log).isEqualTo(List.of("last words"));
    }

    @Test
    void aTimeoutGivesOneDiagnosisForReplicasAtDifferentExitCounts() {
        track("timeout: 2s", web.deployment());
        show(web.replicaSet(), crashed(web.pod(), 1), crashed(web.pod("web-b"), 2));
        Verdict.Failed failed = (Verdict.Failed) await();
        assertThat(failed.timedOut()).isTrue();
        assertThat(failed.message()).startsWith("context deadline exceeded");
        assertThat(diagnoses()).singleElement().extracting(Diagnosis::pods).isEqualTo(List.of("web-a", "web-b"));
    }

    @Test
    void aRestartUnderObservationCountsTheOldPodsThatServe() {
        String revision = "annotations: {deployment.kubernetes.io/revision: '%d'}";
        TestObject old = web.oldReplicaSet().metadata(revision.formatted(1));
        show(old, ready(web.pod("web-old").ownedBy(old)), web.replicaSet().metadata(revision.formatted(2)), web.pod());
        track("observe: 2s", web.deployment().metadata(revision.formatted(2)).status("replicas: 2"));

        assertThat(tracker.observe(any -> true)).isInstanceOf(Verdict.Passed.class);
        assertThat(reported).anyMatch(event -> event.toString().contains("0/1 +1 old"));
    }

    @Test
    void aLookupThatARuleNeedsIsMade() {
        track("failureGrace: 0s", web.deployment());
        show(web.replicaSet(), web.pod().spec("volumes: [{secret: {secretName: login}}]"));
        assertThat(problems((Verdict.Failed) await()))
                .extracting(Problem::message)
                .containsExactly("cannot mount the Secret \"login\": not found");
    }

    @Test
    void aMissingPermissionIsReportedAndTheControllersCountsDecide() {
        errorsByPlural.put("pods", 403);
        track("stableFor: 0s", web.available(1));
        show(web.replicaSet());
        assertThat(await()).isInstanceOf(Verdict.Passed.class);
        assertThat(reported).anyMatch(event -> event.toString().contains("no RBAC permission to list pods"));
    }

    @Test
    void nothingPassesWhileAnInformerIsFailing() {
        errorsByPlural.put("pods", 500);
        show(web.replicaSet(), ready(web.pod()));
        track("timeout: 1s", web.available(1));
        assertThat(problems((Verdict.Failed) await()))
                .extracting(Problem::reason)
                .containsExactly(Reason.CACHE_NOT_SYNCED);
    }

    @Test
    void aRollbackAsksForPromotionAtABoundedRateUntilTheRolloutIsStable() {
        options = options.restoring();
        TestObject rollout = TestObject.of("argoproj.io/v1alpha1", "Rollout", "web")
                .spec("replicas: 1, " + TestObject.template("2"))
                .status("observedGeneration: '1', currentPodHash: good, stableRS: bad, phase: Paused");
        TestObject set = web.replicaSet().ownedBy(rollout).metadata("labels: {rollouts-pod-template-hash: good}");
        show(set, ready(web.pod()));
        track("", rollout);
        assertThat(((Verdict.NeedsPromotion) await()).rollout().id())
                .isEqualTo(rollout.object().id());
        assertThat(tracker.await(any -> true, ready -> true))
                .as("not asked again at once")
                .isInstanceOf(Verdict.Passed.class);
        assertThat(await()).isInstanceOf(Verdict.NeedsPromotion.class);
        show(rollout.status("stableRS: good, phase: Healthy"));
        assertThat(((Verdict.Passed) await()).ready())
                .containsExactly(rollout.object().id());
    }

    @Test
    void aPassNamesWhatIsHeldBackOrUnverified() {
        TestObject paused = web.available(1).spec("paused: true").status("updatedReplicas: 0");
        TestObject widget = TestObject.of("example.com/v1", "Widget", "w");
        track("timeout: 4s", paused, widget, TestObject.of("v1", "ConfigMap", "settings"));
        Verdict.Passed passed = (Verdict.Passed) await();
        assertThat(passed.ready()).hasSize(3);
        assertThat(passed.heldBack())
                .extracting(Finding::id)
                .containsExactly(paused.object().id());
        assertThat(passed.unverified())
                .extracting(Finding::id)
                .containsExactly(widget.object().id());
    }

    @Test
    void aFailingLivenessProbeIsNoticedAmongManyWarningsAboutOthers() {
        TestObject pod = web.pod().spec("containers: [{name: main, readinessProbe: {}, livenessProbe: {}}]");
        IntStream.range(0, 150).forEach(i -> show(Kubelet.pod("other-" + i).warning("a-" + i, "BackOff", "crashing")));
        track("", web.deployment());
        show(
                web.replicaSet(),
                ready(pod),
                web.available(1),
                pod.warning("z", "Unhealthy", "Liveness probe failed: refused")
                        .with("lastTimestamp: '2999-01-01T00:00:00Z'"));
        Predicate<Event> saysSo = event -> event instanceof Event.Progress progress
                && Lists.any(progress.rows(), row -> row.reason().contains("liveness probe is failing"));

        tracker.await(any -> true, ready -> Lists.any(reported, saysSo));

        assertThat(reported).anyMatch(saysSo);
    }

    private void track(String policyEntry, TestObject... applied) {
        cluster.answer(request -> answer(request.getPath()));
        show(applied);
        RunContext base = cluster.context(Duration.ofSeconds(30));
        RunContext context = new RunContext(
                base.cluster(),
                base.discovery(),
                new Events(List.of(reported::add)),
                base.stop(),
                base.clock(),
                base.timeout());
        Policy policy = DefaultFlags.with(
                PolicyFile.parse(TestObject.yaml("resources: [{" + policyEntry + "}]"), "policy.yaml"));
        List<KubeObject> declared = Stream.of(applied).map(TestObject::object).toList();
        tracker = new Tracker(context, options, declared, id -> TrackedResource.LastGood.DIFFERENT);
        for (KubeObject object : declared) {
            ApiResource resource = new ApiResource(object.apiVersion(), object.kind(), plural(object), true, true);
            tracker.expect(resource, object.id());
            tracker.awaitCacheSync();
            tracker.add(new TrackedResource(resource, object, Origin.CREATED, policy.of(object)));
        }
    }

    private void show(TestObject... states) {
        Stream.of(states).forEach(state -> objects.put(state.object().uid(), state.object()));
    }

    private Verdict await() {
        return tracker.await(any -> true, ready -> false);
    }

    private MockResponse answer(String path) {
        String resource = path.replaceFirst("^.*/namespaces/ns/", "").replaceFirst("\\?.*", "");
        if (path.contains("watch=true") || errorsByPlural.containsKey(resource)) {
            return MockCluster.status(errorsByPlural.getOrDefault(resource, 405), "refused");
        }
        if (resource.contains("/")) {
            return resource.endsWith("/log") ? MockCluster.ok("last words\n") : MockCluster.status(404, "not found");
        }
        ObjectNode list = Json.object();
        list.putObject("metadata").put("resourceVersion", "1");
        list.putArray("items")
                .addAll(objects.values().stream()
                        .filter(object -> plural(object).equals(resource))
                        .map(KubeObject::json)
                        .toList());
        return MockCluster.ok(list.toString());
    }

    private static String plural(KubeObject object) {
        return object.kind().toLowerCase(Locale.ROOT) + "s";
    }

    private static Stream<Problem> problems(Verdict.Failed failed) {
        return failed.findings().stream().flatMap(finding -> finding.problems().stream());
    }

    private List<Diagnosis> diagnoses() {
        return reported.stream()
                .filter(Diagnosis.class::isInstance)
                .map(Diagnosis.class::cast)
                .toList();
    }
}
