package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DueHook;
import deploy.plan.DueHook.Mode;
import deploy.plan.Normaliser;
import deploy.plan.RestMapper;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.DeletionDecision.NotYet;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.LastApplied;
import deploy.plan.fields.ObjectChange;
import deploy.report.Event;
import deploy.util.DeployException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Reads, replaces and cleans up the objects of hooks, asking the guard before each deletion. */
record HookObjects(Executor executor, RunContext context, ReleaseObjects release) {

    ObjectChange read(KubeObject declared, String namespace) {
        ApiResource resource = resolve(declared);
        KubeObject desired = named(Normaliser.prepare(declared, resource, namespace));
        return reread(new ObjectChange(resource, desired, release.policy().of(desired)));
    }

    /** Clears away the hook's object from an earlier run, and returns the change to make. Empty if the earlier object is kept as this run's. */
    Optional<ObjectChange> makeWay(DueHook due, ObjectChange change) {
        if (change.live().isEmpty()) {
            return Optional.of(change);
        }
        KubeObject old = change.live().get();
        if (old.isTerminating()) {
            new Deleter(context).awaitGone(change.resource(), old);
            return Optional.of(change.withLive(Optional.empty()));
        }
        if (due.mode() == Mode.ENSURE) {
            context.events().step(DueHook.skipping(due.hook()));

            return Optional.empty();
        }
        boolean replaces = due.hook().isDeleted("before-hook-creation");
        boolean leavesTheManifest =
                executor.ownership().owns(old) && !release.after().has(old.id());
        if (!replaces
                && !leavesTheManifest
                && old.annotation("helm.sh/hook").isEmpty()
                && !old.is("CustomResourceDefinition")) {
            throw new DeployException(change.id() + " already exists, and is not a hook");
        }
        if (old.is("Job") || old.is("Pod")) {
            return afterEarlierRun(due, change);
        }
        if (replaces && due.mode() != Mode.RESTORE && !old.is("CustomResourceDefinition")) {

            DeletionDecision answer = executor.guard().replaceHook(candidate(change), release);
            if (answer instanceof Permit permit) {
                return Optional.of(delete(permit, change));
            }
            String why = ((Retained) answer).explanation() + ". The hook is updated in place";
            context.events().emit(new Event.Kept(old.id(), why, Event.Level.STEP));
        }
        return Optional.of(change.withLastApplied(release.past().asHook(old).orElse(LastApplied.NOTHING)));
    }

    /** A Job or Pod that has ended goes whatever its policy says, or the hook could never run again. */
    private Optional<ObjectChange> afterEarlierRun(DueHook due, ObjectChange first) {
        Instant deadline = context.now().plus(first.policy().tolerance().timeout());
        boolean announced = false;
        for (ObjectChange change = first; change.live().isPresent(); change = reread(change)) {
            KubeObject old = change.live().get();
            if (due.mode() == Mode.RESUME && hasSucceeded(old)) {
                context.events().step("The " + due.event() + " hook " + old.id() + " of the earlier try has succeeded");
                return Optional.empty();
            }
            DeletionDecision answer = executor.guard().replaceHook(candidate(change), release);
            if (answer instanceof Permit permit) {
                return Optional.of(delete(permit, change));
            }
            if (context.now().isAfter(deadline)) {
                return Optional.of(replaceHung(due, change));
            }
            if (!announced) {
                announced = true;
                context.events().step("Waiting for the hook " + old.id() + ", which an earlier run left running");
            }
            context.stop().sleep(Duration.ofMillis(500));
        }
        return Optional.of(first.withLive(Optional.empty()));
    }

    /** Helm would have replaced the hook at once, where its delete policy allows that. */
    private ObjectChange replaceHung(DueHook due, ObjectChange change) {
        if (!(due.hook().isDeleted("before-hook-creation") || due.hook().isDeleted("hook-failed"))) {
            ObjectId id = change.id();
            String delete = "delete " + id.kind().toLowerCase(Locale.ROOT) + " " + id.name() + " -n " + id.namespace();
            throw new DeployException("context deadline exceeded: " + id
                    + " of an earlier run is still running. Run again when it has ended, or stop it: "
                    + executor.webhooks().commands().kubectl(delete));
        }
        context.events()
                .warn("the hook " + change.id()
                        + " of an earlier run has outlasted this run's timeout too, and is replaced");
        return delete(executor.guard().stopHook(candidate(change)), change);
    }

