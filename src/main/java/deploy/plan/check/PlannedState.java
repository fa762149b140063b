package deploy.plan.check;

import deploy.graph.CustomKinds;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Plan;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a plan will have done to the cluster. A dry run sees none of it, so it may refuse what will be accepted.
 *
 * @param earlier what goes in before the manifest: a Namespace, crds/, and the objects of pre hooks
 * @param postHooks the objects of the hooks that run after the apply
 * @param leaving the live objects that this revision drops
 * @param admitted the objects that the server's dry run has accepted
 */
record PlannedState(
        Map<ObjectId, ObjectChange> byId,
        List<KubeObject> earlier,
        List<KubeObject> postHooks,
        List<KubeObject> leaving,
        HookAccess preHooks,
        Set<ObjectId> admitted) {
    static PlannedState of(Plan plan, List<KubeObject> postHooks, KubeClient client) {
        List<KubeObject> preHooks = plan.hookObjects(Phase.PRE);
        List<KubeObject> earlier = Lists.concat(
                Lists.map(plan.prerequisites(), write -> write.change().desired()), preHooks);
        ReleaseObjects release = plan.objects();
        Predicate<KubeObject> skipped = live -> release.policy()
                .of(release.before().find(live.id()).orElse(live))
                .skip();
        List<KubeObject> leaving = Lists.filter(
                Lists.map(plan.all(Delete.class), Delete::live),
                live -> !release.wasRetained(live.id()) && !(live.is("Service") && skipped.test(live)));
        Map<ObjectId, ObjectChange> byId = new LinkedHashMap<>();
        plan.changes().forEach(change -> byId.putIfAbsent(change.id(), change));
        return new PlannedState(
                byId, earlier, postHooks, leaving, new HookAccess(client.withoutRetry(), preHooks), Set.of());
    }

    /** The same state, with these objects as the server's dry run returned them. */
    PlannedState admittedAs(Map<ObjectId, KubeObject> answers) {
        Map<ObjectId, ObjectChange> changes = new LinkedHashMap<>(byId);
        answers.forEach((id, answer) -> changes.computeIfPresent(id, (key, change) -> change.admittedAs(answer)));
        return new PlannedState(changes, earlier, postHooks, leaving, preHooks, Set.copyOf(answers.keySet()));
    }

    /** The changes that the user has not taken out of the checks. */
    List<ObjectChange> checked() {
        return Lists.filter(changes(), each -> !each.policy().skip());
    }

    boolean writesNothing() {
        return leaving.isEmpty() && Lists.none(changes(), each -> each.changes(""));
    }

    /** The objects of this kind that are not the release's; none if they cannot be listed. */
    List<KubeObject> foreign(KubeClient client, ApiResource kind, String namespace) {
        List<KubeObject> all = Checks.orNothing(() -> client.list(kind, namespace, Selector.ALL));
        return Lists.filter(
                all, live -> declared(live.id()).isEmpty() && leaving(live.id()).isEmpty());
    }

    /** The object as the manifest, crds/ or a hook will leave it. */
    Optional<KubeObject> declared(ObjectId id) {
        return find(id).map(ObjectChange::after)
                .or(() -> extras().filter(each -> id.equals(each.id())).findFirst());
    }

    Optional<KubeObject> leaving(ObjectId id) {
        return Lists.first(leaving, object -> object.id().equals(id));
    }

    Optional<ObjectChange> find(ObjectId id) {
        return Optional.ofNullable(byId.get(id));
    }

    Collection<ObjectChange> changes() {
        return byId.values();
    }

    CurableRefusals curable(List<KubeObject> deletedFirst, KubeClient client) {
        return new CurableRefusals(
                changes(), earlier, deletedFirst, denial -> CurableRefusals.paramKind(client, denial));
    }

    boolean skips(ObjectId id) {
        return find(id).map(each -> each.policy().skip()).orElse(false);
    }

    Stream<ObjectChange> ofKind(String builtInKind) {
        return changes().stream().filter(each -> each.id().is(builtInKind));
    }

    Stream<ObjectChange> workloads() {
        return changes().stream().filter(each -> each.workload().isPresent());
    }

    /** The manifest's objects, and those that come beside it. */
    Stream<KubeObject> objects() {
        return Stream.concat(changes().stream().map(ObjectChange::after), extras());
    }

    private Stream<KubeObject> extras() {
        return Stream.concat(earlier.stream(), postHooks.stream());
    }

    /** The objects that come, go, or change at one of these pointers. */
    Stream<KubeObject> changing(String... pointers) {
        Stream<ObjectChange> changed = changes().stream().filter(each -> Lists.any(List.of(pointers), each::changes));
        return Stream.concat(changed.map(ObjectChange::after), Stream.concat(extras(), leaving.stream()));
    }

    /** Whether the object is missing until the release brings it. */
    boolean brings(ObjectId id) {
        return declared(id).isPresent() && find(id).flatMap(ObjectChange::live).isEmpty();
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
        return changing("/webhooks", "/spec").anyMatch(object -> object.kind().startsWith("Mutating"))
                || changing("/metadata/labels", "/metadata/annotations")
                        .anyMatch(object -> object.is("Namespace") && namespace.equals(object.name()));
    }

    /** Whether a role of the release allows one of these verbs on the kind. */
    boolean grants(ApiResource kind, String... verbs) {
        return objects()
                .filter(object -> object.isAny("Role", "ClusterRole"))
                .anyMatch(role -> Stream.of(verbs).anyMatch(verb -> HookAccess.allows(role, kind.plural(), verb)));
    }
}
