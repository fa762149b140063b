package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.Diff;
import deploy.plan.Normaliser;
import deploy.plan.RestMapper;
import deploy.plan.Step;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.ObjectWriter;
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
import java.util.stream.Stream;

/** A chart's crds/ folder. What is in it belongs to no release, and is never deleted. */
public final class CrdInstaller {
    /** @param update --upgrade-crds: those that differ are changed, besides the missing ones being created */
    public record Options(Policy policy, String namespace, boolean installs, boolean update) {}

    private final RunContext context;
    private final ObjectWriter writer = new ObjectWriter(ObjectWriter.Options.PLAIN);

    public CrdInstaller(RunContext context) {
        this.context = context;
    }

    /** What is to be done, with a warning for each difference that stays. One that is being deleted is a Recreate. */
    public List<Step> plan(List<KubeObject> declared, Options options) {
        Map<ObjectId, KubeObject> unique = new LinkedHashMap<>();
        declared.forEach(object -> unique.putIfAbsent(object.id(), object));
        Map<Boolean, List<Step>> byDue = Parallel.map(unique.values(), object -> check(object, options)).stream()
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
    private static boolean isDue(Step step, Options options) {
        boolean missing = step.change().live().isEmpty() && (options.installs() || !(step instanceof Step.Refused));
        return options.update() || missing || step instanceof Step.Recreate;
    }

    /** Applies all or, if one is refused, none; then waits until the cluster serves them. */
    public void apply(List<Step> steps) {
        List<String> faults = steps.stream()
                .flatMap(step -> step instanceof Step.Refused refused
                        ? Stream.of(refused.change().id() + ": " + refused.reason())
                        : Stream.empty())
                .toList();
        if (!faults.isEmpty()) {
            throw new DeployException("crds/: " + Words.faults(faults));
        }
        if (steps.isEmpty()) {
            return;
        }
        context.events().step("Applying " + Words.count(steps.size(), "object") + " from crds/");
        List<KubeObject> written = Parallel.map(steps, step -> writer.write(context.cluster(), step.change()));
        context.await("the CRDs to be served", () -> {
            context.discovery().invalidate();
            return written.stream().allMatch(this::isServed);
        });
    }

    /** Empty if the cluster already has it as it is. */
    private Optional<Step> check(KubeObject object, Options options) {
        Optional<ApiResource> resource = context.discovery().find(object.apiVersion(), object.kind());
        if (resource.isEmpty() && !options.installs() && !options.update()) {
            return Optional.empty();
        }
        KubeObject desired = Normaliser.prepare(
                object,
                resource.orElseThrow(() -> new DeployException(object.source() + ": " + RestMapper.unknown(object))),
                options.namespace());
        ObjectChange change = new ObjectChange(
                resource.get(), desired, Optional.empty(), options.policy().of(desired));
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
            return Optional.of(new Step.Refused(change, new ApplyError(change, e).describe()));
        }
    }

    private Optional<Step> compare(ObjectChange change) {
        if (change.live().filter(KubeObject::isTerminating).isPresent()) {
            return Optional.of(new Step.Recreate(change, "the old one is still being deleted"));
        }
        Optional<String> dropped = change.live().flatMap(live -> droppedVersion(live, change.desired()));
        if (dropped.isPresent()) {
            return Optional.of(new Step.Refused(
                    change,
                    "it drops the version " + dropped.get()
                            + ", in which objects are stored; keep it with served: false,"
                            + " or migrate the objects and take it out of status.storedVersions"));
        }
        KubeObject result = writer.dryRun(
                context.cluster().withoutRetryOn(ApiException::isWebhookDown), change, writer.decide(change));
        boolean same = change.live().map(Diff::content).equals(Optional.of(Diff.content(result)));
        return same ? Optional.empty() : Optional.of(new Step.Write(change, result));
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

    private boolean isServed(KubeObject definition) {
        if (!definition.is("CustomResourceDefinition")) {
            return true;
        }
        boolean served = definition.items("/spec/versions").stream()
                .filter(version -> Json.flag(version, "/served"))
                .map(version -> definition.text("/spec/group") + "/" + Json.text(version, "/name"))
                .allMatch(version -> context.discovery()
                        .find(version, definition.text("/spec/names/kind"))
                        .isPresent());
        if (!served) {
            context.cluster()
                    .get(ApiResource.DEFINITIONS, "", definition.name())
                    .map(live -> live.condition("NamesAccepted"))
                    .filter(Condition::isFalse)
                    .ifPresent(names -> {
                        throw new DeployException(definition.id() + ": " + names.why());
                    });
        }
        return served;
    }
}
