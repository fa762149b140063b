package deploy.track;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.argo.RolloutRule;
import deploy.diagnose.LogMeter.LogVolume;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.policy.DefaultFlags;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterState.Cache;
import deploy.readiness.ClusterState.OwnerIndex;
import deploy.readiness.ClusterView;
import deploy.readiness.Lookup;
import deploy.readiness.Need;
import deploy.readiness.Observation;
import deploy.readiness.RunFacts;
import deploy.readiness.Status;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.pod.Startup;
import deploy.report.Event.Result;
import deploy.track.ProgressSigns.Sign;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster whose objects and clock a test moves by hand, evaluated by the real rules and policy. */
final class Timeline {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<String, KubeObject> objects = new LinkedHashMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Set<ApiResource> forbidden = new HashSet<>();
    private final List<TrackedResource> resources = new ArrayList<>();
    private final Set<Need> needs = new HashSet<>(Set.of(new Need.Watch(ApiResource.PODS, "ns")));
    private final List<TrackedResource> bystanders = new ArrayList<>();
    private final List<KubeObject> declared = new ArrayList<>();
    private final List<KubeObject> before = new ArrayList<>();
    private final List<KubeObject> later = new ArrayList<>();
    private final PodRecorder history = new PodRecorder();
    private final Set<String> undeletable = new HashSet<>();
    private TrackedResource.LastGood lastGood = TrackedResource.LastGood.DIFFERENT;
    private int surveys;
    private Policy policy = DefaultFlags.with(PolicyFile.NONE);
    private Rules rules = rules(true);
    private final ReleaseEvaluator evaluator = new ReleaseEvaluator(rules, START);
    private final StallDetector stalls = new StallDetector(rules);
    private Optional<ObservePeriod> period = Optional.empty();
    private Optional<LogVolume> log = Optional.of(new LogVolume(0, 0));
    private Instant now = START;
    private boolean statusSubresources = true;

    /** The rules as the command line wires them. */
    static Rules rules(boolean awaitLoadBalancers) {
        return new Rules(
                () -> awaitLoadBalancers, new CustomResources(List.of()), Map.of(RolloutRule.KIND, new RolloutRule()));
    }

    /** Settings for every object, as an entry of a policy file. */
    Timeline policy(String entry) {
        policy = policy.with(PolicyFile.parse(TestObject.yaml("resources: [{" + entry + "}]"), "policy.yaml"));
        return this;
    }

    Timeline warns(String warning) {
        assertThat(passes().finding().remarks().warning()).contains(warning);
        return this;
    }

    Timeline notAwaitingLoadBalancers() {
        rules = rules(false);
        return this;
    }

    Timeline withoutStatusSubresources() {
        statusSubresources = false;
        return this;
    }

    /** What the last good revision has of the objects that are applied from now on. */
    Timeline lastGood(TrackedResource.LastGood has) {
        lastGood = has;
        return this;
    }

    Timeline mayNotDelete(TestObject pod) {
        undeletable.add(pod.object().uid());
        return this;
    }

    /** How often the rest of the namespace has been looked at. */
    int surveys() {
        return surveys;
    }

    Timeline restoring() {
        rules = rules.restoring();
        return this;
    }

    Timeline forbid(ApiResource... kinds) {
        forbidden.addAll(List.of(kinds));
        return this;
    }

    /** What was there before the apply. */
    Timeline given(TestObject... states) {
        Stream.of(states).forEach(state -> put(state.object(), true));
        return this;
    }

    Timeline apply(TestObject... states) {
        Stream.of(states).forEach(state -> apply(Origin.CREATED, state));
        return this;
    }

    Timeline apply(Origin origin, TestObject state) {
        KubeObject object = state.object();
        resources.add(new TrackedResource(resource(object), object, origin, policy.of(object), lastGood));
        put(object, false);
        return this;
    }

    /** Sets the object as the chart declares it, where that differs from the server's answer. */
    Timeline declare(TestObject state) {
        declared.add(state.object());
        return this;
    }

    Timeline appliesLater(TestObject state) {
        later.add(state.object());
        return this;
    }

    Timeline earlierHook(TestObject state) {
        bystanders.add(
                new TrackedResource(resource(state.object()), state.object(), Origin.HOOK, policy.of(state.object())));
        return given(state);
    }

    /** Puts these states into the cluster, and evaluates the rules. */
    Timeline show(TestObject... states) {
        Stream.of(states).forEach(state -> put(state.object(), false));
        evaluateAll();
        return this;
    }

    Timeline delete(TestObject state) {
        deleted.add(state.object().uid());
        return show();
    }

    /** Evaluates once a second. */
    Timeline after(int seconds) {
        for (int i = 0; i < seconds; i++) {
            evaluateAll();
            now = now.plusSeconds(1);
        }
        return this;
    }

    Timeline hookEnds() {
        evaluator.postHooksFinished(now);
        return show();
    }

    /** The finding on the first object that was applied. */
    Finding finding() {
        return evaluateAll().get(0);
    }

    Timeline passes() {
        return is(Result.READY, "");
    }

    Timeline passes(String note) {
        return is(Result.READY, note);
    }

    Timeline waits() {
        return is(Result.PENDING, "");
    }

    Timeline waits(String cause) {
        return is(Result.PENDING, cause);
    }

    Timeline fails(String cause) {
        return is(Result.FAILED, cause);
    }

    Timeline is(Result result, String cause) {
        Finding finding = finding();
        assertThat(finding.result()).as("%s at %s", finding.summary(), now).isEqualTo(result);
        assertThat(finding.cause()).contains(cause);
        return this;
    }

    /** The pods that the tracker returns for deletion. */
    List<String> blockers() {
        return status(resources.get(0)) instanceof Status.Pending pending
                ? pending.blockers().stream().map(KubeObject::name).toList()
                : List.of();
    }

