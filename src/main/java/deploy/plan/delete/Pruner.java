package deploy.plan.delete;

import deploy.kube.ApiException;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Kept;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.release.RetainedObjects;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out a {@link Removal}: it asks the gate about the objects as they are now, and deletes in reverse order. */
public final class Pruner {
    /**
     * @param refused why each of the permitted deletions that failed did so
     * @param remaining stubs of what is still the release's
     */
    public record Result(List<Kept> kept, List<String> refused, List<KubeObject> remaining) {
        public Result throwIfErrors() {
            if (!refused.isEmpty()) {
                throw new DeployException("could not delete " + Words.faults(refused));
            }
            return this;
        }
    }

    /** For a finalizer whose operator may not be this release's. Helm does not wait at all. */
    private static final Duration BRIEFLY = Duration.ofSeconds(30);

    private final RunContext context;
    private final Ownership ownership;
    private final DeletionGuard gate;
    private final Deleter deleter;
    private final Map<String, Permit> deleted = new ConcurrentHashMap<>();

    public Pruner(RunContext context, ReleaseId release, DeletionGuard gate, Deleter deleter) {
        this.context = context;
        this.ownership = new Ownership(release);
        this.gate = gate;
        this.deleter = deleter;
    }

    /** Deletes those that are due now, and returns the errors. */
    public List<String> pruneEarly(Removal removal, Predicate<KubeObject> due) {
        return pruneEarly(removal, due, Optional.empty());
    }

    /** Deletes those whose names an operator wants. The wait goes on whatever comes of that. */
    public void makeWay(Removal removal, NameDemand demand) {
        pruneEarly(removal, demand::mayWant, Optional.of(demand))
                .forEach(refusal -> context.events().warn("could not delete " + refusal));
    }

    private List<String> pruneEarly(Removal removal, Predicate<KubeObject> due, Optional<NameDemand> demand) {
        if (removal.candidates().stream()
                .map(PruneCandidate::live)
                .noneMatch(live -> due.test(live) && !deleted.containsKey(live.uid()))) {
            return List.of();
        }
        PruneSet answers = gate.review(refreshed(removal), Cascade.BACKGROUND, demand);
        demand.ifPresent(wish -> answers.kept().stream()
                .filter(kept -> wish.isFor(kept.live()))
                .forEach(kept -> context.events()
                        .warn(wish.resource().id() + " wants the name of " + kept.id() + ", which is kept: "
                                + kept.explanation())));
        return delete(
                answers.permitted().stream()
                        .filter(permit -> due.test(permit.live()))
                        .toList(),
                BRIEFLY);
    }

    /** Tries all that is left, and names what is kept. */
    public Result prune(Removal removal, Cascade cascade, boolean awaited) {
        PruneSet answers = gate.review(refreshed(removal), cascade);
        List<String> refused =
                delete(answers.permitted(), awaited ? context.timeout().dividedBy(2) : BRIEFLY);
        answers.kept().forEach(kept -> report(kept, removal));
        Stream<KubeObject> undeleted = answers.permitted().stream()
                .map(Permit::live)
                .filter(live -> !deleted.containsKey(live.uid()))
                .map(RetainedObjects::stub);
        return new Result(
                answers.kept(),
                refused,
                Stream.concat(answers.leftovers().stream(), undeleted).toList());
    }

    public List<ObjectId> deleted() {
        return deleted.values().stream().map(Permit::id).toList();
    }

    public void awaitGone() {
        Parallel.each(deleted.values(), permit -> deleter.awaitGone(permit.resource(), permit.live()));
    }

    public void report(Kept kept, Removal removal) {
        boolean known = removal.purpose() != Removal.Purpose.UNINSTALL
                && removal.earlier().objects().stream()
                        .anyMatch(stub -> stub.id().equals(kept.id()));
        Event.Level level = known
                ? Event.Level.DEBUG
                : kept.reason() == Kept.Reason.TAKEN_OVER ? Event.Level.STEP : Event.Level.WARNING;
        context.events().emit(new Event.Kept(kept.id(), kept.explanation(), level));
    }

    /** Minutes may have passed since the plan, in which another release took an object or someone marked it to be kept. */
    private Removal refreshed(Removal removal) {
        List<PruneCandidate> left = removal.candidates().stream()
                .filter(candidate -> !deleted.containsKey(candidate.live().uid()))
                .toList();
        return removal.of(Parallel.map(
                        left,
                        candidate -> context.cluster()
                                .get(
                                        candidate.resource(),
                                        candidate.id().namespace(),
                                        candidate.id().name())
                                .filter(live ->
                                        live.uid().equals(candidate.live().uid()) && ownership.owns(live))
                                .map(live -> new PruneCandidate(candidate.resource(), live, candidate.declared())))
                .stream()
                .flatMap(Optional::stream)
                .toList());
    }

    /** Custom resources go while their operator still runs, and webhooks before the pods that answer for them. */
    private List<String> delete(List<Permit> permits, Duration patience) {
        List<Permit> admission = permits.stream()
                .filter(permit -> permit.id().group().equals("admissionregistration.k8s.io"))
                .toList();
        List<Permit> custom =
                permits.stream().filter(permit -> permit.id().isCustom()).toList();
        List<Permit> rest = permits.stream()
                .filter(permit ->
                        !permit.id().isCustom() && !permit.id().group().equals("admissionregistration.k8s.io"))
                .toList();
        List<String> refused = new ArrayList<>(deleteByKind(admission));
        refused.addAll(deleteByKind(custom));
        if (rest.stream().anyMatch(permit -> hasReadyPods(permit.live()))) {
            Parallel.each(
                    custom,
                    permit -> awaitFinalizers(permit, servesItself(permit, rest) ? context.timeout() : patience));
        }
        refused.addAll(deleteByKind(rest));
        return refused;
    }

    private static boolean hasReadyPods(KubeObject live) {
        return live.number("/status/readyReplicas", 0) > 0
                || live.number("/status/numberReady", 0) > 0
                || (live.is("Pod") && live.text("/status/phase").equals("Running"));
    }

    /** Whether what goes next has the resource's CRD, or permissions on its group, and so is likely its operator. */
    private static boolean servesItself(Permit resource, List<Permit> rest) {
        return rest.stream()
                .map(Permit::live)
                .anyMatch(other -> other.defines(resource.id())
                        || other.items("/rules").stream()
                                .flatMap(rule -> Json.items(rule, "/apiGroups").stream())
                                .anyMatch(group -> Json.text(group, "")
                                        .equals(resource.id().group())));
    }

    private void awaitFinalizers(Permit permit, Duration limit) {
        if (deleted.containsKey(permit.live().uid())
                && !permit.live().items("/metadata/finalizers").isEmpty()) {
            deleter.stillThereAfter(
                            Collections.min(List.of(limit, context.timeout())), permit.resource(), permit.live())
                    .ifPresent(what -> context.events().warn("no longer waiting for " + what));
        }
    }

    private List<String> deleteByKind(List<Permit> permits) {
        return KindOrder.UNINSTALL.groups(permits, Permit::id).stream()
                .flatMap(kind -> {
                    context.events()
                            .step(kind.stream()
                                    .map(permit -> permit.id().toString())
                                    .collect(Collectors.joining(", ", "Deleting ", "")));
                    return Parallel.map(kind, this::tryDelete).stream();
                })
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<String> tryDelete(Permit permit) {
        try {
            deleter.delete(permit);
            deleted.put(permit.live().uid(), permit);
            return Optional.empty();
        } catch (ApiException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            return Optional.of(permit.id() + ": " + e.getMessage());
        }
    }
}
