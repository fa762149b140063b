package deploy.track;

import deploy.common.DeployException;
import deploy.common.GoDuration;
import deploy.common.Parallel;
import deploy.common.Words;
import deploy.kube.ApiException;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.report.Event.Progress;
import deploy.report.Event.Result;
import deploy.report.Event.Row;
import deploy.report.Event.Verdict;
import deploy.track.Jury.Finding;
import deploy.track.Jury.Look;
import deploy.track.kinds.Container;
import deploy.track.kinds.Rules;
import deploy.track.kinds.Snapshot;
import deploy.track.kinds.Status;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Provisional;
import deploy.track.kinds.Subject;
import deploy.track.kinds.Subject.Origin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    private final Context context;
    private final Options options;
    private final Watches watches;
    private final LogStreams logs;
    private final Jury jury = new Jury();
    private final List<Subject> watched = new ArrayList<>();
    private final List<Look> settled = new ArrayList<>();
    private final Map<ObjectId, Result> told = new HashMap<>();
    private final Set<String> freed = new HashSet<>();
    private boolean hooksRan;

    public Tracker(Context context, Options options, List<KubeObject> declared) {
        this.context = context;
        this.options = options;
        this.watches = new Watches(context, new WatchScope(declared, options.rules()), options.onlooker());
        this.logs = new LogStreams(context);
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
        while (!watches.areCurrent()) {
            context.stop().check();
            watches.awaitChange(TICK);
        }
    }

    public void add(Subject subject) {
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
        hooksRan = true;
    }

    public void awaitAll(Predicate<Subject> awaited) {
        await(awaited, passing -> false);
    }

    /**
     * Returns those that pass, once all the awaited do or once they are `enough`. Throws when an awaited object fails.
     * The others only lend their excuses.
     */
    public Set<ObjectId> await(Predicate<Subject> awaited, Predicate<Set<ObjectId>> enough) {

        List<Finding> fixed = jury.weigh(settled, false, context.now());
        try {
            while (true) {
                context.stop().check();
                List<Finding> all = look(awaited);
                List<Finding> findings = Stream.concat(fixed.stream(), all.stream())
                        .filter(finding -> awaited.test(finding.subject()))
                        .toList();
                findings.forEach(this::tell);
                List<Finding> open =
                        findings.stream().filter(finding -> !finding.passes()).toList();
                if (open.stream().anyMatch(finding -> finding.result().isFailure())) {
                    throw failure(open);
                }
                Set<ObjectId> passing = findings.stream()
                        .filter(Finding::passes)
                        .map(finding -> finding.subject().id())
                        .collect(Collectors.toSet());
                if (open.isEmpty() || enough.test(passing)) {
                    logs.drain();
                    all.stream()
                            .filter(finding -> finding.result() == Result.FAILED)
                            .forEach(this::warnOfUnawaited);
                    return passing;
                }
                context.events()
                        .emit(new Progress(open.stream()
                                .map(finding -> new Row(
                                        finding.subject().id(), finding.counts(), finding.cause(), finding.elapsed()))
                                .toList()));
                context.stop().sleep(BREATH);
                watches.awaitChange(TICK);
            }
        } finally {
            context.events().emit(new Progress(List.of()));
        }
    }

    private List<Finding> look(Predicate<Subject> awaited) {
        Instant now = context.now();
        List<Look> looks = new ArrayList<>();
        for (Subject subject : watched) {
            Status status = status(subject);
            looks.add(new Look(subject, status));
            if (awaited.test(subject)) {
                followLogs(subject);
                (status instanceof Pending pending ? pending.blockers() : List.<KubeObject>of()).forEach(this::free);
            }
        }
        boolean excuseAll = hooksRan;
        hooksRan = false;
        return jury.weigh(looks, excuseAll, now);
    }

    /** A picture that may be out of date decides nothing. */
    private Status status(Subject subject) {
        watches.takeDoubt();
        Status status = options.rules().judge(watches.snapshot(subject));
        return watches.takeDoubt()
                .<Status>map(
                        fault -> Pending.because(fault.isEmpty() ? "reading its state" : "cannot see it: " + fault))
                .orElse(status);
    }

    private void followLogs(Subject subject) {
        KubeObject object = subject.applied();
        boolean runsToItsEnd = object.is("Job") || subject.origin() == Origin.HOOK;
        List<Resource> children = options.rules().children(subject.id());
        if (children.isEmpty() || !(runsToItsEnd || options.podLogs())) {
            return;
        }
        Stream<KubeObject> owners = children.contains(Resource.REPLICA_SETS)
                ? watches.ownedBy(object, Resource.REPLICA_SETS).stream()
                : Stream.of(object);
        Stream<KubeObject> pods = object.is("Pod")
                ? Stream.of(watches.snapshot(subject).live())
                : owners.flatMap(owner -> watches.ownedBy(owner, Resource.PODS).stream());
        logs.follow(pods.filter(this::isNewOrAtWork).toList(), subject.policy().logs());
    }

    private boolean isNewOrAtWork(KubeObject pod) {
        return Container.of(pod).stream()
                .anyMatch(container -> watches.past(pod, container.name()).podIsNew()
                        || (container.runsOnce() && container.isRunning()));
    }

    private void free(KubeObject pod) {
        if (options.onlooker() || !freed.add(pod.uid())) {
            return;
        }
        context.events()
                .step("Deleting Pod/" + pod.name()
                        + ": it belongs to an abandoned revision, and its StatefulSet would wait for it for ever");
        try {
            context.cluster().delete(Resource.PODS, pod, Cascade.BACKGROUND);
        } catch (ApiException e) {
            context.events().warn(e.getMessage());
        }
    }

    private void tell(Finding finding) {
        Subject subject = finding.subject();
        if (told.put(subject.id(), finding.result()) != finding.result()) {
            Duration took = finding.elapsed().toMillis() < 500 && finding.passes() ? Duration.ZERO : finding.elapsed();
            context.events().emit(new Verdict(subject.id(), finding.result(), finding.cause(), took));
        }
    }

    private void warnOfUnawaited(Finding finding) {
        context.events().warn(finding.subject().id() + ", which is not awaited, " + finding.cause());
    }

    /** A failure names what failed; a timeout names all that was still pending. */
    private DeployException failure(List<Finding> open) {
        logs.drain();
        List<Finding> failed = open.stream()
                .filter(finding -> finding.result() == Result.FAILED)
                .toList();
        List<Finding> named = failed.isEmpty() ? open : failed;
        open.forEach(finding -> context.events()
                .emit(new Verdict(finding.subject().id(), finding.result(), finding.cause(), finding.elapsed())));
        Evidence evidence = new Evidence(context.cluster(), logs);
        Parallel.map(named.stream().limit(20).toList(), evidence::of)
                .forEach(diagnoses -> diagnoses.forEach(context.events()::emit));
        String causes = Words.some(named.stream()
                .map(finding -> finding.subject().id() + ": " + finding.cause())
                .toList());
        Duration waited =
                open.stream().map(Finding::elapsed).max(Duration::compareTo).orElseThrow();
        return new DeployException(
                failed.isEmpty()
                        ? "context deadline exceeded: not ready after " + GoDuration.format(waited) + ": " + causes
                        : causes);
    }

    @Override
    public void close() {
        logs.close();
        watches.close();
    }
}
