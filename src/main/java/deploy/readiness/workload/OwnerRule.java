package deploy.readiness.workload;

import deploy.expression.Reading;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterView;
import deploy.readiness.EventTime;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.custom.CustomResources;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Judges a custom resource by what it owns, besides its own status. This needs no knowledge of its kind. */
public record OwnerRule(CustomResources customResources, Function<ObjectId, Optional<WorkloadRule>> workloadRules) {
    /** How long an operator gets to pass a change on to its workloads. */
    private static final Duration PROPAGATION_DELAY = Duration.ofSeconds(5);

    /** A kind that is ready without a status is only configuration, so no informers are started for its dependents. */
    public boolean mayOwn(KubeObject object) {
        if (!object.id().isCustom() || Dependents.namespacesOf(object).isEmpty()) {
            return false;
        }
        return !(customResources.read(object.edit(json -> json.remove("status")).json()) instanceof Reading.Ready);
    }

    /** @param own what the resource's status says */
    public Status judge(Status own, Snapshot snapshot) {
        // The operator of a paused or suspended resource leaves its workloads alone, so they are not judged.
        if (customResources.read(snapshot.live().json()) instanceof Reading.Ready ready && ready.onHold()) {
            return own;
        }
        Dependents owned = Dependents.of(
                snapshot.live(), reach(own, snapshot), snapshot.cluster().wholeNamespace());
        List<Pending> unready = Lists.mapPresent(owned.workloads(), workload -> unready(workload, snapshot));
        String cause = causeAmong(owned.others());
        if (own instanceof Failed failed) {
            Problem problem = failed.problem().adding(cause);
            if (unready.isEmpty()) {
                return new Failed(problem);
            }
            Problem worst = Collections.min(Lists.map(unready, Pending::worst), Comparator.comparingInt(Problem::rank));
            return new Failed(problem.adding(worst.message()).atSiteOf(worst));
        }
        Optional<Pending> waiting = own instanceof Pending pending
                ? Optional.of(pending.map(problem -> problem.adding(cause)))
                : Optional.empty();
        if (!unready.isEmpty()) {
            return together(unready, waiting, isOtherStarting(snapshot));
        }
        return waiting.isPresent() ? waiting.get() : judgeByWorkloads(own, owned.workloads(), snapshot);
    }

    private static Dependents.Reach reach(Status own, Snapshot snapshot) {
        if (own instanceof Unverified && snapshot.live().at("/status").isEmpty()) {
            return Dependents.Reach.CONTROLLERS;
        }
        if (!((own instanceof Provisional provisional ? provisional.then() : own) instanceof Ready)) {
            return Dependents.Reach.OTHER_RESOURCES;
        }
        return snapshot.origin() == Origin.UNCHANGED ? Dependents.Reach.CONTROLLERS : Dependents.Reach.PODS;
    }

    /** A resource whose status says nothing counts as ready if it owns workloads and they are ready. */
    private static Status judgeByWorkloads(Status own, List<KubeObject> workloads, Snapshot snapshot) {
        if (own instanceof Provisional first) {
            Status then = judgeByWorkloads(first.then(), workloads, snapshot);
            return new Provisional(first.meanwhile(), first.delay(), first.key(), then);
        }
        List<KubeObject> withPods = Lists.filter(workloads, workload -> workload.number("/spec/replicas", 1) > 0);
        if (!(own instanceof Unverified) || withPods.isEmpty()) {
            return own;
        }
        Ready ready = new Ready("judged by what it owns: " + Words.some(withPods));
        if (snapshot.origin() != Origin.CHANGED) {
            return ready;
        }
        Pending unobserved = Pending.starting("its operator may not have seen this change yet");
        return new Provisional(unobserved.with(Reason.GENERATION_NOT_OBSERVED), PROPAGATION_DELAY, "hand-over", ready);
    }

    private Optional<Pending> unready(KubeObject workload, Snapshot owner) {
        TrackedResource tracked = owner.tracked();
        // This run did not apply the workload, so its operator decides whether a passed progress deadline matters.
        Origin origin = tracked.origin() == Origin.CREATED ? Origin.CREATED : Origin.UNCHANGED;
        TrackedResource owned = new TrackedResource(tracked.resource(), workload, origin, tracked.policy());
        Snapshot snapshot = new Snapshot(owned, workload, false, owner.cluster().wholeNamespace());
        WorkloadRule rule = workloadRules.apply(workload.id()).orElseThrow();
        Status status = rule.evaluate(snapshot);
        if (status instanceof Provisional provisional) {
            boolean serves =
                    provisional.then() instanceof Ready ready && ready.caveat() == Status.Caveat.SPARE_REPLICAS_DOWN;
            status = serves ? provisional.then() : provisional.meanwhile();
        } else if (status instanceof Failed failed) {
            status = Pending.of(failed.problem().asWaiting());
        }
        if (!(status instanceof Pending pending)) {
            return Optional.empty();
        }
        String prefix = workload.is("Pod") ? "" : workload.id() + ": ";
        return Optional.of(TerminatingPods.explain(pending, rule, snapshot)
                .map(problem -> predatesChange(problem, workload, tracked) ? problem.asWaiting() : problem)
                .map(problem -> problem.withMessage(prefix + problem.message())));
    }

