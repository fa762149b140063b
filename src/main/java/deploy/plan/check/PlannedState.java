package deploy.plan.check;

import deploy.graph.CustomKinds;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.fields.ObjectChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a plan will have done to the cluster. A dry run sees none of it, so it may refuse what will be accepted.
 *
 * @param earlier what goes in before the manifest: a Namespace, crds/, and the objects of pre hooks
 * @param postHooks the objects of the hooks that run after the apply
 * @param leaving the live objects that this revision drops
 */
record PlannedState(
        List<ObjectChange> changes,
        List<KubeObject> earlier,
        List<KubeObject> postHooks,
        List<KubeObject> leaving,
        HookAccess preHooks) {
    static PlannedState of(Plan plan, List<KubeObject> postHooks, KubeClient client) {
        List<KubeObject> preHooks = plan.hookObjects(Phase.PRE);
        return new PlannedState(
                plan.changes(),
                Stream.concat(
                                plan.prerequisites().stream().map(Write::change).map(ObjectChange::desired),
                                preHooks.stream())
                        .toList(),
                postHooks,
                plan.all(Delete.class).stream()
                        .filter(delete -> !plan.objects().wasRetained(delete.id()))
                        .filter(delete -> !(delete.id().is("Service")
                                && plan.objects()
                                        .policy()
                                        .of(delete.permit().object().declared())
                                        .skip()))
                        .map(Delete::live)
                        .toList(),
                new HookAccess(client.withoutRetry(), preHooks));
    }

    boolean isForeign(KubeObject live) {
        return Stream.concat(objects(), leaving.stream())
                .noneMatch(object -> object.id().equals(live.id()));
    }

    Optional<ObjectChange> find(ObjectId id) {
        return changes.stream().filter(each -> each.id().equals(id)).findFirst();
    }

    Stream<ObjectChange> ofKind(String builtInKind) {
        return changes.stream().filter(each -> each.id().is(builtInKind));
    }

    Stream<ObjectChange> workloads() {
        return changes.stream().filter(each -> each.workload().isPresent());
    }

    /** The manifest's objects, and those that come beside it. */
    Stream<KubeObject> objects() {
        return Stream.concat(changes.stream().map(ObjectChange::after), extras());
    }

    private Stream<KubeObject> extras() {
        return Stream.concat(earlier.stream(), postHooks.stream());
    }

    /** The objects that come, go, or change at this pointer. */
    Stream<KubeObject> changing(String pointer) {
        return Stream.concat(
                changes.stream().filter(each -> each.changes(pointer)).map(ObjectChange::after),
                Stream.concat(extras(), leaving.stream()));
    }

    /** Whether the object is missing until the release brings it. */
    boolean brings(ObjectId id) {
        return find(id).map(each -> each.live().isEmpty())
                .orElseGet(() -> extras().anyMatch(other -> other.id().equals(id)));
    }

    /**
     * Whether objects of this kind may change in a way that the manifests do not show: an operator gets a new spec, or
     * RBAC lets a pre hook or a pod of the release write them. This only ever turns a refusal into a warning.
     */
    boolean mayChangeFirst(ApiResource kind, String namespace) {
        return instructsOperator() || grants(kind, "create") || preHooks.mayWrite(kind, namespace);
    }

    boolean instructsOperator() {
        return changing("/spec")
                .anyMatch(object -> object.id().isCustom()
                        && !CustomKinds.onlyConfigures(object)
                        && ObjectChange.knownWorkload(object).isEmpty());
    }

    /** Whether the release changes what mutates pods, or the labels by which admission knows their namespace. */
    boolean changesMutation(String namespace) {
        return Stream.of("/webhooks", "/spec")
                        .flatMap(this::changing)
                        .anyMatch(object -> object.kind().startsWith("Mutating"))
                || Stream.of("/metadata/labels", "/metadata/annotations")
                        .flatMap(this::changing)
                        .anyMatch(object ->
                                object.is("Namespace") && object.name().equals(namespace));
    }

    /** Whether a role of the release allows one of these verbs on the kind. */
    boolean grants(ApiResource kind, String... verbs) {
        return objects()
                .filter(object -> object.is("Role") || object.is("ClusterRole"))
                .flatMap(role -> role.items("/rules").stream())
                .anyMatch(rule -> HookAccess.covers(rule, "/resources", kind.plural())
                        && Stream.of(verbs).anyMatch(verb -> HookAccess.covers(rule, "/verbs", verb)));
    }
}
