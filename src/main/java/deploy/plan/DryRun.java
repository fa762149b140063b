package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Step.Deferred.Cause;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.Deleter;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PruneSet;
import deploy.plan.delete.Removal;
import deploy.plan.fields.Decision;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.ObjectWriter;
import deploy.report.Events;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Tries every change as a server dry run, so that a bad object stops the release before any of it is applied. */
public final class DryRun {
    /**
     * @param deletions the gate's answers, as things stand
     * @param faults every reason why it cannot go ahead
     */
    public record Checked(List<Step> steps, PruneSet deletions, Map<ObjectId, String> faults) {
        public void throwIfErrors(Events events) {
            Plan.refuse("", faults, events);
        }
    }

    private final KubeClient client;
    private final ObjectWriter writer;
    private final DeletionGuard gate;
    private final Deleter deleter;
    private final Recreation recreation;

    public DryRun(KubeClient client, ObjectWriter writer, DeletionGuard gate, Deleter deleter, Recreation recreation) {
        this.client = client.withoutRetryOn(ApiException::isWebhookDown);
        this.writer = writer;
        this.gate = gate;
        this.deleter = deleter;
        this.recreation = recreation;
    }

    /**
     * @param prerequisites what will go in first, outside the plan: a namespace, crds/
     * @param preHooks the objects of the hooks that are still to run before the apply
     */
    public Checked check(Plan plan, List<ObjectChange> prerequisites, List<KubeObject> preHooks) {
        PruneSet deletions = gate.review(plan.removal(), KubeClient.Cascade.BACKGROUND);
        Supplier<List<Optional<String>>> undeletable =
                Parallel.start(() -> Parallel.map(deletions.permitted(), deleter::missingPermission));
        Map<ObjectId, Decision> decisions =
                plan.changes().stream().collect(Collectors.toMap(ObjectChange::id, writer::decide));
        List<ObjectChange> coming = new ArrayList<>(prerequisites);
        preHooks.forEach(hook -> coming.add(new ObjectChange(
                RestMapper.notServedYet(hook),
                hook,
                Optional.empty(),
                plan.removal().policy().of(hook))));
        plan.changes().stream().filter(change -> writes(change, decisions)).forEach(coming::add);
        PendingChanges pending = new PendingChanges(
                coming,
                deletions.permitted().stream()
                        .map(DeletionDecision.Permit::live)
                        .toList());
        HookAccess hooks = new HookAccess(client, preHooks);

        List<Step> steps = Parallel.map(
                plan.changes(),
                change -> check(
                        change,
                        Objects.requireNonNull(decisions.get(change.id())),
                        pending,
                        hooks,
                        plan.removal().past()));
        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        for (Step step : steps) {
            if (step instanceof Step.Refused refused) {
                faults.put(step.change().id(), refused.reason());
            }
        }
        List<Optional<String>> refusals = undeletable.get();
        for (int i = 0; i < refusals.size(); i++) {
            ObjectId id = deletions.permitted().get(i).id();
            refusals.get(i).ifPresent(why -> faults.put(id, why));
        }
        return new Checked(steps, deletions, faults);
    }

    private static boolean writes(ObjectChange change, Map<ObjectId, Decision> decisions) {
        return Objects.requireNonNull(decisions.get(change.id())).verb() != Decision.Verb.NONE
                || change.live().orElseThrow().isTerminating();
    }

    private Step check(
            ObjectChange change, Decision decision, PendingChanges pending, HookAccess hooks, Removal.Past past) {
        if (change.live().filter(KubeObject::isTerminating).isPresent()) {
            return new Step.Recreate(change, "the old one is still being deleted");
        }
        if (decision.verb() == Decision.Verb.NONE) {
            return new Step.Unchanged(change, decision.target());
        }
        if (!RestMapper.isServed(change.resource())) {
            return new Step.Deferred(change, "its kind is not served yet", Cause.OTHER);
        }
        // The CRD in force would drop a field that only the new one knows.
        if (pending.redefines(change.id())
                && !(change.policy().recreateOnImmutable() && change.live().isPresent())) {
            return new Step.Deferred(change, "its CRD changes first", Cause.CRD_IS_CHANGING);
        }
        try {
            KubeObject result = writer.dryRun(client, change, decision);
            if (pending.redefines(change.id())) {
                return new Step.Deferred(change, "its CRD changes first", Cause.CRD_IS_CHANGING);
            }
            boolean same = change.live().map(Diff::content).equals(Optional.of(Diff.content(result)));
            return same ? new Step.Unchanged(change, result) : new Step.Write(change, result);
        } catch (ObjectWriter.Conflict e) {
            return new Step.Refused(change, e.getMessage());
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return judge(new ApplyError(change, e), pending, hooks, past);
        }
    }

    private Step judge(ApplyError refusal, PendingChanges pending, HookAccess hooks, Removal.Past past) {
        ObjectChange change = refusal.change();
        Reason reason = refusal.error().reason();
        // The object has come or gone since it was read, or could not be read. The write decides anew.
        boolean moved = refusal.error().isConflict()
                || (reason == Reason.NOT_FOUND
                        && refusal.error().details().name().equals(change.id().name())
                        && refusal.error()
                                .details()
                                .kind()
                                .equals(change.resource().plural()));
        if (moved
                || pending.mayCure(refusal, () -> AdmissionPolicies.paramKind(client, refusal.error()))
                || (!refusal.isImmutable() && pending.redefines(change.id()))) {
            return new Step.Deferred(
                    change,
                    refusal.describe(),
                    reason == Reason.NAMESPACE_NOT_FOUND ? Cause.NAMESPACE_IS_COMING : Cause.OTHER);
        }
        Step step = refusal.needsNewClaim() && past.onlyFailedWith(change.id())
                ? replaceFailedClaim(refusal)
                : refusal.isImmutable() ? recreateOrRefuse(refusal) : new Step.Refused(change, refusal.describe());
        return step instanceof Step.Refused && hooks.mayCure(refusal)
                ? new Step.Deferred(change, refusal.describe(), Cause.OTHER)
                : step;
    }

    /** Helm's --atomic would have deleted the claim, and so made room for the corrected one. */
    private Step replaceFailedClaim(ApplyError refusal) {
        ObjectChange change = refusal.change();
        String why = refusal.describe() + "; only a failed revision had this claim";
        if (recreation.check(change, true) instanceof Recreation.Impossible impossible) {
            return new Step.Refused(change, why + ", but it cannot be replaced, since " + impossible.why());
        }
        return change.policy().deleteData() || !BoundPvcs.isBound(change.live().orElseThrow())
                ? new Step.Recreate(change, why)
                : new Step.Refused(change, why + ": --delete-data replaces it, and loses what it holds");
    }

    /** Recreating is advised only where it would be done. */
    private Step recreateOrRefuse(ApplyError refusal) {
        ObjectChange change = refusal.change();
        boolean grows = Recreation.onlyGrowsClaims(change);
        if (recreation.check(change, false) instanceof Recreation.Impossible impossible) {
            String wayOut =
                    refusal.needsNewClaim() ? ". Give the new claim another name, or delete this one first" : "";
            return new Step.Refused(
                    change,
                    refusal.describe()
                            + (grows ? "; " : "; it is never recreated, since ")
                            + impossible.why()
                            + wayOut);
        }
        if (grows) {
            return new Step.Recreate(change, "its claims grow, and its pods keep running");
        }
        return change.policy().recreateOnImmutable()
                ? new Step.Recreate(change, refusal.describe())
                : new Step.Refused(change, refusal.describe() + "; --recreate-on-immutable deletes and creates it");
    }
}
