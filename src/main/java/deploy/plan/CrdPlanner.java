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
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Plans the writes for a chart's crds/ folder. What is in it belongs to no release, and is never deleted. */
public record CrdPlanner(RunContext context) {
    /** @param update --upgrade-crds: those that differ are changed, besides the missing ones being created */
    public record Options(Policy policy, String namespace, boolean installs, boolean update) {}

    /** What is to be done, with a warning for each difference that stays. One that is being deleted is a Recreate. */
    public List<Write> plan(List<KubeObject> declared, Options options) {
        Map<ObjectId, KubeObject> unique = new LinkedHashMap<>();
        declared.forEach(object -> unique.putIfAbsent(object.id(), object));
        Map<Boolean, List<Write>> byDue = Parallel.map(unique.values(), object -> check(object, options)).stream()
                .flatMap(Optional::stream)
                .collect(Collectors.partitioningBy(step -> isDue(step, options)));
        List<ObjectId> left = byDue.getOrDefault(false, List.of()).stream()
                .map(step -> step.change().id())
                .toList();
        if (!left.isEmpty()) {
            context.events()
                    .warn("crds/ differs from the cluster in " + Words.some(left) + "; --upgrade-crds applies it");
        }
        return byDue.getOrDefault(true, List.of());
    }

    /** Helm's upgrade leaves crds/ alone, so one that cannot create a missing CRD must still get through. */
    private static boolean isDue(Write step, Options options) {
        boolean missing =
                step.change().live().isEmpty() && (options.installs() || !(step instanceof Operation.Refused));
        return options.update() || missing || step instanceof Operation.Replace;
    }

    /** Empty if the cluster already has it as it is. */
    private Optional<Write> check(KubeObject object, Options options) {
        Optional<ApiResource> resource = context.discovery().find(object.apiVersion(), object.kind());
        if (resource.isEmpty() && !options.installs() && !options.update()) {
            return Optional.empty();
        }
        KubeObject desired = Normaliser.prepare(
                object,
                resource.orElseThrow(() -> new DeployException(object.source() + ": " + RestMapper.unknown(object))),
                options.namespace());
        ObjectChange change =
                new ObjectChange(resource.get(), desired, options.policy().of(desired));
        try {
            change = change.withLive(context.cluster().get(resource.get(), desired.namespace(), desired.name()));
            return compare(change);
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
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
        if (change.live().filter(KubeObject::isTerminating).isPresent()) {
            return Optional.of(new Operation.Replace(change, "the old one is still being deleted"));
        }
        Optional<String> dropped = change.live().flatMap(live -> droppedVersion(live, change.desired()));
        if (dropped.isPresent()) {
            return Optional.of(new Operation.Refused(
                    change,
                    "it drops the version " + dropped.get()
                            + ", in which objects are stored; keep it with served: false,"
                            + " or migrate the objects and take it out of status.storedVersions"));
        }
        KubeObject result =
                new WriteRequest(context.cluster().withoutRetryOn(ApiException::isWebhookDown), change).dryRun();
        if (change.live().isEmpty()) {
            return Optional.of(new Operation.Create(change));
        }
        return change.live()
                .filter(live -> !live.content().equals(result.content()))
                .map(live -> new Operation.Patch(change, Optional.of(result)));
    }

    private static boolean visiblyDiffers(ObjectChange change) {
        return change.live()
                .filter(live ->
                        !Json.contains(live.at("/spec"), change.desired().at("/spec")))
                .isPresent();
    }

    private static Optional<String> droppedVersion(KubeObject live, KubeObject desired) {
        List<String> kept = desired.items("/spec/versions").stream()
                .map(version -> Json.text(version, "/name"))
                .toList();
        return live.items("/status/storedVersions").stream()
                .map(version -> Json.text(version, ""))
                .filter(version -> !kept.contains(version))
                .findFirst();
    }
}
