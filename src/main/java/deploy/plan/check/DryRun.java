package deploy.plan.check;

import deploy.graph.Services;
import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.Operation;
import deploy.plan.Operation.Deferred;
import deploy.plan.Operation.Deferred.Cause;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Patch;
import deploy.plan.Operation.Refused;
import deploy.plan.Operation.Replace;
import deploy.plan.Operation.Unchanged;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.Recreation;
import deploy.plan.RestMapper;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.When;
import deploy.plan.fields.GrowOnlyFields;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteConflict;
import deploy.plan.fields.WriteRequest;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Tries every write and deletion as a server dry run, so that a bad object stops the release before any of it is applied. */
final class DryRun {
    private final KubeClient client;
    private final Recreation recreation;
    private final Plan plan;
    private final List<Delete> deletes;
    private final CurableRefusals curable;
    private final HookAccess preHooks;
    private final Set<ObjectId> inTheWay = ConcurrentHashMap.newKeySet();
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();
    private final Map<ObjectId, KubeObject> admitted = new ConcurrentHashMap<>();

    DryRun(KubeClient client, Recreation recreation, Plan plan, PlannedState state) {
        this.client = client;
        this.recreation = recreation;
        this.plan = plan;
        this.deletes = plan.all(Delete.class);
        this.preHooks = state.preHooks();
        List<KubeObject> first = Lists.map(Lists.filter(deletes, DryRun::isFirst), Delete::live);
        this.curable = state.curable(first, client);
    }

    private static boolean isFirst(Delete delete) {
        return delete.when() == When.BEFORE_APPLY;
    }

    /** Returns the plan with the server's answer in each write. What a refusal shows to be in the way is deleted first. */
    Plan check() {
        Supplier<List<Optional<String>>> undeletable =
                Parallel.start(() -> Parallel.map(deletes, delete -> recreation.missingPermission(delete.permit())));
        List<Write> writes = Parallel.map(plan.all(Write.class), this::check);

        Map<ObjectId, String> faults = new LinkedHashMap<>();
        plan.with(writes)
                .all(Refused.class)
                .forEach(refused -> faults.put(refused.change().id(), refused.reason()));
        Iterator<Optional<String>> refusals = undeletable.get().iterator();
        // Helm 3 goes on when it may not prune an object.
        deletes.forEach(delete -> refusals.next().ifPresent(why -> warnings.add(delete.id() + " will stay: " + why)));

        List<Operation> operations = new ArrayList<>(plan.operations());
        if (!writes.isEmpty()) {
            List<Delete> first = Lists.filter(deletes, delete -> !isFirst(delete) && inTheWay.contains(delete.id()));
            int start = operations.indexOf(plan.all(Write.class).get(0));
            operations.removeIf(operation -> operation instanceof Write || first.contains(operation));
            operations.addAll(start, Lists.concat(Lists.map(first, delete -> delete.at(When.BEFORE_APPLY)), writes));
        }
        return plan.with(operations).withFaults(faults).withWarnings(List.copyOf(warnings));
    }

    /** Each object whose write {@link #check()} found possible, with what admission has written into it. */
    Map<ObjectId, KubeObject> admitted() {
        return admitted;
    }

    private Write check(Write write) {
        ObjectChange change = write.change();
        if (write instanceof Unchanged || write instanceof Replace) {
            return write;
        }
        if (!RestMapper.isServed(change.resource())) {
            return new Deferred(change, "its kind is not served yet", Cause.OTHER);
        }
        // The present CRD would drop a field that only the new one knows.
        boolean crdChanges = curable.redefines(change.id());
        Write afterCrd = new Deferred(change, "its CRD changes first", Cause.CRD_IS_CHANGING);
        if (crdChanges
                && !(change.policy().recreateOnImmutable() && change.live().isPresent())) {
            return afterCrd;
        }
        try {
            KubeObject result = new WriteRequest(client, change).dryRun();
            if (!crdChanges) {
                admitted.put(change.id(), result);
            }
            if (crdChanges || change.live().isEmpty()) {
                return crdChanges ? afterCrd : write;
            }
            boolean same = change.live().get().content().equals(result.content());
            return same ? new Unchanged(change) : new Patch(change, Optional.of(result));
        } catch (WriteConflict e) {
            return new Refused(change, e.getMessage());
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
            if (e.reason() == Reason.ALREADY_ALLOCATED && change.live().isEmpty()) {
                // The old Service must not give up its port for a new one that is refused over another.
                KubeObject trial = Services.without(curable.addressesOfOthers(change.id()), change.desired());
                Write again = Write.of(new ObjectChange(change.resource(), trial, change.policy()));
                if (!trial.equals(change.desired()) && check(again) instanceof Refused refused) {
                    return new Refused(change, refused.reason());
                }
            }
            return shrinksBoundPvc(change) ? check(Write.of(atLiveSize(change))) : judge(new ApplyError(change, e));
        }
    }

