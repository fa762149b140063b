package deploy.plan.fields;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object of the next revision, beside what the release last applied and what is in the cluster now.
 *
 * @param scaledByOthers whether an autoscaler or a Rollout decides the replica count
 * @param merge remembers the three-way merge, which the plan and its checks ask for many times
 */
public record ObjectChange(
        ApiResource resource,
        KubeObject desired,
        Optional<KubeObject> live,
        LastApplied lastApplied,
        ObjectPolicy policy,
        WriteMode mode,
        boolean scaledByOthers,
        AtomicReference<@Nullable Decision> merge) {
    public ObjectChange(ApiResource resource, KubeObject desired, ObjectPolicy policy, WriteMode mode) {
        this(resource, desired, Optional.empty(), LastApplied.NOTHING, policy, mode, false, fresh());
    }

    public ObjectChange(ApiResource resource, KubeObject desired, ObjectPolicy policy) {
        this(resource, desired, policy, WriteMode.PLAIN);
    }

    private static AtomicReference<@Nullable Decision> fresh() {
        return new AtomicReference<>();
    }

    public ObjectId id() {
        return desired.id();
    }

    public ObjectChange withLive(Optional<KubeObject> other) {
        return new ObjectChange(resource, desired, other, lastApplied, policy, mode, scaledByOthers, fresh());
    }

    public ObjectChange withLastApplied(LastApplied other) {
        return new ObjectChange(resource, desired, live, other, policy, mode, scaledByOthers, fresh());
    }

    public ObjectChange withDesired(ApiResource otherResource, KubeObject other) {
        return new ObjectChange(otherResource, other, live, lastApplied, policy, mode, scaledByOthers, fresh());
    }

    public ObjectChange editing(Consumer<ObjectNode> edit) {
        return withDesired(resource, desired.edit(edit));
    }

    /** Counts the desired object with this edit as one that the release has applied, so that the write takes the edit back. */
    public ObjectChange alsoApplied(Consumer<ObjectNode> edit) {
        List<JsonNode> edited = List.of(desired.edit(edit).json());
        return withLastApplied(new LastApplied(Lists.concat(lastApplied.declarations(), edited)));
    }

    public ObjectChange leavingReplicas() {
        return new ObjectChange(resource, desired, live, lastApplied, policy, mode, true, fresh());
    }

    /** What is to be written. The plan, the dry run and the write all ask here. */
    public Decision decision() {
        return mode.force() ? Decision.of(this, Decision.Strategy.FORCE) : merged();
    }

    /** The object after a patch. The server's defaults stay in it, so it can be compared with the live object. */
    public KubeObject after() {
        return merged().target();
    }

    /** The live object with every declared field put back, whoever has changed it. Drift is measured against it. */
    public KubeObject restored() {
        return Decision.of(this, Decision.Strategy.RESTORE).target();
    }

    private Decision merged() {
        return Objects.requireNonNull(
                merge.updateAndGet(known -> known != null ? known : Decision.of(this, Decision.Strategy.MERGE)));
    }

    /** The same change, whose {@link #after} is the server's answer to its dry run. It is for checks, not for writing. */
    public ObjectChange admittedAs(KubeObject answer) {
        Decision admitted = new Decision(merged().verb(), answer, merged().notes());
        return new ObjectChange(
                resource, desired, live, lastApplied, policy, mode, scaledByOthers, new AtomicReference<>(admitted));
    }

    /** What becomes of the fields that others have set, if the object ends up as this result. */
    public HandEdits othersFields(KubeObject result) {
        return new HandEdits(live.orElse(desired), desired, result, lastApplied);
    }

    public boolean isTerminating() {
        return live.isPresent() && live.get().isTerminating();
    }

    /** The empty pointer stands for the whole object. A new object changes everywhere. */
    public boolean changes(String pointer) {
        return live.isEmpty() || !Json.same(live.get().at(pointer), after().at(pointer));
    }

    public boolean changesPodTemplate() {
        return changes(desired.is("Pod") ? "/spec" : desired.is("CronJob") ? "/spec/jobTemplate" : "/spec/template");
    }

    public Optional<Workload> workload() {
        return knownWorkload(after());
    }

    public Optional<Workload> liveWorkload() {
        return live.flatMap(ObjectChange::knownWorkload);
    }

    /** Empty for a custom resource whose controller is not known to make pods from its template as it stands. */
    public static Optional<Workload> knownWorkload(KubeObject object) {
        return Workload.of(object).filter(workload -> !object.id().isCustom() || Rollouts.is(object.id()));
    }
}
