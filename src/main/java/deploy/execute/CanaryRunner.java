package deploy.execute;

import deploy.health.Checker;
import deploy.health.DueCheck;
import deploy.health.UnhealthyException;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Canary;
import deploy.plan.Operation;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.canary.CanaryPlanner;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.fields.ObjectChange;
import deploy.policy.Tolerance;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.LastGood;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.lock.ReleaseLock;
import deploy.track.ReleasePods;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts the canaries side by side, judges them, and deletes them whatever the verdict.
 *
 * @param release tracks what the run has created for them so far
 */
record CanaryRunner(Executor executor, Plan plan, Tracker release) {
    private static final Pattern FULL = Pattern.compile("Insufficient |Too many pods|topology spread");

    private RunContext context() {
        return executor.context();
    }

    void run(List<Canary> canaries, Checker.Options checking) {
        List<KubeObject> pods = Lists.map(canaries, Canary::pod);
        List<KubeObject> copies =
                Lists.map(Lists.groups(Lists.flatMap(canaries, Canary::copies), KubeObject::id), same -> same.get(0));
        Map<ObjectId, Canary> byPod = canaries.stream()
                .collect(Collectors.toMap(canary -> canary.pod().id(), canary -> canary));
        canaries.forEach(canary -> context().events().step(canary.pod().id() + " " + canary.description()));
        List<KubeObject> deleted;
        try (Tracker tracker = new Tracker(context(), executor.tracking(), pods, id -> LastGood.DIFFERENT);
                Checker checker = checker(tracker, byPod, checking)) {
            pods.forEach(pod -> tracker.expect(ApiResource.PODS, pod.id()));
            tracker.awaitCacheSync();
            Set<ObjectId> copied = Set.copyOf(Lists.map(
                    Lists.flatMap(
                            Parallel.map(copies, this::create),
                            made -> made.stream().toList()),
                    KubeObject::id));
            List<TrackedResource> started = Parallel.flatMap(canaries, canary -> start(canary, copied));
            started.forEach(tracker::add);
            tracker.addBystanders(release.unsettled());
            judge(tracker, checker, byPod);
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            throw failure(e, byPod);
        } finally {
            deleted = remove(Lists.concat(pods, copies));
        }
        awaitQuota(Lists.filter(deleted, object -> object.is("Pod")));
    }

    /** The rollout may fit a full quota by stopping an old pod first, which a canary must not do. */
    private List<TrackedResource> start(Canary canary, Set<ObjectId> copied) {
        Optional<KubeObject> pod = copied.containsAll(Lists.map(canary.copies(), KubeObject::id))
                ? create(canary.pod())
                : Optional.empty();
        if (pod.isEmpty()) {
            giveUp(canary, "a ResourceQuota has no room for it");
        }
        return pod.stream()
                .map(made -> new TrackedResource(
                        ApiResource.PODS, made, Origin.CREATED, canary.policy().forCanary()))
                .toList();
    }

    private void giveUp(Canary canary, String why) {
        context().events().warn(canary.deployment() + " gets no canary: " + why);
    }

    /** A terminating pod holds its share of a quota, which the rollout's first new pod may need. */
    private void awaitQuota(List<KubeObject> pods) {
        Parallel.each(pods, pod -> {
            Optional<List<KubeObject>> quotas = ApiException.unlessForbidden(
                    () -> context().cluster().list(ApiResource.QUOTAS, pod.namespace(), Selector.ALL));
            if (quotas.filter(List::isEmpty).isEmpty()) {
                new Deleter(context()).stillThereAfter(context().timeout(), ApiResource.PODS, pod);
            }
        });
    }

    private void judge(Tracker tracker, Checker checker, Map<ObjectId, Canary> byPod) {
        ReadinessWaiter waiter = new ReadinessWaiter(tracker, blocked -> {});
        Set<ObjectId> withoutRoom = new HashSet<>();
        Instant began = context().now();
        tracker.whileWaiting(() -> {
            checker.repeatOnNewPods();
            for (ReleasePods.Member each : tracker.pods().pods()) {
                Canary canary = Objects.requireNonNull(byPod.get(each.pod().id()));
                if (findsNoNode(canary, each.pod(), began)
                        && withoutRoom.add(each.pod().id())) {
                    giveUp(canary, "no node has room for it beside the old pods");
                }
            }
        });
        Predicate<TrackedResource> awaited = each -> !withoutRoom.contains(each.id());
        waiter.awaitAll(awaited);
        waiter.observe(awaited);
        checker.finishOnNewPods();
        // A pod "stays ready" even while it fails a check, so the canary's own verdict gets a line.
        tracker.pods().pods().stream()
                .filter(each -> awaited.test(each.workload()))
                .map(each -> Objects.requireNonNull(byPod.get(each.pod().id())).deployment())
                .forEach(deployment -> context().events().step("The canary of " + deployment + " has passed"));
    }

    /**
     * The rollout itself may make room by stopping an old pod first, which a canary must not do. A node autoscaler has
     * half the timeout to add a node. A version that requests other amounts may be at fault itself, so it is not excused.
     */
    private boolean findsNoNode(Canary canary, KubeObject pod, Instant began) {
        Condition scheduled = pod.condition("PodScheduled");
        Tolerance tolerance = canary.policy().tolerance();
        Duration half = tolerance.timeout().dividedBy(2);
        boolean isKeptApart = scheduled.message().contains("anti-affinity");
        Duration patience = isKeptApart ? Collections.min(List.of(tolerance.failureGrace(), half)) : half;
        return scheduled.isFalse()
                && context().now().isAfter(began.plus(patience))
                && (isKeptApart || (FULL.matcher(scheduled.message()).find() && requestsAsBefore(canary)));
    }