    /** Before Kubernetes 1.32, a PVC's request cannot shrink even while it stays above the volume's capacity. */
    private static boolean shrinksBoundPvc(ObjectChange change) {
        Optional<KubeObject> bound =
                change.live().filter(live -> live.is("PersistentVolumeClaim") && BoundPvcs.isBound(live));
        return bound.isPresent()
                && GrowOnlyFields.isSmaller(change.after().json(), bound.get().json());
    }

    private ObjectChange atLiveSize(ObjectChange change) {
        KubeObject live = change.live().orElseThrow();
        warnings.add(change.id() + ": its size stays " + live.text(GrowOnlyFields.SIZE)
                + ", since it cannot shrink to the chart's "
                + change.desired().text(GrowOnlyFields.SIZE));
        return change.editing(json -> GrowOnlyFields.copySize(live.json(), json));
    }

    private Write judge(ApplyError refusal) {
        ObjectChange change = refusal.change();
        ApiException error = refusal.error();
        List<KubeObject> blockers = curable.inTheWay(Lists.map(deletes, Delete::live), change, error);
        blockers.forEach(blocker -> inTheWay.add(blocker.id()));
        // The object has come or gone since it was read, so the write decides anew.
        boolean moved = error.isConflict()
                || (error.reason() == Reason.NOT_FOUND
                        && error.details().name().equals(change.id().name())
                        && error.details().kind().equals(change.resource().plural()));
        boolean newSchema = !refusal.isImmutable() && curable.redefines(change.id());
        if (moved || !blockers.isEmpty() || newSchema || curable.mayCure(change, error)) {
            Cause cause = error.reason() == Reason.NAMESPACE_NOT_FOUND ? Cause.NAMESPACE_IS_COMING : Cause.OTHER;
            return new Deferred(change, refusal.describe(), cause);
        }
        Write write = refusal.needsNewPvc() && plan.objects().past().onlyFailedWith(change.id())
                ? replaceFailedPvc(refusal)
                : refusal.isImmutable()
                        ? replaceOrRefuse(refusal)
                        : new Refused(change, refusal.describe() + retainedInQuota(refusal));
        return write instanceof Refused && preHooks.mayCure(refusal)
                ? new Deferred(change, refusal.describe(), Cause.OTHER)
                : write;
    }

    private String retainedInQuota(ApplyError refusal) {
        List<Retained> data = Lists.filter(plan.retained(), each -> each.reason() == Retained.Reason.DATA);
        String kind = refusal.change().id().kind();
        return Lists.first(
                        data, each -> refusal.error().isOverQuota() && each.id().is(kind))
                .map(each -> "; the retained " + each.id() + " counts too, and --delete-data deletes it")
                .orElse("");
    }

    /** Helm's --atomic would have deleted the PVC, and so made room for the corrected one. */
    private Write replaceFailedPvc(ApplyError refusal) {
        ObjectChange change = refusal.change();
        String why = refusal.describe() + "; only a failed revision had this PVC";
        if (recreation.check(change, true) instanceof Recreation.Impossible impossible) {
            return new Refused(change, why + ", but it cannot be replaced, since " + impossible.why());
        }
        return change.policy().deleteData() || !BoundPvcs.isBound(change.live().orElseThrow())
                ? new Replace(change, why)
                : new Refused(change, why + ": --delete-data replaces it, and loses what it holds");
    }

    /** The error advises --recreate-on-immutable only where that flag would work. */
    private Write replaceOrRefuse(ApplyError refusal) {
        ObjectChange change = refusal.change();
        boolean keepsPvcs = recreation.keepsItsPvcs(change);
        boolean unbound = !BoundPvcs.isBound(change.live().orElseThrow());
        Recreation.Outcome outcome = recreation.check(change, unbound);
        if (outcome instanceof Recreation.Impossible impossible) {
            String wayOut = refusal.needsNewPvc() ? ". Give the new PVC another name, or delete this one first" : "";
            String joint = keepsPvcs ? "; " : "; it is never recreated, since ";
            return new Refused(change, refusal.describe() + joint + impossible.why() + wayOut);
        }
        if (!keepsPvcs && !change.policy().recreateOnImmutable()) {
            return new Refused(change, refusal.describe() + "; --recreate-on-immutable deletes and creates it");
        }
        Recreation.Possible possible = (Recreation.Possible) outcome;
        possible.warning().ifPresent(warnings::add);
        KubeObject successor = possible.successor().desired();
        Optional<String> conflict = change.othersFields(successor).conflict(change.mode());
        if (conflict.isPresent()) {
            return new Refused(change, conflict.get());
        }
        // The dry run of a create returns no object for a name that is taken. The merged object has what admission
        // wrote last time.
        admitted.put(change.id(), change.after());
        String what = possible.grownPvcs().isEmpty() ? "its volumeClaimTemplates change" : "its PVCs grow";
        return new Replace(
                change,
                keepsPvcs
                        ? what + ", and its pods keep running"
                        : refusal.describe()
                                + (possible.keepsPods() ? "; its pods are replaced as in any update" : ""));
    }
}
