package deploy.track;

import deploy.diagnose.PodLogs;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.Observation;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.Startup;
import deploy.track.ProgressSigns.Sign;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import deploy.util.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The objects of one tracker. It reads their statuses, pods and signs of progress from the cache, and shows their logs. */
final class TrackedObjects {
    private final Tracker.Options options;
    private final ClusterCache cache;
    private final PodLogs logs;
    private final NamespaceSurvey survey;
    private final List<TrackedResource> watched = new ArrayList<>();

    /** Objects whose status was final as applied, and that need no informer. */
    private final List<ResourceStatus> decided = new ArrayList<>();

    /** Jobs and custom resources of other trackers, which excuse crashes while they start. Watched after an error. */
    private final List<TrackedResource> bystanders = new ArrayList<>();

    /** Workloads that another tracker of this run watches. A hook may be waiting for them, so their progress counts. */
    private final List<TrackedResource> otherWorkloads = new ArrayList<>();

    TrackedObjects(Tracker.Options options, ClusterCache cache, PodLogs logs, NamespaceSurvey survey) {
        this.options = options;
        this.cache = cache;
        this.logs = logs;
        this.survey = survey;
    }

    void add(TrackedResource tracked) {
        cache.applied(tracked);
        if (!options.rules().canBecomeUnready(tracked)) {
            ResourceStatus applied = status(Observation.asApplied(tracked), cache.state());
            if (!(applied.status() instanceof Pending || applied.status() instanceof Provisional)) {
                decided.add(applied);
                return;
            }
        }
        watched.add(tracked);
    }

    void addBystanders(List<TrackedResource> others) {
        otherWorkloads.addAll(Lists.filter(others, options.rules()::canBecomeUnready));
        bystanders.addAll(Lists.filter(
                others, other -> other.id().isCustom() || other.id().is("Job")));
    }

    List<TrackedResource> watched() {
        return watched;
    }

    List<TrackedResource> unsettled() {
        return Lists.concat(watched, bystanders);
    }

    ReleasePods pods() {
        List<Observation> observations = Lists.map(watched, cache::observe);
        ClusterState state = cache.state();
        List<ResourceStatus> statuses = Lists.map(observations, observed -> status(observed, state));
        return cache.ask(state, cluster -> ReleasePods.of(statuses, options.rules(), cluster));
    }

    /** See {@link Neighbours#of}. */
    Optional<List<Startup>> neighbours(Observation object, KubeObject pod, Instant earliest) {
        return survey.since(
                        earliest,
                        pod.namespace(),
                        object.tracked().policy().tolerance().timeout())
                .map(found -> {
                    ClusterView cluster = new ClusterView(cache.state());
                    List<KubeObject> own = Lists.flatMap(
                            watched,
                            each -> WorkloadPods.of(cache.observe(each).live(), options.rules(), cluster)
                                    .all());
                    return Neighbours.among(found, watched, object.live(), Lists.concat(own, List.of(pod)));
                });
    }

    List<Sign> signs(List<ResourceStatus> statuses) {
        ClusterState state = cache.state();
        List<Sign> signs = cache.ask(state, cluster -> signs(statuses, state, cluster));
        logs.dropUnmeasured();
        return signs;
    }

    private List<Sign> signs(List<ResourceStatus> statuses, ClusterState state, ClusterView cluster) {
        List<Sign> seen = new ArrayList<>();
        ProgressSigns own = new ProgressSigns(options.rules(), cluster, logs::volume);
        statuses.forEach(each -> seen.addAll(own.of(each)));
        // The other workloads' pods do not match this tracker's label selector, so the whole namespace is watched.
        ProgressSigns others = new ProgressSigns(options.rules(), cluster.wholeNamespace(), logs::volume);
        for (TrackedResource other : otherWorkloads) {
            boolean custom = other.id().isCustom();
            seen.addAll(custom ? others.of(status(cache.observe(other), state)) : others.ofPods(other.applied()));
        }
        return seen;
    }

    /** The state is copied after the observations, so that no pod in it is older than its owner's status. */
    List<ResourceStatus> statuses(Predicate<TrackedResource> awaited) {
        List<Observation> observations = Lists.map(watched, cache::observe);
        ClusterState state = cache.state();
        List<ResourceStatus> statuses = new ArrayList<>(decided);
        for (Observation observed : observations) {
            statuses.add(status(observed, state));
            if (awaited.test(observed.tracked())) {
                List<KubeObject> pods = cache.ask(state, cluster -> podsToShow(observed, cluster));
                logs.show(pods, observed.tracked().policy().logs());
            }
        }
        return statuses;
    }

    List<ResourceStatus> bystanderStatuses() {
        if (bystanders.isEmpty()) {
            return List.of();
        }
        ClusterState state = cache.state();
        return Lists.map(bystanders, other -> status(cache.observe(other), state));
    }

    private ResourceStatus status(Observation observed, ClusterState state) {
        return new ResourceStatus(
                observed, cache.ask(state, cluster -> options.rules().evaluate(observed, cluster)));
    }

    private List<KubeObject> podsToShow(Observation observed, ClusterView cluster) {
        TrackedResource tracked = observed.tracked();
        Optional<WorkloadRule> rule = options.rules().workloadRule(tracked.id());
        boolean shown = options.podLogs() || tracked.id().is("Job") || tracked.origin() == Origin.HOOK;
        List<KubeObject> pods = shown && rule.isPresent() ? rule.get().pods(observed.live(), cluster) : List.of();
        return Lists.filter(pods, pod -> isNewOrUnfinished(pod, cluster));
    }

    private static boolean isNewOrUnfinished(KubeObject pod, ClusterView cluster) {
        Predicate<Container> isNew = it -> cluster.history(pod).of(it.name()).podIsNew();
        return Lists.any(Container.of(pod), isNew.or(it -> it.runsOnce() && it.isRunning()));
    }
}
