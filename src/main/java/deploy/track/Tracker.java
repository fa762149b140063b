package deploy.track;

import deploy.diagnose.Evidence;
import deploy.diagnose.LogStreams;
import deploy.diagnose.LoggedPods;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.Evaluation;
import deploy.readiness.Need;
import deploy.readiness.Observation;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Watches applied objects until they have a verdict. It never writes to the cluster. */
public final class Tracker implements AutoCloseable {
    /**
     * @param podLogs whether new pods' logs are shown, besides those of Jobs and hooks
     * @param observeOnly whether the release was applied by an earlier run: no pod is then returned for deletion, and
     *     the earlier exits of a crash loop count
     */
    public record Options(Rules rules, boolean podLogs, boolean observeOnly) {
        /** The options for a rollback, whose wait may also return {@link Verdict.NeedsPromotion}. */
        public Options restoring() {
            return new Options(rules.restoring(), podLogs, observeOnly);
        }
    }

    /** Grace periods end without any watch event, so the rules also run at this interval. */
    private static final Duration RESYNC = Duration.ofMillis(200);

    /** A burst of watch events within this time leads to one evaluation. */
    private static final Duration DEBOUNCE = Duration.ofMillis(20);

    private final RunContext context;
    private final Options options;
    private final RunFactsCollector run;
    private final ClusterCache cache;
    private final LogStreams logs;
    private final LoggedPods loggedPods;
    private final ProgressReporter reporter;
    private final ReleaseEvaluator evaluator = new ReleaseEvaluator();
    private final List<TrackedResource> watched = new ArrayList<>();

    /** Objects whose status was final as applied, and that need no informer. */
    private final List<ResourceStatus> decided = new ArrayList<>();

    /** Jobs and custom resources of other trackers, which excuse crashes while they start. Watched after an error. */
    private final List<TrackedResource> bystanders = new ArrayList<>();

    private final StallWatch stalls;
    private ClusterState beforeApply;
    private final Blockages blockages = new Blockages();
    private boolean sawErrors;

    public Tracker(RunContext context, Options options, List<KubeObject> declared) {
        this.context = context;
        this.options = options;
        this.run = new RunFactsCollector(context.now(), declared);
        this.cache = new ClusterCache(context, new WatchScope(declared, options.rules()), run, options.observeOnly());
        this.logs = new LogStreams(context);
        this.loggedPods = new LoggedPods(options.podLogs());
        this.reporter = new ProgressReporter(context.events(), options.rules());
        this.stalls = new StallWatch(context, options.rules(), cache);
        this.beforeApply = cache.state();
    }

    /** Starts the informers that this object's rule needs. */
    public void expect(ApiResource resource, ObjectId id) {
        List<ApiResource> children = options.rules().children(id);
        if (!children.isEmpty()) {
            cache.informer(new Need.Watch(resource, id.namespace()));
            children.forEach(child -> cache.provide(new Need.Watch(child, id.namespace())));
        }
    }

    /** Waits for the informers' first lists. Call it before the apply: container exits count from then on. */
    public void awaitCacheSync() {
        Instant deadline = context.now().plus(context.timeout());
        while (!cache.hasSynced() && context.now().isBefore(deadline)) {
            context.stop().check();
            cache.awaitChange(RESYNC);
        }
        beforeApply = cache.state();
    }

    public void add(TrackedResource tracked) {
        cache.applied(tracked);
        if (!options.rules().canBecomeUnready(tracked)) {
            Status status = status(Observation.asApplied(tracked), cache.state());
            if (!(status instanceof Pending || status instanceof Provisional)) {
                decided.add(new ResourceStatus(tracked, status));
                return;
            }
        }
        watched.add(tracked);
    }

    /**
     * Adds objects that another tracker judges, such as earlier hooks, since this one's pods may be waiting for them.
     */
    public void addBystanders(List<TrackedResource> others) {
        others.forEach(run::applied);
        stalls.addOtherWorkloads(others);
        others.stream()
                .filter(other -> other.id().isCustom() || other.id().is("Job"))
                .forEach(bystanders::add);
    }

    /** The objects that may not be ready yet, as bystanders for another tracker. */
    public List<TrackedResource> unsettled() {
        return Stream.concat(watched.stream(), bystanders.stream()).toList();
    }

    /** Tells a hook's tracker which objects are applied only after the hook, so that the hook cannot wait for them. */
    public void appliesLater(List<KubeObject> objects) {
        run.appliesLater(objects);
    }

    /** Names the post hooks that run only after the wait. A long or failed wait mentions them. */
    public void deferHooks(List<ObjectId> postHooks) {
        reporter.deferHooks(postHooks);
    }

    /** Says that objects may be pruned during the wait, so that waiting for their node, quota or name is no stall. */
    public void expectPruning() {
        stalls.expectPruning();
    }

    /** Pods that crashed while hooks ran may have been waiting for them. */
    public void excuseCrashesSoFar() {
        evaluator.hookFinished();
        stalls.hookFinished();
    }

    /**
     * Passes once all the awaited objects do, or once those that do are {@code enough}. Fails when an awaited object
     * fails. The other objects matter only while they are starting, which makes crashes tolerable.
     */
    public Verdict await(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        return poll(() -> evaluate(awaited, enough));
    }

    /**
     * Runs --observe after the wait: passes once the workloads have stayed healthy for as long as their policies ask.
     */
    public Verdict observe(Predicate<TrackedResource> awaited) {
        ObservePeriod period = new ObservePeriod(
                options.rules(), watched.stream().filter(awaited).toList(), context.now());
        if (period.workloads().isEmpty()) {
            return new Verdict.Passed(List.of());
        }
        reporter.observing(period.workloads());
        return poll(() -> evaluate(period));
    }

