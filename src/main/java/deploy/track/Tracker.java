package deploy.track;

import deploy.diagnose.Evidence;
import deploy.diagnose.PodLogs;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.Need;
import deploy.readiness.RunFacts;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.LastGood;
import deploy.report.Event.Progress;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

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
    private final RunFacts run;
    private final ClusterCache cache;
    private final PodLogs logs;
    private final Function<ObjectId, LastGood> lastGood;
    private final ProgressReporter reporter;
    private final ReleaseEvaluator evaluator;
    private final TrackedObjects objects;

    private final StallDetector stalls;
    private ClusterState beforeApply;
    private final Blockages blockages = new Blockages();
    private boolean sawErrors;
    private Runnable whileWaiting = () -> {};

    public Tracker(
            RunContext context, Options options, List<KubeObject> declared, Function<ObjectId, LastGood> lastGood) {
        this.context = context;
        this.options = options;
        this.run = RunFacts.of(context.now(), declared);
        this.cache = new ClusterCache(context, new WatchScope(declared, options.rules()), run, options.observeOnly());
        this.lastGood = lastGood;
        this.evaluator = new ReleaseEvaluator(options.rules(), run.since());
        this.logs = new PodLogs(context);
        this.objects = new TrackedObjects(
                options,
                cache,
                logs,
                new NamespaceSurvey(context, options.rules().customResources()));
        this.reporter = new ProgressReporter(context.events(), options.rules());
        this.stalls = new StallDetector(options.rules());
        this.beforeApply = cache.state();
    }

    /** Starts the informers that this object's rule needs. */
    public void expect(ApiResource resource, ObjectId id) {
        List<ApiResource> children = options.rules().children(id);
        if (!children.isEmpty()) {
            cache.start(new Need.Watch(resource, id.namespace()));
            children.forEach(child -> cache.provide(new Need.Watch(child, id.namespace())));
        }
    }

    /** Waits for the informers' first lists. Call it before the apply: container exits count from then on. */
    public void awaitCacheSync() {
        awaitCache(cache::hasSynced);
        beforeApply = cache.state();
    }

    /** Waits until the watch has reported that these pods were deleted. Until then they would still count as ready. */
    public void awaitDeletionSeen(List<KubeObject> pods) {
        awaitCache(() -> Lists.none(pods, cache::showsUndeleted));
    }

    private void awaitCache(BooleanSupplier done) {
        Instant deadline = context.now().plus(context.timeout());
        while (!done.getAsBoolean() && context.now().isBefore(deadline)) {
            context.stop().check();
            cache.awaitChange(RESYNC);
        }
    }

    public void add(TrackedResource written) {
        objects.add(written.with(lastGood.apply(written.id())));
    }

    /** Adds objects that another tracker judges, such as earlier hooks, since this one's pods may wait for them. */
    public void addBystanders(List<TrackedResource> others) {
        others.forEach(run::applied);
        objects.addBystanders(others);
    }

    public ReleasePods pods() {
        return objects.pods();
    }

    /** The objects that may not be ready yet, as bystanders for another tracker. */
    public List<TrackedResource> unsettled() {
        return objects.unsettled();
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

    /** Runs this after each evaluation that does not end the wait. It may throw, which does end it. */
    public void whileWaiting(Runnable task) {
        whileWaiting = task;
    }

    /** These old pods block their StatefulSet and will stay, so from now on their crashes count. */
    public void mayNotDelete(List<KubeObject> pods) {
        run.undeletable().addAll(Lists.map(pods, KubeObject::uid));
    }

    /** Pods that crashed while the post hooks ran may have been waiting for them, and so may custom resources. */
    public void postHooksFinished() {
        evaluator.postHooksFinished(context.now());
        reporter.deferHooks(List.of());
        stalls.progressed(context.now());
    }

    /**
     * Passes once all the awaited objects do, or once those that do are {@code enough}. Fails when an awaited object
     * fails. The other objects matter only while they are starting, which makes crashes tolerable.
     */
    public Verdict await(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        return poll(() -> evaluate(awaited, enough));
    }

    /** Runs --observe after the wait: passes once the workloads have stayed ready as long as their policies ask. */
    public Verdict observe(Predicate<TrackedResource> awaited) {
        ObservePeriod period =
                new ObservePeriod(options.rules(), Lists.filter(objects.watched(), awaited), context.now());
        if (period.workloads().isEmpty()) {
            return new Verdict.Passed(List.of());
        }
        context.events().step("Observing " + Words.some(period.workloads()));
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
                whileWaiting.run();
                context.stop().sleep(DEBOUNCE);
                cache.awaitChange(RESYNC);
            }
        } finally {
            if (!goesOn) {
                context.events().emit(new Progress(List.of()));
            }
        }
    }

    private Optional<Verdict> evaluate(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        List<ResourceStatus> statuses = objects.statuses(awaited);
        List<Finding> all = withStalls(
                evaluator.evaluate(
                        statuses,
                        sawErrors ? objects.bystanderStatuses() : List.of(),
                        objects::neighbours,
                        context.now()),
                statuses);
        List<Finding> findings = Lists.filter(all, finding -> awaited.test(finding.tracked()));
        List<Finding> notReady = Lists.filter(findings, finding -> !finding.passes());
        sawErrors |= notReady.stream().anyMatch(Finding::hasErrors);
        reporter.verdicts(findings);
        // Blockages come before failures, so that a rollback promotes its workloads even if another object fails.
        Optional<Verdict.Blocked> blocked =
                options.observeOnly() ? Optional.empty() : blockages.due(notReady, context.now());
        if (blocked.isPresent()) {
            return Optional.of(blocked.get());
        }
        if (notReady.stream().anyMatch(finding -> finding.result().isFailure())) {
            // A custom resource that is awaited only later may be what the failed pods were waiting for.
            List<Finding> later = Lists.filter(all, finding -> !finding.passes() && isAwaitedLater(finding, awaited));
            List<Finding> causes = fail(Lists.concat(notReady, later)).findings();
            return Optional.of(new Verdict.Failed(reporter.withDeferredHooks(causes)));
        }
        Verdict.Passed passed = new Verdict.Passed(Lists.filter(findings, Finding::passes));
        boolean goesOn = enough.test(passed.ready());
        if (notReady.isEmpty() || goesOn) {
            logs.drain();
            reporter.unawaited(
                    Lists.filter(all, finding -> !awaited.test(finding.tracked()) && !isAwaitedLater(finding, awaited)),
                    !goesOn);
            return Optional.of(passed);
        }
        showProgress(notReady);
        return Optional.empty();
    }

    private static boolean isAwaitedLater(Finding finding, Predicate<TrackedResource> awaited) {
        return finding.id().isCustom() && !finding.tracked().policy().skip() && !awaited.test(finding.tracked());
    }

    /** Without a stall timeout, no signs of progress are read. */
    private List<Finding> withStalls(List<Finding> findings, List<ResourceStatus> statuses) {
        if (findings.stream().allMatch(finding -> StallDetector.limit(finding).isZero())) {
            return findings;
        }
        return stalls.judge(findings, objects.signs(statuses), context.now());
    }

    private void showProgress(List<Finding> open) {
        ClusterView cluster = new ClusterView(cache.state());
        reporter.progress(open, finding -> pods(finding, cluster).oldServing());
    }

    private Optional<Verdict> evaluate(ObservePeriod period) {
        List<ResourceStatus> statuses =
                objects.statuses(tracked -> period.workloads().contains(tracked.id()));
        List<Finding> readiness = evaluator.evaluate(statuses, List.of(), Neighbours.NONE, context.now());
        List<Finding> findings = cache.ask(cache.state(), cluster -> period.judge(readiness, cluster));
        reporter.observed(findings);
        List<Finding> open = Lists.filter(findings, finding -> !finding.passes());
        if (open.stream().noneMatch(Finding::hasFailed) && !open.isEmpty()) {
            showProgress(open);
            return Optional.empty();
        }

        return Optional.of(open.isEmpty() ? new Verdict.Passed(findings) : fail(open));
    }

    private Verdict.Failed fail(List<Finding> notReady) {
        logs.drain();
        ClusterView now = new ClusterView(cache.state());
        FailureContext notes = new FailureContext(options.rules(), new ClusterView(beforeApply));
        reporter.failure(notReady, new Evidence(context, logs), finding -> notes.of(finding, pods(finding, now)));
        return Verdict.Failed.of(notReady);
    }

    private WorkloadPods pods(Finding finding, ClusterView cluster) {
        return WorkloadPods.of(finding.observed().live(), options.rules(), cluster);
    }

    @Override
    public void close() {
        logs.close();

        cache.close();
    }
}
