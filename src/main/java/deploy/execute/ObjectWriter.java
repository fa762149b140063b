package deploy.execute;

import deploy.graph.CustomKinds;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.Normaliser;
import deploy.plan.Operation;
import deploy.plan.RestMapper;
import deploy.plan.fields.HandEdits;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.Overwrite;
import deploy.plan.fields.WriteRequest;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;

/** Creates or patches one object, and says what that did to the fields of others. */
record ObjectWriter(RunContext context, KubeClient client) {
    /** How long the server's caches may take to see a new CRD, role, service account or free share of a quota. */
    static final Duration SETTLING = Duration.ofSeconds(8);

    /** After this many conflicts the object is patched without a precondition, as Helm always does. */
    private static final int MOST_CONDITIONAL_TRIES = 5;

    private static final int MOST_TRIES = 20;

    ObjectWriter(RunContext context) {
        this(context, context.cluster());
    }

    TrackedResource perform(Operation.Write write) {
        ObjectChange change = resolved(write.change());
        change.decision().notes().forEach(note -> context.events().warn(change.id() + ": " + note));
        HandEdits planned = change.othersFields(change.decision().target());
        List<String> added = Lists.map(
                planned.staying(),
                each -> each.path() + " (set by " + each.manager().name() + ")");
        if (!added.isEmpty()) {
            context.events().step(change.id() + " keeps what the chart does not declare: " + Words.some(added));
        }
        if (write instanceof Operation.Unchanged) {
            return new TrackedResource(
                    change.resource(), change.live().orElseThrow(), Origin.UNCHANGED, change.policy());
        }
        if (write instanceof Operation.Deferred deferred
                && deferred.cause() == Operation.Deferred.Cause.CRD_IS_CHANGING) {
            awaitSchema(change);
        }
        KubeObject written = write(change);
        if (written.is("CustomResourceDefinition")) {
            context.discovery().invalidate();
        }
        // The server's answer alone would also show what others have changed since the object was read.
        List<Overwrite> overwritten =
                Lists.filter(planned.lost(), change.othersFields(written).lost()::contains);
        if (!overwritten.isEmpty()) {
            context.events().warn(change.id() + ": the chart overwrites " + Words.some(overwritten));
        }
        Origin origin = change.live()
                .map(live -> hasChanged(live, written) ? Origin.CHANGED : Origin.UNCHANGED)
                .orElse(Origin.CREATED);
        return new TrackedResource(change.resource(), written, origin, change.policy());
    }

    /** Roles, Services and ConfigMaps have no generation, so their content tells. Labels change with every chart version. */
    static boolean hasChanged(KubeObject live, KubeObject written) {
        return live.generation() == 0
                ? !live.content().without("metadata").equals(written.content().without("metadata"))
                : live.generation() != written.generation()
                        || !CustomKinds.settingsInAnnotations(live).equals(CustomKinds.settingsInAnnotations(written));
    }

    /** Decides anew whenever the object has changed since it was read. */
    KubeObject write(ObjectChange planned) {
        WriteRequest request = new WriteRequest(client, planned);
        for (int tries = 1; ; tries++) {
            boolean exists = request.change().live().isPresent();
            try {
                if (exists && planned.mode().keepEdits()) {
                    request.dryRun();
                }
                return request.send(client.writer(), tries <= MOST_CONDITIONAL_TRIES);
            } catch (ApiException e) {
                if (!(e.isConflict() || (e.isNotFound() && exists)) || tries == MOST_TRIES) {
                    throw e;
                }
                request = new WriteRequest(client, request.reread());
            }
        }
    }

    /** For a moment after a CRD has changed, the server silently drops the fields that the old schema lacks. */
    private void awaitSchema(ObjectChange change) {
        context.awaitBriefly(SETTLING, Duration.ofMillis(250), () -> {
            try {
                new WriteRequest(client, change).send(client.dryRun().strict(), false);
                return true;
            } catch (ApiException e) {
                return !e.hasUnknownField();
            }
        });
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
}
