package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Rules;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.track.ReleaseEvaluator.Look;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Watches applied objects until they have a verdict. */
public final class Tracker implements AutoCloseable {
    /**
     * @param podLogs whether new pods' logs are shown, besides those of Jobs and hooks
     * @param onlooker the release was applied earlier: nothing is deleted, and a crash loop under way counts in full
     */
    public record Options(Rules rules, boolean podLogs, boolean onlooker) {}

    /** Graces run out without any event to say so. */
    private static final Duration TICK = Duration.ofMillis(200);

    /** Gathers a burst of changes into one look. */
    private static final Duration BREATH = Duration.ofMillis(20);

    private final RunContext context;
    private final Options options;
    private final Watches watches;
    private final LogStreams logs;
    private final LoggedPods loggedPods;
    private final ProgressReporter narrator;
    private final ReleaseEvaluator jury = new ReleaseEvaluator();
    private final List<TrackedResource> watched = new ArrayList<>();
    private final Set<String> reportedBlockers = new HashSet<>();
    private final List<Look> settled = new ArrayList<>();

    public Tracker(RunContext context, Options options, List<KubeObject> declared) {
        this.context = context;
        this.options = options;
        this.watches = new Watches(context, new WatchScope(declared, options.rules()), options.onlooker());
        this.logs = new LogStreams(context);
        this.loggedPods = new LoggedPods(watches, options.rules(), options.podLogs());
        this.narrator = new ProgressReporter(context.events(), options.rules());
    }

    /** Starts the watches that this object's rule needs. */
    public void expect(ApiResource resource, ObjectId id) {
        List<ApiResource> children = options.rules().children(id);
        if (!children.isEmpty()) {
            watches.watch(resource, id.namespace());
            children.forEach(child -> watches.watch(child, id.namespace()));
        }
    }

    /** Call before the apply: exits count from the first look. */
    public void awaitFirstLook() {
        Instant deadline = context.now().plus(context.timeout());
        while (!watches.areCurrent() && context.now().isBefore(deadline)) {
            context.stop().check();
            watches.awaitChange(TICK);
        }
    }

    public void add(TrackedResource subject) {
        watches.remember(subject.applied());
        if (!options.rules().canRelapse(subject)) {
            Status atFirstSight =
                    options.rules().judge(new Snapshot(subject, subject.applied(), false, context.now(), watches));
            if (!(atFirstSight instanceof Pending || atFirstSight instanceof Provisional)) {
                settled.add(new Look(subject, atFirstSight));
                return;
            }
        }
        watched.add(subject);
    }

    /** Pods that crashed while hooks ran may have been waiting for them. */
    public void excuseCrashesSoFar() {
        jury.excuseOnce();
    }

    /**
     * Passes once all the awaited objects do, or once those that do are `enough`. Fails when an awaited object fails.
     * The others only lend their excuses.
     */
    public Verdict await(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        try {
            while (true) {
                context.stop().check();
                List<Look> looks = look(awaited);
                List<KubeObject> blockers = newBlockers(looks, awaited);
                if (!blockers.isEmpty()) {
                    return new Verdict.Blocked(blockers);
                }
                List<Finding> all = jury.weigh(looks, context.now());
                List<Finding> findings = only(all, finding -> awaited.test(finding.subject()));
                List<Finding> open = only(findings, finding -> !finding.passes());
                Set<ObjectId> passing = findings.stream()
                        .filter(Finding::passes)
                        .map(Finding::id)
                        .collect(Collectors.toSet());
                narrator.verdicts(findings);
                if (open.stream().anyMatch(finding -> finding.result().isFailure())) {
                    logs.drain();
                    return new Verdict.Failed(narrator.failure(open, new Evidence(context.cluster(), logs))
                            .getMessage());
                }
                if (open.isEmpty() || enough.test(passing)) {
                    logs.drain();
                    narrator.unawaited(only(all, finding -> !awaited.test(finding.subject())));
                    return new Verdict.Passed(passing);
                }
                narrator.progress(open);
                context.stop().sleep(BREATH);
                watches.awaitChange(TICK);
            }
        } finally {
            narrator.progress(List.of());
        }
    }

    private List<Look> look(Predicate<TrackedResource> awaited) {
        List<Look> looks = new ArrayList<>(settled);
        for (TrackedResource subject : watched) {
            Status status = status(subject);
            looks.add(new Look(subject, status));
            if (awaited.test(subject)) {
                logs.follow(loggedPods.of(subject), subject.policy().logs());
            }
        }
        return looks;
    }

    private List<KubeObject> newBlockers(List<Look> looks, Predicate<TrackedResource> awaited) {
        return looks.stream()
                .filter(look -> !options.onlooker() && awaited.test(look.subject()))
                .flatMap(
                        look -> look.status() instanceof Pending pending ? pending.blockers().stream() : Stream.empty())
                .filter(pod -> reportedBlockers.add(pod.uid()))
                .toList();
    }

    /** A picture that may be out of date decides nothing. */
    private Status status(TrackedResource subject) {
        watches.takeDoubt();
        Status status = options.rules().judge(watches.snapshot(subject));
        return watches.takeDoubt().<Status>map(Pending::because).orElse(status);
    }

    private static List<Finding> only(List<Finding> findings, Predicate<Finding> test) {
        return findings.stream().filter(test).toList();
    }

    @Override
    public void close() {
        logs.close();
        watches.close();
    }
}
