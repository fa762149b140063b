package deploy.track;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Tolerance;
import deploy.readiness.ClusterView;
import deploy.readiness.Rules;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import deploy.track.ReleaseEvaluator.Look;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster whose objects and clock a test moves by hand, judged by the real rules, pod history and jury. */
final class Timeline implements ClusterView {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<String, KubeObject> objects = new LinkedHashMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Set<ApiResource> forbidden = new HashSet<>();
    private final List<TrackedResource> subjects = new ArrayList<>();
    private final PodHistory history = new PodHistory();
    private final ReleaseEvaluator jury = new ReleaseEvaluator();
    private Policy policy = new Policy(Tolerance.DEFAULT, false, PolicyFile.NONE);
    private Rules rules = new Rules(() -> true);
    private Instant now = START;

    /** Settings for every object, as an entry of a policy file. */
    Timeline policy(String entry) {
        policy = policy.with(PolicyFile.parse(Thing.yaml("resources: [{" + entry + "}]"), "policy.yaml"));
        return this;
    }

    Timeline notAwaitingLoadBalancers() {
        rules = new Rules(() -> false);
        return this;
    }

    Timeline forbid(ApiResource... kinds) {
        forbidden.addAll(List.of(kinds));
        return this;
    }

    /** What was there before the apply. */
    Timeline given(Thing... things) {
        Stream.of(things).forEach(thing -> put(thing.object(), true));
        return this;
    }

    Timeline apply(Thing... things) {
        Stream.of(things).forEach(thing -> apply(Origin.CREATED, thing));
        return this;
    }

    Timeline apply(Origin origin, Thing thing) {
        KubeObject object = thing.object();
        ApiResource resource = new ApiResource(object.apiVersion(), object.kind(), "things", true, true);
        subjects.add(new TrackedResource(resource, object, origin, policy.of(object)));
        put(object, false);
        return this;
    }

    /** The cluster now shows these. */
    Timeline show(Thing... things) {
        Stream.of(things).forEach(thing -> put(thing.object(), false));
        weigh();
        return this;
    }

    Timeline delete(Thing thing) {
        deleted.add(thing.object().uid());
        return show();
    }

    /** Looks once a second, as the tracker looks all the time. */
    Timeline after(int seconds) {
        for (int i = 0; i < seconds; i++) {
            weigh();
            now = now.plusSeconds(1);
        }
        return this;
    }

    Timeline hookEnds() {
        jury.excuseOnce();
        return show();
    }

    /** On the first object applied. */
    Finding finding() {
        return weigh().get(0);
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

    /** The pods that the tracker would delete. */
    List<String> blockers() {
        return judge(subjects.get(0)) instanceof Status.Pending pending
                ? pending.blockers().stream().map(KubeObject::name).toList()
                : List.of();
    }

    private List<Finding> weigh() {
        return jury.weigh(
                subjects.stream().map(each -> new Look(each, judge(each))).toList(), now);
    }

    private Status judge(TrackedResource subject) {
        String uid = subject.applied().uid();
        return rules.judge(new Snapshot(subject, objects.get(uid), deleted.contains(uid), now, this));
    }

    private void put(KubeObject object, boolean before) {
        objects.put(object.uid(), object);
        if (object.is("Pod") && !forbidden.contains(ApiResource.PODS)) {
            history.record(object, before, now);
        }
    }

    @Override
    public boolean canSee(ApiResource kind, String namespace) {
        return !forbidden.contains(kind);
    }

    @Override
    public boolean canSeeEvents(String namespace) {
        return canSee(ApiResource.EVENTS, namespace);
    }

    @Override
    public List<KubeObject> all(ApiResource kind, String namespace) {
        return objects.values().stream()
                .filter(object -> object.kind().equals(kind.kind()) && !deleted.contains(object.uid()))
                .filter(object -> canSee(kind, namespace))
                .toList();
    }

    @Override
    public List<KubeObject> ownedBy(KubeObject owner, ApiResource kind) {
        return all(kind, "").stream()
                .filter(object -> object.controller().equals(owner.uid()))
                .toList();
    }

    @Override
    public Lookup find(ApiResource kind, String namespace, String name) {
        Optional<KubeObject> found = all(kind, namespace).stream()
                .filter(object -> object.name().equals(name))
                .findFirst();
        return new Lookup(canSee(kind, namespace), found);
    }

    @Override
    public List<KubeObject> warningsAbout(KubeObject object) {
        return events(object)
                .filter(event -> event.text("/type").equals("Warning"))
                .toList();
    }

    @Override
    public boolean hasCompletedEvent(KubeObject job) {
        return events(job).anyMatch(event -> event.text("/reason").equals("Completed"));
    }

    private Stream<KubeObject> events(KubeObject about) {
        return all(ApiResource.EVENTS, "").stream()
                .filter(event -> event.text("/involvedObject/uid").equals(about.uid()));
    }

    @Override
    public boolean wasDeletedWhileRunning(KubeObject pod) {
        return history.wasDeletedWhileRunning(pod);
    }

    @Override
    public Past past(KubeObject pod, String container) {
        return history.past(pod, container, now);
    }

    @Override
    public List<KubeObject> applied(String kind) {
        return subjects.stream()
                .map(TrackedResource::applied)
                .filter(object -> object.kind().equals(kind))
                .toList();
    }
}