    private boolean requestsAsBefore(Canary canary) {
        return Lists.any(
                Lists.mapPresent(plan.changes(), ObjectChange::live),
                live -> live.id().equals(canary.deployment())
                        && live.podSpec()
                                .findValues("resources")
                                .equals(canary.pod().at("/spec").findValues("resources")));
    }

    private Checker checker(Tracker tracker, Map<ObjectId, Canary> byPod, Checker.Options options) {
        List<DueCheck> checks = Lists.flatMap(plan.all(Operation.RunChecks.class), Operation.RunChecks::checks);
        Function<KubeObject, Map<String, String>> labels =
                pod -> Objects.requireNonNull(byPod.get(pod.id())).labels();
        return new Checker(context(), checks, options, () -> tracker.pods().beside(release.pods()), labels);
    }

    private CanaryException failure(DeployException cause, Map<ObjectId, Canary> byPod) {
        Map<ObjectId, ObjectId> failed =
                new LinkedHashMap<>(cause instanceof UnhealthyException check ? check.workloads() : Map.of());
        if (cause instanceof NotReadyException notReady) {
            notReady.verdict().findings().forEach(finding -> failed.put(finding.id(), finding.id()));
        }
        failed.replaceAll((shown, pod) -> Objects.requireNonNull(byPod.get(pod)).deployment());
        warnOfLaterChanges(failed.values());
        return new CanaryException("the canary failed: " + cause.getMessage(), failed);
    }

    /** ConfigMaps and Secrets are left out, since the canary has read them as they are to be. */
    private void warnOfLaterChanges(Collection<ObjectId> failed) {
        List<ObjectId> later = plan.operations().stream()
                .dropWhile(operation -> !(operation instanceof Operation.RunCanaries))
                .flatMap(operation -> operation instanceof Write write && CanaryPlanner.changesContent(write)
                        ? Stream.of(write.change().id())
                        : Stream.empty())
                .filter(id -> !failed.contains(id) && !id.is("ConfigMap") && !id.is("Secret"))
                .toList();
        if (!failed.isEmpty() && !later.isEmpty()) {
            context()
                    .events()
                    .warn("the canary ran before the changes to " + Words.some(later) + ". If it needs them, give "
                            + Words.some(Set.copyOf(failed)) + " `canary: 0` in the policy");
        }
    }

    /**
     * Returns nothing if a quota has no room. The server may need a moment to see a new ServiceAccount, and a create whose
     * answer was lost has still happened.
     */
    private Optional<KubeObject> create(KubeObject object) {
        Instant began = context().now();
        Instant quotaFreed = began;
        while (true) {
            try {
                return Optional.of(context().cluster().writer().create(resource(object), object));
            } catch (ApiException e) {
                Optional<KubeObject> made = e.isConflict() || e.isOverQuota()
                        ? own(object, context()).map(Permit::live)
                        : Optional.empty();
                if (made.isPresent()) {
                    return made;
                }
                if (e.isOverQuota() && isFreeingQuota(object.namespace())) {
                    quotaFreed = context().now();
                }
                boolean isLate = context().now().isAfter(quotaFreed.plus(ObjectWriter.SETTLING))
                        || context().now().isAfter(began.plus(context().timeout()));
                if (e.isOverQuota() && isLate) {
                    return Optional.empty();
                }
                if (!e.isForbidden() || e.isRbacDenied() || isLate) {
                    throw new DeployException(object.id() + ": " + e.getMessage(), e);
                }
                context().stop().sleep(Duration.ofMillis(500));
            }
        }
    }

    /** A terminating pod, such as the canary of the last try, is about to give its share back. */
    private boolean isFreeingQuota(String namespace) {
        return !context()
                .cluster()
                .list(ApiResource.PODS, namespace, Selector.ALL, KubeObject::isTerminating)
                .isEmpty();
    }

    /** Returns what it has deleted. */
    private List<KubeObject> remove(List<KubeObject> objects) {
        RunContext patient = context().ignoringSignals();
        List<KubeObject> deleted = new CopyOnWriteArrayList<>();
        Parallel.each(
                objects,
                object -> orWarn(
                        object.id(),
                        () -> own(object, patient).ifPresent(permit -> {
                            new Deleter(patient).deleteUnreported(permit);
                            deleted.add(permit.live());
                        })));
        return deleted;
    }

    void removeLeftovers(List<Permit> permits) {
        context().events().step("Deleting what an earlier canary left: " + Words.some(Lists.map(permits, Permit::id)));
        Parallel.each(permits, permit -> orWarn(permit.id(), () -> new Deleter(context()).delete(permit)));
    }

    /** A canary that stays gets no traffic and has a deadline, so it fails no run. */
    private void orWarn(ObjectId id, Runnable deletion) {
        try {
            deletion.run();
        } catch (ApiException e) {
            context().events().warn("could not delete " + id + ": " + e.getMessage());
        }
    }

    private Optional<Permit> own(KubeObject object, RunContext through) {
        return through.cluster()
                .get(resource(object), object.id())
                .flatMap(live -> executor.guard().removeCanary(new PruneCandidate(resource(object), live)));
    }

    private static ApiResource resource(KubeObject object) {
        return object.is("Pod")
                ? ApiResource.PODS
                : object.is("Secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS;
    }
}