    private static boolean hasSucceeded(KubeObject hook) {
        return hook.text("/status/phase").equals("Succeeded")
                || hook.condition("Complete").isTrue()
                || hook.condition("SuccessCriteriaMet").isTrue();
    }

    /** Where an update in place is refused, Helm would have replaced the hook, and a rollback must go on. */
    KubeObject write(DueHook due, ObjectChange change) {
        try {
            return new ObjectWriter(context).write(change);
        } catch (ApiException e) {
            String refusal = change.id() + ": " + executor.describe(change, e);
            Optional<DeletionDecision> answer = change.live()
                    .filter(live -> !e.isTransient() && due.hook().isDeleted("before-hook-creation"))
                    .map(live -> executor.guard().recreateHook(candidate(change)));
            if (answer.orElse(null) instanceof Permit permit && e.reason() == ApiException.Reason.IMMUTABLE_FIELD) {
                return write(due, delete(permit, change));
            }
            if (answer.orElse(null) instanceof Retained || (due.mode() == Mode.RESTORE && !e.isUnanswered())) {
                context.events().warn("the hook stays as it is: " + refusal);
                return change.live().orElse(change.desired());
            }
            throw new DeployException(refusal, e);
        }
    }

    /** @param ended whether it has a verdict, as opposed to having run out of time */
    void afterFailure(PruneCandidate hook, boolean deletes, boolean ended) {
        if (deletes) {
            cleanUp(hook, ended);
        } else if (!ended && hook.live().podSpec().isObject()) {
            leftRunning(hook.id());
        }
    }

    /** As in Helm, a CRD is never deleted, and a failure to clean up does not fail the release. */
    void cleanUp(PruneCandidate hook, boolean ended) {
        try {
            Optional<KubeObject> live = context.cluster().reread(hook.resource(), hook.live());
            if (live.isEmpty() || hook.id().is("CustomResourceDefinition")) {
                return;
            }
            DeletionDecision answer = executor.guard()
                    .cleanUpHook(new PruneCandidate(hook.resource(), live.get(), hook.declared()), release, ended);
            if (answer instanceof Permit permit) {
                new Deleter(context).delete(permit);
            } else if (answer instanceof Retained kept) {
                context.events().emit(new Event.Kept(kept.id(), kept.explanation(), Event.Level.STEP));
            } else if (answer instanceof NotYet) {
                leftRunning(hook.id());
            }
        } catch (ApiException e) {
            context.events().warn("could not delete the hook " + hook.id() + ": " + e.getMessage());
        }
    }

    void leftRunning(ObjectId hook) {
        context.events().warn("the hook " + hook + " is left running; the next run waits for it");
    }

    private ObjectChange delete(Permit permit, ObjectChange change) {
        new Deleter(context).delete(permit);
        new Deleter(context).awaitGone(permit.object().resource(), permit.live());
        return change.withLive(Optional.empty());
    }

    private ObjectChange reread(ObjectChange change) {
        return change.withLive(context.cluster()
                .get(change.resource(), change.id().namespace(), change.id().name()));
    }

    private static PruneCandidate candidate(ObjectChange change) {
        return new PruneCandidate(change.resource(), change.live().orElseThrow(), change.desired());
    }

    /** The hook's CRD may have come with this release, after the kind was first asked for. */
    private ApiResource resolve(KubeObject object) {
        for (int attempt = 0; attempt < 10; attempt++) {
            Optional<ApiResource> found = context.discovery().findAnyVersion(object.apiVersion(), object.kind());
            if (found.isPresent()) {
                return found.get();
            }
            context.stop().sleep(Duration.ofMillis(100L * attempt));
            context.discovery().invalidate();
        }
        throw new DeployException(object.id() + ": " + RestMapper.unknown(object));
    }

    /** The name is generated here, so that a request whose answer is lost can be repeated without making a second object. */
    private static KubeObject named(KubeObject object) {
        String prefix = object.text("/metadata/generateName");
        if (!object.name().isEmpty()) {
            return object;
        }
        if (prefix.isEmpty()) {
            throw new DeployException(object.source() + ": a " + object.kind() + " has no name");
        }
        String suffix =
                Integer.toString(ThreadLocalRandom.current().nextInt(36 * 36 * 36 * 36, 36 * 36 * 36 * 36 * 36), 36);
        return object.edit(json -> json.withObjectProperty("metadata")
                .put("name", prefix.substring(0, Math.min(58, prefix.length())) + suffix));
    }
}
