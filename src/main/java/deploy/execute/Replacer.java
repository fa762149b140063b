package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.DetachedReplicaSets;
import deploy.plan.Normaliser;
import deploy.plan.Operation;
import deploy.plan.PodHandover;
import deploy.plan.Recreation;
import deploy.plan.fields.GrowOnlyFields;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteConflict;
import deploy.readiness.TrackedResource;
import deploy.release.Replacement;
import deploy.release.RunRecord;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Deletes an object and creates its successor. A signal waits for that to end, and after a kill the next command ends it. */
record Replacer(Executor executor, RunContext uninterrupted) {

    /** The old object goes only if, with all that has been applied since the dry run, the new one is still sure to follow. */
    TrackedResource replace(Operation.Replace operation, RunRecord record) {
        RunContext context = executor.context();
        ObjectChange change = operation.change();
        Optional<KubeObject> found = context.cluster().get(change.resource(), change.id());
        if (found.filter(KubeObject::isTerminating).isPresent()) {
            new Deleter(context).awaitGone(change.resource(), found.get());
            found = Optional.empty();
        }
        if (!found.map(KubeObject::uid).equals(change.live().map(KubeObject::uid))) {
            return new ObjectWriter(context).perform(Operation.Write.of(change.withLive(found)));
        }
        Recreation.Outcome outcome = new Recreation(context, executor.guard()).check(change.withLive(found));
        if (!(outcome instanceof Recreation.Possible possible)) {
            throw new WriteConflict("it is not recreated, since " + ((Recreation.Impossible) outcome).why());
        }
        context.stop().check();
        possible.warning().ifPresent(context.events()::warn);
        context.events().step("Recreating " + change.id() + ": " + operation.reason());
        try {
            return new TrackedResource(
                    change.resource(), replace(possible, record), TrackedResource.Origin.CREATED, change.policy());
        } catch (ApiException e) {
            // Another try of this write would find the old object gone, and lose what others had set in it.
            throw e.isUnanswered() ? e : new WriteConflict(new ApplyError(possible.successor(), e).describe());
        }
    }

    private KubeObject replace(Recreation.Possible possible, RunRecord record) {
        KubeObject old = possible.permit().live();
        ApiResource resource = possible.successor().resource();
        Optional<KubeObject> fallback = possible.keepsPods()
                ? Optional.of(Normaliser.prepare(old, resource, old.namespace()))
                : Optional.empty();
        Replacement replacement =
                new Replacement(resource, old.uid(), possible.successor().desired(), fallback);
        record.begin(replacement);
        for (ObjectChange pvc : possible.grownPvcs()) {
            uninterrupted
                    .events()
                    .step("Growing " + pvc.id() + " to " + pvc.desired().text(GrowOnlyFields.SIZE));
            new ObjectWriter(uninterrupted).write(pvc);
        }
        Deleter deleter = new Deleter(uninterrupted);
        try {
            if (possible.detaches()) {
                send(new DetachedReplicaSets(uninterrupted.cluster(), old.uid()).detach(old, replacement.successor()));
            }
            deleter.delete(possible.permit());
        } catch (ApiException e) {
            if (possible.detaches() && !e.isTransient()) {
                attach(replacement, old);
            }
            throw e;
        }
        deleter.awaitGone(resource, old);
        return createSuccessor(replacement, record);
    }

    /**
     * Finishes a stored replacement. One whose old object was never deleted is taken back. A lasting
     * refusal only warns, since the command that follows may be the cure.
     */
    void resume(Replacement replacement, RunRecord record) {
        ObjectId id = replacement.successor().id();
        Optional<KubeObject> old = uninterrupted
                .cluster()
                .get(replacement.resource(), id)
                .filter(live -> live.uid().equals(replacement.uid()));
        if (old.filter(live -> !live.isTerminating()).isPresent()) {
            attach(replacement, old.get());
            record.end(replacement);
            return;
        }
        uninterrupted
                .events()
                .step("Finishing the replacement of " + id + ", which revision "
                        + record.revision().number() + " began");
        old.ifPresent(live -> new Deleter(executor.context()).awaitGone(replacement.resource(), live));
        try {
            createSuccessor(replacement, record);
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            uninterrupted.events().warn("could not create " + id + " again: " + e.getMessage());
        }
    }

    /** If the successor is refused after all, an orphaning workload comes back, so that its pods are not left without an owner. */
    private KubeObject createSuccessor(Replacement replacement, RunRecord record) {
        KubeObject created;
        try {
            replacement
                    .fallback()
                    .filter(old -> isMissing(replacement))
                    .ifPresent(old -> label(old, replacement.successor()));
            created = create(replacement.resource(), replacement.successor());
        } catch (ApiException e) {
            if (!e.isTransient()) {
                replacement.fallback().ifPresent(old -> putBack(replacement, old));
                record.end(replacement);
            }
            throw e;
        }
        attach(replacement, created);
        record.end(replacement);
        return created;
    }

    /** After a kill, someone may have created the workload again with its old selector. Other labels would take its pods. */
    private boolean isMissing(Replacement replacement) {
        return uninterrupted
                .cluster()
                .get(replacement.resource(), replacement.successor().id())
                .isEmpty();
    }

    private void putBack(Replacement replacement, KubeObject old) {
        try {
            label(replacement.successor(), old);
        } finally {
            attach(replacement, create(replacement.resource(), old));
        }
    }

    private void attach(Replacement replacement, KubeObject live) {
        if (live.is("Deployment")) {
            send(new DetachedReplicaSets(uninterrupted.cluster(), replacement.uid()).attachTo(live));
        }
    }

    private void label(KubeObject from, KubeObject to) {
        send(new PodHandover(uninterrupted.cluster(), from, to).pending());
    }

    private void send(List<PodHandover.Relabel> pending) {
        for (List<PodHandover.Relabel> ofKind : Lists.groups(pending, PodHandover.Relabel::resource)) {
            Parallel.each(ofKind, this::send);
        }
    }

    private void send(PodHandover.Relabel relabel) {
        try {
            relabel.send(uninterrupted.cluster().writer());
        } catch (ApiException e) {
            // A pod that has gone, or has been replaced under its name, needs no label.
            if (!e.isNotFound() && !e.isConflict()) {
                throw e;
            }
        }
    }

    /** The server may take a moment to free the old object's port or its share of a quota. */
    private KubeObject create(ApiResource resource, KubeObject object) {
        Instant settled = uninterrupted.now().plus(ObjectWriter.SETTLING);
        Optional<KubeObject> created = Optional.empty();
        while (created.isEmpty()) {
            try {
                created = Optional.of(uninterrupted.cluster().writer().create(resource, object));
            } catch (ApiException e) {
                created = uninterrupted.cluster().get(resource, object.id());
                boolean mayPass =
                        e.isOverQuota() || e.isConflict() || e.reason() == ApiException.Reason.ALREADY_ALLOCATED;
                if (created.isEmpty() && (!mayPass || uninterrupted.now().isAfter(settled))) {
                    throw e;
                }
                uninterrupted.stop().sleep(Duration.ofMillis(created.isEmpty() ? 250 : 0));
            }
        }
        if (object.isAny("StatefulSet", "Deployment", "DaemonSet")) {
            // An uninstall that followed at once would leave the pods that are not adopted yet.
            new Deleter(uninterrupted).awaitObserved(resource, created.get());
        }
        return created.get();
    }
}
