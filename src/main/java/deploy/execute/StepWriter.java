package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.Normaliser;
import deploy.plan.Recreation;
import deploy.plan.RestMapper;
import deploy.plan.Step;
import deploy.plan.delete.Deleter;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.ObjectWriter;
import deploy.plan.fields.Overwrite;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Carries out one checked step. */
public final class StepWriter {
    /** How long the server's caches may take to see a new CRD, role or service account. */
    static final Duration SETTLING = Duration.ofSeconds(8);

    private final RunContext context;
    private final ObjectWriter writer;
    private final Recreation recreation;
    private final Deleter deleter;

    public StepWriter(RunContext context, ObjectWriter writer, Recreation recreation, Deleter deleter) {
        this.context = context;
        this.writer = writer;
        this.recreation = recreation;
        this.deleter = deleter;
    }

    TrackedResource write(KubeClient client, Step step) {
        ObjectChange change = step instanceof Step.Recreate recreate ? cleared(recreate) : resolved(step.change());
        writer.decide(change).notes().forEach(note -> context.events().warn(change.id() + ": " + note));
        if (step instanceof Step.Unchanged unchanged) {
            return new TrackedResource(change.resource(), unchanged.current(), Origin.UNCHANGED, change.policy());
        }
        if (step instanceof Step.Deferred deferred && deferred.cause() == Step.Deferred.Cause.CRD_IS_CHANGING) {
            awaitSchema(client, change);
        }
        KubeObject written = writer.write(client, change);
        if (written.is("CustomResourceDefinition")) {
            context.discovery().invalidate();
        }
        List<Overwrite> overwritten =
                change.live().map(live -> Overwrite.between(live, written)).orElse(List.of());
        if (!overwritten.isEmpty()) {
            context.events().warn(change.id() + ": the chart overwrites " + Words.some(overwritten));
        }
        Origin origin = change.live()
                .map(live -> live.generation() == written.generation() ? Origin.UNCHANGED : Origin.CHANGED)
                .orElse(Origin.CREATED);
        return new TrackedResource(change.resource(), written, origin, change.policy());
    }

    /** For a moment after a CRD has changed, the server silently drops the fields that the old schema lacks. */
    private void awaitSchema(KubeClient client, ObjectChange change) {
        Instant settled = context.now().plus(SETTLING);
        while (context.now().isBefore(settled)) {
            try {
                writer.dryRun(client.strict(), change, writer.decide(change));
                return;
            } catch (ApiException e) {
                if (!e.hasUnknownField()) {
                    return;
                }
                context.stop().sleep(Duration.ofMillis(250));
            }
        }
    }

    /** Waits for a CRD that an operator of the release creates. */
    private ObjectChange resolved(ObjectChange change) {
        if (RestMapper.isServed(change.resource())) {
            return change;
        }
        KubeObject object = change.desired();
        context.await("the kind of " + object.id() + " to be served (" + RestMapper.unknown(object) + ")", () -> {
            context.discovery().invalidate();
            return context.discovery().find(object.apiVersion(), object.kind()).isPresent();
        });
        ApiResource resource =
                context.discovery().find(object.apiVersion(), object.kind()).orElseThrow();
        return change.withDesired(resource, Normaliser.prepare(object, resource, object.namespace()));
    }

    /** The old object goes only if, with all that has been applied since the dry run, the new one is still sure to follow. */
    private ObjectChange cleared(Step.Recreate step) {
        ObjectChange change = step.change();
        Optional<KubeObject> found = context.cluster()
                .get(change.resource(), change.id().namespace(), change.id().name());
        if (found.isEmpty()
                || !found.get().uid().equals(change.live().orElseThrow().uid())) {
            return change.withLive(found);
        }
        KubeObject live = found.get();
        if (live.isTerminating()) {
            deleter.awaitGone(change.resource(), live);
            return change.withLive(Optional.empty());
        }
        Recreation.Outcome outcome = recreation.check(change.withLive(found));
        if (!(outcome instanceof Recreation.Possible possible)) {
            throw new ObjectWriter.Conflict("it is not recreated, since " + ((Recreation.Impossible) outcome).why());
        }
        context.events().step("Recreating " + change.id() + ": " + step.reason());
        for (ObjectChange claim : possible.grownClaims()) {
            context.events()
                    .step("Growing " + claim.id() + " to " + claim.desired().text("/spec/resources/requests/storage"));
            new ObjectWriter(ObjectWriter.Options.PLAIN).write(context.cluster(), claim);
        }
        deleter.delete(possible.permit());
        deleter.awaitGone(change.resource(), live);
        return possible.successor();
    }
}