    /** Whether the failing pod is older than its owner's change, which may cure it once the operator replaces it. */
    private static boolean predatesChange(Problem problem, KubeObject workload, TrackedResource owner) {
        Instant made =
                problem.site().map(site -> site.pod().created()).orElseGet(() -> EventTime.ofLastWrite(workload));
        return owner.origin() == Origin.CHANGED && made.isBefore(EventTime.ofLastWrite(owner.applied()));
    }

    /**
     * Merges the workloads' statuses. One that is starting excuses the crashes of the others, as in a release. A busy
     * operator may yet create a missing Secret, but it excuses no crash.
     */
    private static Pending together(List<Pending> workloads, Optional<Pending> own, boolean otherStarting) {
        boolean busy = own.filter(Pending::starting).isPresent();
        long starting = workloads.stream().filter(Pending::starting).count();
        List<Problem> problems = new ArrayList<>();
        for (Pending workload : workloads) {
            boolean excused = otherStarting || starting > (workload.starting() ? 1 : 0);
            for (Problem problem : workload.problems()) {
                boolean mayBeCreated = busy && problem.signal() instanceof Problem.Persistent;
                problems.add(excused || mayBeCreated ? problem.excused() : problem);
            }
        }
        own.ifPresent(pending -> problems.addAll(pending.problems()));
        // A pod that is not starting, and only waits, has fallen unready and may be a victim.
        boolean untroubled = problems.stream()
                .allMatch(each -> each.isWaiting() && (busy || each.site().isEmpty()));
        long ready = workloads.stream().mapToLong(Pending::ready).sum();
        long desired = workloads.stream().mapToLong(Pending::desired).sum();
        return new Pending(ready, desired, problems, starting > 0 || otherStarting || untroubled, List.of());
    }

    /** Whether the operator is still running a Job or provisioning a resource, such as a migration or a database. */
    private boolean isOtherStarting(Snapshot snapshot) {
        ClusterView cluster = snapshot.cluster().wholeNamespace();
        return Dependents.of(snapshot.live(), Dependents.Reach.OTHER_RESOURCES, cluster).others().stream()
                .anyMatch(it -> it.is("Job") ? it.number("/status/active", 0) > 0 : isBeingProvisioned(it, cluster));
    }

    /**
     * Counts only resources created during this run, since an older one may be pending for good. A resource with
     * workloads is left out, since those show whether it is starting.
     */
    private boolean isBeingProvisioned(KubeObject resource, ClusterView cluster) {
        Instant since = cluster.run().since().truncatedTo(ChronoUnit.SECONDS);
        return !resource.created().isBefore(since)
                && customResources.read(resource.json()) instanceof Reading.Waiting
                && Dependents.of(resource, Dependents.Reach.OTHER_RESOURCES, cluster)
                        .workloads()
                        .isEmpty();
    }

    /**
     * Quotes the errors of the two deepest kinds of dependent, which are closest to the root cause. Only the newest
     * object of each kind counts, since operators often keep earlier attempts.
     */
    private String causeAmong(List<KubeObject> others) {
        // Among objects of the same age, such as the ACME challenges of one certificate, one with an error wins.
        Comparator<KubeObject> byAge = Comparator.comparing(KubeObject::created)
                .thenComparing(each -> causeOf(each).isPresent());
        Map<String, KubeObject> newest = new LinkedHashMap<>();
        others.forEach(other -> newest.merge(other.kind(), other, BinaryOperator.maxBy(byAge)));
        List<String> causes = Lists.mapPresent(
                newest.values(), other -> causeOf(other).map(why -> other.id() + ": " + Words.clip(why, 400)));
        return String.join("; ", causes.subList(Math.max(0, causes.size() - 2), causes.size()));
    }

    private Optional<String> causeOf(KubeObject other) {
        if (other.is("Job")) {
            Condition failed = other.condition("Failed");
            return failed.isTrue() ? Optional.of(failed.why()) : Optional.empty();
        }
        Reading reading = customResources.read(other.json());
        String why = reading instanceof Reading.Waiting waiting
                ? waiting.why()
                : reading instanceof Reading.Failed failed ? failed.why() : "";
        String reason = reading instanceof Reading.Ready ? "" : other.text("/status/reason");
        return Optional.of(why.contains(reason) ? why : why.isEmpty() ? reason : why + ": " + reason)
                .filter(text -> !text.isEmpty());
    }
}
