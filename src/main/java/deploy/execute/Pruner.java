package deploy.execute;

import deploy.argo.Rollouts;
import deploy.kube.ApiException;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Operation.Delete;
import deploy.plan.Plan;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseData;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Carries out a plan's deletions when they are due, and keeps count of what has gone and what stays. */
final class Pruner {
    /** How long to wait for a finalizer whose operator may not be this release's. Helm does not wait at all. */
    private static final Duration BRIEFLY = Duration.ofSeconds(30);

    private final Executor executor;
    private final RunContext context;
    private final Deleter deleter;
    private final Plan plan;
    private final Map<ObjectId, Delete> pending = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Map<ObjectId, Permit> deleted = new ConcurrentHashMap<>();
    private final Map<ObjectId, String> refused = new ConcurrentHashMap<>();
    private final List<Retained> retained = new ArrayList<>();

    Pruner(Executor executor, Plan plan) {
        this.executor = executor;
        this.context = executor.context();
        this.deleter = new Deleter(context);
        this.plan = plan;
        plan.all(Delete.class).forEach(delete -> pending.put(delete.id(), delete));
    }

    /** A deletion that the server refuses does not stop the others. */
    synchronized void delete(List<Delete> due) {
        if (due.isEmpty() || due.get(0).recheck()) {
            deleteUnlessRetained(due, refreshed(due));
        } else {
            deletePermitted(Lists.map(due, Delete::permit), due.get(0).when());
        }
    }

    synchronized void deleteData(Operation.DeleteData operation) {
        ReleaseData data = new ReleaseData(context, executor.guard().id());
        deleteIfPermitted(data.hookObjects(operation.hooks()));
        List<Optional<PruneCandidate>> pvcs = Parallel.map(
                operation.pvcs(),
                pvc -> context.cluster()
                        .reread(pvc.resource(), pvc.live())
                        .map(live -> new PruneCandidate(pvc.resource(), live)));
        deleteIfPermitted(data.unused(Lists.mapPresent(pvcs, pvc -> pvc), set -> deleted.containsKey(set.id())));
    }

    private void deleteIfPermitted(List<PruneCandidate> candidates) {
        DeletionGuard.Review review = executor.guard().review(candidates, plan.objects(), retained, Cascade.BACKGROUND);
        review.retained().forEach(this::retain);
        deleteInOrder(review.permits());
    }

    /** The release is good by now, so what cannot be deleted is left to the next run. */
    synchronized void deleteAfterSuccess(List<Delete> due) {
        try {
            List<PruneCandidate> found = refreshed(due);
            found.stream()
                    .filter(this::wasRewritten)
                    .forEach(each -> retain(new Retained(
                            each.live(),
                            Retained.Reason.TAKEN_OVER,
                            "someone has written new data to it during this run")));
            executor.guard()
                    .usedByRunningPods(Lists.filter(found, each -> pending.containsKey(each.id())), plan.objects())
                    .forEach(this::retain);
            deleteUnlessRetained(due, Lists.filter(found, candidate -> pending.containsKey(candidate.id())));
        } catch (ApiException | StopSignal.Cancelled e) {
            context.events().warn(e.getMessage() + "; the next run prunes what is left");
        }
    }

    /** Helm 3 prunes before the post hooks, so a ConfigMap or Secret that one of them writes survives. */
    private boolean wasRewritten(PruneCandidate now) {
        Delete planned = pending.get(now.id());
        return planned != null && !planned.live().at("/data").equals(now.live().at("/data"));
    }