    /** Checks that everything is ready, and begins --observe. */
    Timeline observe() {
        passes();
        period = Optional.of(new ObservePeriod(rules, resources, now));
        return show();
    }

    /** What every running container has logged by now. */
    Timeline logged(long bytes, long newLines) {
        log = Optional.of(new LogVolume(bytes, newLines));
        return show();
    }

    Timeline pruningExpected() {
        stalls.expectPruning();
        return this;
    }

    Timeline logsForbidden() {
        log = Optional.empty();
        return this;
    }

    Timeline stalls() {
        return is(Result.STALLED, "no progress for");
    }

    List<Finding> evaluateAll() {
        List<Finding> findings = readiness();
        if (period.isPresent()) {
            return period.get().judge(findings, new ClusterView(state()));
        }
        return findings.stream()
                        .allMatch(finding -> StallDetector.limit(finding).isZero())
                ? findings
                : stalls.judge(findings, signs(), now);
    }

    private List<Sign> signs() {
        ClusterView cluster = new ClusterView(state());
        ProgressSigns signs = new ProgressSigns(rules, cluster, (pod, container) -> log);
        List<Sign> seen = resources.stream()
                .flatMap(each -> signs.of(new ResourceStatus(observation(each), status(each))).stream())
                .toList();
        return needs.addAll(cluster.needs()) ? signs() : seen;
    }

    private Observation observation(TrackedResource tracked) {
        String uid = tracked.applied().uid();
        return new Observation(tracked, objects.get(uid), deleted.contains(uid), Optional.empty());
    }

    private List<Finding> readiness() {
        return evaluator.evaluate(statuses(resources), statuses(bystanders), this::neighbours, now);
    }

    private List<ResourceStatus> statuses(List<TrackedResource> tracked) {
        return Lists.map(tracked, each -> new ResourceStatus(observation(each), status(each)));
    }

    private Optional<List<Startup>> neighbours(Observation object, KubeObject pod, Instant earliest) {
        surveys++;
        Duration timeout = object.tracked().policy().tolerance().timeout();
        List<Startup> found = objects.values().stream()
                .filter(each -> (each.is("Pod") || each.id().isCustom()) && !deleted.contains(each.uid()))
                .filter(each -> Startup.isRecent(each.created(), timeout, now))
                .flatMap(each -> NamespaceSurvey.startup(each, rules.customResources(), now).stream())
                .toList();
        ClusterView cluster = new ClusterView(state());
        List<KubeObject> releasePods = Lists.flatMap(
                resources,
                each -> WorkloadPods.of(observation(each).live(), rules, cluster)
                        .all());
        return Optional.of(Neighbours.among(found, resources, object.live(), releasePods));
    }

    /** Evaluates again until the rule has all that it needs, as the tracker does. */
    private Status status(TrackedResource tracked) {
        Observation observed = observation(tracked);
        if (observed.live().is("Pod")) {
            history.recordIfUnseen(observed.live(), now);
        }
        ClusterView cluster = new ClusterView(state());
        Status status = rules.evaluate(observed, cluster);
        return needs.addAll(cluster.needs()) ? status(tracked) : status;
    }

    private ClusterState state() {
        Map<Need.Watch, Cache> caches = new HashMap<>();
        Map<Need.Get, Lookup> lookups = new HashMap<>();
        for (Need need : needs) {
            if (need instanceof Need.Watch watch) {
                String[] field = watch.fields().split("=");
                List<KubeObject> selected = visible(watch.kind())
                        .filter(object ->
                                watch.namespace().isEmpty() || watch.namespace().equals(object.namespace()))
                        .filter(object ->
                                field.length == 1 || object.text("/" + field[0]).equals(field[1]))
                        .toList();
                caches.put(
                        watch,
                        new Cache(
                                OwnerIndex.of(selected), forbidden.contains(watch.kind()), Optional.empty(), Set.of()));
            } else if (need instanceof Need.Get get) {
                Optional<KubeObject> found = visible(get.kind())
                        .filter(object -> object.name().equals(get.name()))
                        .findFirst();
                lookups.put(get, new Lookup(!forbidden.contains(get.kind()), found));
            }
        }
        RunFacts run = RunFacts.of(
                START,
                Stream.concat(resources.stream().map(TrackedResource::applied), declared.stream())
                        .toList());
        before.forEach(run::found);
        resources.forEach(run::applied);
        run.appliesLater(later);
        run.undeletable().addAll(undeletable);
        List<ApiResource> customKinds = objects.values().stream()
                .filter(object -> object.id().isCustom())
                .map(this::resource)
                .distinct()
                .toList();
        Map<String, List<ApiResource>> related = new HashMap<>();
        objects.values().forEach(object -> related.put(object.id().group(), customKinds));
        return new ClusterState(now, caches, lookups, history.histories(), related, run);
    }

    private ApiResource resource(KubeObject object) {
        return new ApiResource(object.apiVersion(), object.kind(), "things", true, statusSubresources);
    }

    private Stream<KubeObject> visible(ApiResource kind) {
        return objects.values().stream()
                .filter(object -> object.kind().equals(kind.kind()) && !deleted.contains(object.uid()))
                .filter(object -> !forbidden.contains(kind));
    }

    /** Each state comes a moment after the one before. */
    private void put(KubeObject object, boolean before) {
        now = now.plusNanos(1);
        objects.put(object.uid(), object);
        if (before) {
            this.before.add(object);
        }
        if (object.is("Event")) {
            history.recordEvent(object, before, now);
        }
        if (object.is("Pod") && !forbidden.contains(ApiResource.PODS)) {
            history.record(object, before, now);
        }
    }
}
