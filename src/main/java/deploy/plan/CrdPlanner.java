package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Write;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteRequest;
import deploy.policy.Policy;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Plans the writes for a chart's crds/ folder. What is in it belongs to no release, and is never deleted. */
public record CrdPlanner(RunContext context) {
    /** @param update --upgrade-crds: those that differ are changed, besides the missing ones being created */
    public record Options(Policy policy, String namespace, boolean installs, boolean update) {}

    /** Returns the writes that are due, and warns of the differences that stay. A CRD that is being deleted gets a Replace. */
    public List<Write> plan(List<KubeObject> declared, Options options) {
        Map<ObjectId, KubeObject> unique = new LinkedHashMap<>();
        declared.forEach(object -> unique.putIfAbsent(object.id(), object));
        List<Write> writes =
                Lists.mapPresent(Parallel.map(unique.values(), object -> check(object, options)), write -> write);
        List<Write> notDue = Lists.filter(writes, write -> !isDue(write, options));
        List<ObjectId> left = Lists.map(notDue, write -> write.change().id());
        if (!left.isEmpty()) {
            String where = Words.some(left);
            context.events().warn("crds/ differs from the cluster in " + where + "; --upgrade-crds applies it");
        }
        return Lists.filter(writes, write -> isDue(write, options));
    }

    /** Helm's upgrade leaves crds/ alone, so one that cannot create a missing CRD must still get through. */
    private static boolean isDue(Write step, Options options) {
        boolean missing =
                step.change().live().isEmpty() && (options.installs() || !(step instanceof Operation.Refused));
        return options.update() || missing || step instanceof Operation.Replace;
    }

    /** Empty if the cluster already has it as it is. */
    private Optional<Write> check(KubeObject object, Options options) {
        Optional<ApiResource> served = context.discovery().find(object.apiVersion(), object.kind());
        if (served.isEmpty() && !options.installs() && !options.update()) {
            return Optional.empty();
        }
        ApiResource resource =
                served.orElseThrow(() -> new DeployException(object.source() + ": " + RestMapper.unknown(object)));
        KubeObject desired = Normaliser.prepare(object, resource, options.namespace());
        ObjectChange change =
                new ObjectChange(resource, desired, options.policy().of(desired));
        try {
            change = change.withLive(context.cluster().get(resource, desired.id()));
            return compare(change);
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
            boolean onlyLooking =
                    !options.update() && (!options.installs() || change.live().isPresent());
            // An account may be able to deploy the chart and not to write, or even read, its CRDs.
            if (e.isForbidden() && onlyLooking && !visiblyDiffers(change)) {
                return Optional.empty();
            }
            return Optional.of(new Operation.Refused(change, new ApplyError(change, e).describe()));
        }
    }

    private Optional<Write> compare(ObjectChange change) {
        if (change.isTerminating()) {
            return Optional.of(new Operation.Replace(change, "the old one is still being deleted"));
        }
        Optional<String> dropped = change.live().flatMap(live -> droppedVersion(live, change.desired()));
        if (dropped.isPresent()) {
            String why = "it drops the version " + dropped.get()
                    + ", in which objects are stored; keep it with served: false,"
                    + " or migrate the objects and take it out of status.storedVersions";
            return Optional.of(new Operation.Refused(change, why));
        }
        KubeObject result =
                new WriteRequest(context.cluster().withoutRetryOn(ApiException::isWebhookDown), change).dryRun();
        if (change.live().isEmpty()) {
            return Optional.of(new Operation.Create(change));
        }
        boolean same = change.live().get().content().equals(result.content());
        return same ? Optional.empty() : Optional.of(new Operation.Patch(change, Optional.of(result)));
    }

    private static boolean visiblyDiffers(ObjectChange change) {
        JsonNode spec = change.desired().at("/spec");
        return change.live().isPresent() && !Json.contains(change.live().get().at("/spec"), spec);
    }

    private static Optional<String> droppedVersion(KubeObject live, KubeObject desired) {
        List<String> kept = Lists.map(desired.items("/spec/versions"), version -> Json.text(version, "/name"));
        List<String> stored = Lists.map(live.items("/status/storedVersions"), version -> Json.text(version, ""));
        return Lists.first(stored, version -> !kept.contains(version));
    }
}