    /** Minutes may have passed since the plan, in which another release took an object or someone marked it to be kept. */
    private List<PruneCandidate> refreshed(List<Delete> due) {
        List<Delete> open =
                Lists.filter(due, delete -> pending.containsKey(delete.id()) && !refused.containsKey(delete.id()));
        return Parallel.map(open, delete -> {
                    PruneCandidate planned = delete.permit().object();
                    Optional<KubeObject> live = context.cluster()
                            .reread(planned.resource(), planned.live())
                            .filter(executor.ownership()::owns);
                    if (live.isEmpty()) {
                        pending.remove(delete.id());
                    }
                    return live.map(found -> new PruneCandidate(planned.resource(), found, planned.declared()));
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private void deleteUnlessRetained(List<Delete> due, List<PruneCandidate> candidates) {
        if (candidates.isEmpty()) {
            return;
        }
        List<Retained> staying = Lists.concat(plan.retained(), retained);
        DeletionGuard.Review review = executor.guard().review(candidates, plan.objects(), staying, Cascade.BACKGROUND);
        review.retained().forEach(this::retain);
        Map<ObjectId, Cascade> cascades = due.stream()
                .collect(Collectors.toMap(Delete::id, delete -> delete.permit().cascade()));
        List<Permit> permits = new ArrayList<>(review.permits());
        permits.replaceAll(permit -> permit.with(cascades.getOrDefault(permit.id(), permit.cascade())));
        deletePermitted(permits, due.get(0).when());
    }

    private void deletePermitted(List<Permit> permits, When when) {
        deleteInOrder(permits);
        if (when == When.BEFORE_APPLY) {
            // A custom resource or a Service holds its Secret, target or port until its finalizer has run.
            Parallel.each(
                    Lists.filter(
                            permits,
                            permit -> permit.id().isCustom() || permit.id().is("Service")),
                    permit -> awaitFinalizers(permit, BRIEFLY));
        }
    }

    /** Webhooks go before the pods that answer for them, and custom resources while their operator still runs. */
    private void deleteInOrder(List<Permit> permits) {
        List<Permit> custom = Lists.filter(permits, permit -> permit.id().isCustom());
        List<Permit> rest = Lists.filter(
                permits, permit -> !permit.id().isCustom() && !permit.id().isAdmissionConfig());
        deleteByKind(Lists.filter(permits, permit -> permit.id().isAdmissionConfig()));
        deleteByKind(custom);
        if (rest.stream().anyMatch(permit -> hasReadyPods(permit.live()))) {
            Duration patience = plan.operations().contains(new Operation.Wait(Operation.Wait.Until.GONE))
                    ? context.timeout().dividedBy(2)
                    : BRIEFLY;
            Parallel.each(
                    custom,
                    permit -> awaitFinalizers(permit, bringsOperatorOf(permit.id()) ? context.timeout() : patience));
        }
        deleteByKind(rest);
    }

    private static boolean hasReadyPods(KubeObject live) {
        return live.number("/status/readyReplicas", 0) > 0
                || live.number("/status/numberReady", 0) > 0
                || (live.is("Pod") && live.text("/status/phase").equals("Running"));
    }

    /** Whether the plan also deletes the resource's CRD, or RBAC rules for its API group. */
    private boolean bringsOperatorOf(ObjectId resource) {
        return plan.all(Delete.class).stream()
                .map(Delete::live)
                .anyMatch(other -> other.defines(resource)
                        || other.items("/rules").stream()
                                .flatMap(rule -> Json.items(rule, "/apiGroups").stream())
                                .anyMatch(group -> Json.text(group, "").equals(resource.group())));
    }

    private void awaitFinalizers(Permit permit, Duration limit) {
        if (deleted.containsKey(permit.id())
                && (permit.cascade() == Cascade.ORPHAN
                        || !permit.live().items("/metadata/finalizers").isEmpty())) {
            Duration patience = Collections.min(List.of(limit, context.timeout()));
            deleter.stillThereAfter(patience, permit.object().resource(), permit.live())
                    .ifPresent(what -> context.events().warn("no longer waiting for " + what));
        }
    }

    private void deleteByKind(List<Permit> permits) {
        for (List<Permit> kind : KindOrder.UNINSTALL.groups(permits, Permit::id)) {
            context.events()
                    .step(kind.stream()
                            .map(permit -> permit.id().toString())
                            .collect(Collectors.joining(", ", "Deleting ", "")));
            Parallel.each(kind, this::tryDelete);
        }
    }

    private void tryDelete(Permit permit) {
        try {
            deleter.delete(permit);
            deleted.put(permit.id(), permit);
            pending.remove(permit.id());
            Parallel.each(servicesManagedBy(permit.id()), new RolloutWriter(context)::cleanUp);
        } catch (ApiException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            String refusal = permit.id() + ": "
                    + (e.isWebhookDown() ? executor.webhooks().explain(e) : e).getMessage();
            refused.put(permit.id(), refusal);
            if (plan.all(Operation.StopIfRefused.class).stream().noneMatch(Operation.StopIfRefused::deletionsToo)) {
                context.events().warn("could not delete " + refusal + "; the next run prunes what is left");
            }
        }
    }

    private List<KubeObject> servicesManagedBy(ObjectId rollout) {
        List<KubeObject> staying =
                Rollouts.is(rollout) ? Lists.mapPresent(plan.changes(), ObjectChange::live) : List.of();
        return Lists.filter(staying, each -> Rollouts.manages(rollout, each));
    }

    /** An object that earlier runs retained is named again only while it runs pods. */
    synchronized void retain(Retained decision) {
        retained.add(decision);
        pending.remove(decision.id());
        boolean known =
                plan.objects().purpose() != Purpose.UNINSTALL && plan.objects().wasRetained(decision.id());
        Event.Level level = switch (decision.reason()) {
            case RUNNING_DATA -> Event.Level.WARNING;
            case TAKEN_OVER, PREEXISTING, OLD_PODS -> known ? Event.Level.DEBUG : Event.Level.STEP;
            default -> known ? Event.Level.DEBUG : Event.Level.WARNING;
        };
        context.events().emit(new Event.Kept(decision.id(), decision.explanation(), level));
    }

    void awaitGone() {
        Parallel.each(
                deleted.values(), permit -> deleter.awaitGone(permit.object().resource(), permit.live()));
    }

    void throwIfRefused() {
        if (!refused.isEmpty()) {
            throw new DeployException("could not delete "
                    + Words.faults(refused.values().stream().sorted().toList()));
        }
    }

    boolean isPending(Delete delete) {
        return pending.containsKey(delete.id()) && !refused.containsKey(delete.id());
    }

    List<ObjectId> deleted() {
        return List.copyOf(deleted.keySet());
    }

    synchronized List<Retained> retained() {
        return List.copyOf(retained);
    }

    synchronized List<Delete> undeleted() {
        return List.copyOf(pending.values());
    }
}