    private Verdict poll(Supplier<Optional<Verdict>> evaluation) {
        boolean goesOn = false;
        try {
            while (true) {
                context.stop().check();
                Optional<Verdict> verdict = evaluation.get();
                if (verdict.isPresent()) {
                    goesOn = verdict.get() instanceof Verdict.Blocked;
                    return verdict.get();
                }
                context.stop().sleep(DEBOUNCE);
                cache.awaitChange(RESYNC);
            }
        } finally {
            if (!goesOn) {
                reporter.progress(List.of());
            }
        }
    }

    private Optional<Verdict> evaluate(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        List<Observation> observations = watched.stream().map(cache::observe).toList();
        List<ResourceStatus> statuses = statuses(observations, awaited);

        List<Finding> all =
                stalls.judge(evaluator.evaluate(statuses, bystanderStatuses(), context.now()), statuses, observations);
        List<Finding> findings = only(all, finding -> awaited.test(finding.tracked()));
        List<Finding> notReady = only(findings, finding -> !finding.passes());
        sawErrors |= notReady.stream().anyMatch(Finding::hasErrors);
        reporter.verdicts(findings);
        // Blockages come before failures, so that a rollback promotes its workloads even if another object fails.
        Optional<Verdict.Blocked> blocked = options.observeOnly()
                ? Optional.empty()
                : blockages.due(notReady, observations, statuses, context.now());
        if (blocked.isPresent()) {
            return Optional.of(blocked.get());
        }
        if (notReady.stream().anyMatch(finding -> finding.result().isFailure())) {
            return Optional.of(
                    new Verdict.Failed(reporter.withDeferredHooks(fail(notReady).findings())));
        }
        Verdict.Passed passed = new Verdict.Passed(only(findings, Finding::passes));
        boolean goesOn = enough.test(passed.ready());
        if (notReady.isEmpty() || goesOn) {
            logs.drain();
            reporter.unawaited(only(all, finding -> !awaited.test(finding.tracked())), !goesOn);
            return Optional.of(passed);
        }
        showProgress(notReady, new ClusterView(cache.state()));
        return Optional.empty();
    }

    private void showProgress(List<Finding> open, ClusterView cluster) {
        reporter.progress(open.stream()
                .map(finding -> finding.withOldPods(pods(finding, cluster).oldServing()))
                .toList());
    }

    private Optional<Verdict> evaluate(ObservePeriod period) {
        List<Observation> observations = watched.stream().map(cache::observe).toList();
        List<Finding> readiness =
                evaluator.evaluate(statuses(observations, period.workloads()::contains), List.of(), context.now());
        ClusterView cluster = new ClusterView(cache.state());
        List<Finding> findings = period.judge(readiness, observations, cluster);
        cluster.needs().forEach(cache::provide);
        reporter.observed(findings);
        List<Finding> open = only(findings, finding -> !finding.passes());
        if (open.stream().noneMatch(Finding::hasFailed) && !open.isEmpty()) {
            showProgress(open, cluster);
            return Optional.empty();
        }

        return Optional.of(open.isEmpty() ? new Verdict.Passed(findings) : fail(open));
    }

    private Verdict.Failed fail(List<Finding> notReady) {
        logs.drain();
        ClusterView now = new ClusterView(cache.state());
        reporter.failure(
                notReady,
                new Evidence(context, logs),
                finding ->
                        FailureContext.of(finding, pods(finding, now), options.rules(), new ClusterView(beforeApply)));
        return Verdict.Failed.of(notReady);
    }

    private WorkloadPods pods(Finding finding, ClusterView cluster) {
        TrackedResource tracked = finding.tracked();
        KubeObject live = options.rules().canBecomeUnready(tracked)
                ? cache.observe(tracked).live()
                : tracked.applied();
        return WorkloadPods.of(live, options.rules(), cluster);
    }

    /** The state is copied after the observations, so that no pod in it is older than its owner's status. */
    private List<ResourceStatus> statuses(List<Observation> observations, Predicate<TrackedResource> awaited) {
        ClusterState state = cache.state();
        List<ResourceStatus> statuses = new ArrayList<>(decided);
        for (Observation observed : observations) {
            statuses.add(new ResourceStatus(observed.tracked(), status(observed, state)));
            if (awaited.test(observed.tracked())) {
                followLogs(observed, state);
            }
        }
        return statuses;
    }

    private List<Status> bystanderStatuses() {
        if (!sawErrors || bystanders.isEmpty()) {
            return List.of();
        }
        ClusterState state = cache.state();
        return bystanders.stream()
                .map(cache::observe)
                .map(observed -> status(observed, state))
                .toList();
    }

    private Status status(Observation observed, ClusterState state) {
        Evaluation evaluation = options.rules().evaluate(observed, state);
        evaluation.needs().forEach(cache::provide);
        return evaluation.status();
    }

    private void followLogs(Observation observed, ClusterState state) {
        TrackedResource tracked = observed.tracked();
        ClusterView cluster = new ClusterView(state);
        options.rules()
                .workloadRule(tracked.id())
                .ifPresent(rule -> logs.follow(
                        loggedPods.of(observed, rule, cluster), tracked.policy().logs()));
        cluster.needs().forEach(cache::provide);
    }

    private static List<Finding> only(List<Finding> findings, Predicate<Finding> test) {
        return findings.stream().filter(test).toList();
    }

    @Override
    public void close() {
        logs.close();
        stalls.close();
        cache.close();
    }
}
