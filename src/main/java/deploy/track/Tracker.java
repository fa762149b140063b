package deploy.track;

import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.track.Jury.Look;
import deploy.track.kinds.Rules;
import deploy.track.kinds.Snapshot;
import deploy.track.kinds.Status;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Provisional;
import deploy.track.kinds.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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

    private final Context context;
    private final Options options;
    private final Watches watches;
    private final LogStreams logs;
    private final LoggedPods loggedPods;
    private final AbandonedPods abandonedPods;
    private final Narrator narrator;
    private final Jury jury = new Jury();
    private final List<Subject> watched = new ArrayList<>();
    private final List<Look> settled = new ArrayList<>();

    public Tracker(Context context, Options options, List<KubeObject> declared) {
        this.context = context;
        this.options = options;
        this.watches = new Watches(context, new WatchScope(declared, options.rules()), options.onlooker());
        this.logs = new LogStreams(context);
        this.loggedPods = new LoggedPods(watches, options.rules(), options.podLogs());
        this.abandonedPods = new AbandonedPods(context);
        this.narrator = new Narrator(context.events(), options.rules());
    }

    /** Starts the watches that this object's rule needs. */
    public void expect(Resource resource, ObjectId id) {
        List<Resource> children = options.rules().children(id);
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

    public void add(Subject subject) {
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

    public void awaitAll(Predicate<Subject> awaited) {
        await(awaited, passing -> false);
    }

    /**
     * Returns those that pass, once all the awaited do or once they are `enough`. Throws when an awaited object fails.
     * The others only lend their excuses.
     */
    public Set<ObjectId> await(Predicate<Subject> awaited, Predicate<Set<ObjectId>> enough) {
        try {
            while (true) {
                context.stop().check();
                List<Finding> all = jury.weigh(look(awaited), context.now());
                List<Finding> findings = only(all, finding -> awaited.test(finding.subject()));
                List<Finding> open = only(findings, finding -> !finding.passes());
                Set<ObjectId> passing = findings.stream()
                        .filter(Finding::passes)
                        .map(Finding::id)
                        .collect(Collectors.toSet());
                narrator.verdicts(findings);
                if (open.stream().anyMatch(finding -> finding.result().isFailure())) {
                    logs.drain();
                    throw narrator.failure(open, new Evidence(context.cluster(), logs));
                }
                if (open.isEmpty() || enough.test(passing)) {
                    logs.drain();
                    narrator.unawaited(only(all, finding -> !awaited.test(finding.subject())));
                    return passing;
                }
                narrator.progress(open);
                context.stop().sleep(BREATH);
                watches.awaitChange(TICK);
            }
        } finally {
            narrator.progress(List.of());
        }
    }

    private List<Look> look(Predicate<Subject> awaited) {
        List<Look> looks = new ArrayList<>(settled);
        for (Subject subject : watched) {
            Status status = status(subject);
            looks.add(new Look(subject, status));
            if (awaited.test(subject)) {
                logs.follow(loggedPods.of(subject), subject.policy().logs());
                if (status instanceof Pending pending && !options.onlooker()) {
                    pending.blockers().forEach(abandonedPods::delete);
                }
            }
        }
        return looks;
    }

    /** A picture that may be out of date decides nothing. */
    private Status status(Subject subject) {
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
