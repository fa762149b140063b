package deploy.plan;

import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.AppliedObjects.Declared;
import deploy.plan.DesiredState.Mode;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.PvcPasswords;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.diff.PasswordMask;
import deploy.plan.fields.LastApplied;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteMode;
import deploy.policy.ObjectPolicy;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.util.DeployException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.MissingNode;

/** Reads the live objects, checks who owns them, and works out how they differ from a desired state. */
public record ChangePlanner(RunContext context, ReleaseStore store, WriteMode writing) {

    private Ownership ownership() {
        return new Ownership(store.id());
    }

    private String namespace() {
        return store.id().namespace();
    }

    AppliedObjects appliedObjects(History history) {
        return new AppliedObjects(
                history, new RestMapper(context.discovery(), List.of()), namespace(), context.events());
    }

    /** Starts to read what the revisions in force have, and the Secrets that their pods use. */
    public ReadAhead readAhead(History history, Policy policy) {
        return ReadAhead.start(context.clock(), () -> {
            redactAndDiscover(DesiredState.nothing(List.of(), ReleaseObjects.Purpose.DEPLOY, policy), history);
            Map<ObjectId, Declared> latest = appliedObjects(history).latest();
            Map<ObjectId, ApiResource> wanted =
                    secretsOf(latest.values().stream().map(Declared::object).toList(), List.of());
            latest.forEach((id, declared) -> wanted.put(id, declared.resource()));
            return LiveObjects.read(context.cluster().withoutRetry(), wanted);
        });
    }

    public Changes plan(DesiredState target, History history, ReadAhead readAhead) {
        RestMapper mapper = redactAndDiscover(target, history);
        AppliedObjects applied = appliedObjects(history);
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        Map<ObjectId, ObjectChange> desired = desired(target, mapper, applied, faults);
        Map<ObjectId, Declared> dropped = applied.latest();
        RetainedObjects forgotten = new OwedPruning(context, ownership(), applied).find(dropped.keySet());
        forgotten.objects().forEach(stub -> applied.normalise(stub).ifPresent(each -> dropped.put(stub.id(), each)));
        dropped.keySet().removeAll(desired.keySet());
        target.crds().forEach(crd -> dropped.remove(crd.id()));
        List<KubeObject> hooks = hooks(target, mapper);
        Map<ObjectId, ApiResource> wanted = wanted(desired.values(), dropped, hooks);
        LiveObjects live = LiveObjects.read(context.cluster(), wanted, readAhead.among(wanted));

        Stream.concat(desired.keySet().stream(), dropped.keySet().stream())
                .forEach(id -> live.forbidden(id).ifPresent(why -> faults.put(id, why)));
        ReleaseObjects objects = new ReleaseObjects(
                target.purpose(),
                new ObjectGraph(applied.all()),
                new ObjectGraph(
                        desired.values().stream().map(ObjectChange::desired).toList()),
                hooks,
                earlier(history, forgotten),
                applied,
                target.policy());
        Adoptability adoptability = new Adoptability(
                ownership(), store, target.mode(), applied.claimed(target.mode() == Mode.STORED), objects.before());
        List<ObjectChange> changes = new ReplicaOwners(context, ownership())
                .leaveReplicas(owned(desired.values(), live, adoptability, objects, faults));
        List<KubeObject> unknown = dropped.values().stream()
                .map(Declared::object)
                .filter(object -> live.awaitsConversion(object.id()))
                .map(RetainedObjects::stub)
                .toList();
        return new KeptPasswords(new PvcPasswords(new BoundPvcs(context), objects))
                .addTo(new Changes(
                        changes,
                        candidates(dropped, live, desired.keySet()),
                        List.of(),
                        objects,
                        RetainedObjects.NONE.and(unknown),
                        faults));
    }

    private static RetainedObjects earlier(History history, RetainedObjects forgotten) {
        RetainedObjects noted = AppliedObjects.leftovers(history.sinceLastGood());
        return new RetainedObjects(
                        noted.objects(),
                        Stream.concat(noted.passwords().stream(), forgotten.passwords().stream())
                                .collect(Collectors.toSet()))
                .and(forgotten.objects());
    }

    /** Every action plans, so this is where the Secrets and literal passwords of its revisions become known to the redactor. */
    private RestMapper redactAndDiscover(DesiredState target, History history) {
        List<KubeObject> next = Stream.of(target.objects(), target.hooks(), target.crds())
                .flatMap(List::stream)
                .toList();
        List<KubeObject> all = new ArrayList<>(next);
        history.sinceLastGood().forEach(revision -> all.addAll(AppliedObjects.declared(revision, context.events())));
        List<KubeObject> withOldHooks = new ArrayList<>(all);
        history.sinceLastGood().forEach(revision -> withOldHooks.addAll(hookObjects(revision)));
        context.events().redact(withOldHooks);
        context.events().redact(List.of(PasswordMask.asSecret(withOldHooks, target.policy())));
        context.discovery().prefetch(all.stream().map(KubeObject::apiVersion).collect(Collectors.toSet()));
        return new RestMapper(context.discovery(), next);
    }

    /** A damaged hook cannot have run, and must not block the revision that mends it. */
    private static List<KubeObject> hookObjects(Revision revision) {
        try {
            return revision.hooks().stream()
                    .flatMap(hook -> hook.objects().stream())
                    .toList();
        } catch (DeployException damaged) {
            return List.of();
        }
    }

    private Map<ObjectId, ObjectChange> desired(
            DesiredState target, RestMapper mapper, AppliedObjects applied, Map<ObjectId, String> faults) {
        boolean stored = target.mode() == Mode.STORED;
        Map<ObjectId, ObjectChange> changes = new LinkedHashMap<>();
        for (KubeObject object : target.objects()) {
            Optional<ApiResource> resource = mapper.exact(object)
                    .or(() -> stored ? mapper.served(object) : Optional.empty())
                    .or(() -> !stored && followsAWorkload(object, target)
                            ? Optional.of(RestMapper.notServedYet(object))
                            : Optional.empty());
            if (resource.isEmpty() && stored) {
                context.events().warn(object.id() + " is passed over: the cluster no longer serves its kind");
            } else if (resource.isEmpty()) {
                faults.put(object.id(), RestMapper.unknown(object));
            } else if (object.name().isEmpty()) {
                throw new DeployException(
                        object.source() + ": a " + object.kind() + " has no name; only hooks may use generateName");
            } else {
                KubeObject desired = ownership().stamp(Normaliser.prepare(object, resource.get(), namespace()));
                ObjectChange change = new ObjectChange(
                        resource.get(), desired, target.policy().of(desired), writing);
                if (changes.put(change.id(), change.withLastApplied(applied.lastApplied(change.id()))) != null) {
                    context.events().warn(change.id() + " is declared twice; the last one counts");
                }
            }
        }
        return changes;
    }

    /** Such a workload may be an operator that creates the object's CRD when it starts. */
    private boolean followsAWorkload(KubeObject object, DesiredState target) {
        ObjectPolicy own = target.policy().of(object);
        return object.id().isCustom()
                && target.objects().stream()
                        .filter(other ->
                                other.podSpec().isObject() && !other.id().isCustom())
                        .map(other -> other.inNamespace(namespace()))
                        .anyMatch(workload ->
                                target.policy().of(workload).weight().orElse(0)
                                                < own.weight().orElse(0)
                                        || own.after().stream()
                                                .anyMatch(dependency ->
                                                        dependency.target().test(workload)));
    }

    private List<KubeObject> hooks(DesiredState target, RestMapper mapper) {
        return target.hooks().stream()
                .flatMap(hook ->
                        mapper.exact(hook).map(resource -> Normaliser.prepare(hook, resource, namespace())).stream())
                .toList();
    }

    private static Map<ObjectId, ApiResource> wanted(
            Collection<ObjectChange> desired, Map<ObjectId, Declared> dropped, List<KubeObject> hooks) {
        Map<ObjectId, ApiResource> wanted =
                secretsOf(desired.stream().map(ObjectChange::desired).toList(), hooks);
        desired.stream()
                .filter(change -> RestMapper.isServed(change.resource()))
                .forEach(change -> wanted.put(change.id(), change.resource()));
        dropped.forEach((id, former) -> wanted.put(id, former.resource()));
        return wanted;
    }

    /** The Secrets of hooks, and those that pods use, are read only to be redacted. */
    private static Map<ObjectId, ApiResource> secretsOf(List<KubeObject> objects, List<KubeObject> hooks) {
        Map<ObjectId, ApiResource> secrets = new HashMap<>();
        Stream<ObjectId> used = Stream.concat(objects.stream(), hooks.stream())
                .flatMap(object -> Reference.readByPods(object).stream())
                .map(Reference::target);
        Stream.concat(hooks.stream().map(KubeObject::id), used)
                .filter(id -> id.is("Secret") && !id.name().isEmpty())
                .forEach(id -> secrets.put(id, ApiResource.SECRETS));
        return secrets;
    }

    /** The changes that this release may make, each beside its live object. */
    private List<ObjectChange> owned(
            Collection<ObjectChange> desired,
            LiveObjects live,
            Adoptability adoptability,
            ReleaseObjects objects,
            Map<ObjectId, String> faults) {
        List<ObjectChange> owned = new ArrayList<>();
        for (ObjectChange change : desired) {
            Optional<KubeObject> found = live.get(change.id());
            Optional<LastApplied> asHook =
                    found.filter(Ownership::isUnclaimed).flatMap(object -> asHook(object, objects));
            boolean foreign = found.isPresent() && asHook.isEmpty() && !adoptability.mayWrite(found.get());
            if (foreign && adoptability.mode() == Mode.STORED) {
                context.events().warn(change.id() + " no longer belongs to this release, and is left alone");
            } else if (foreign) {
                faults.put(change.id(), ownership().refusal(found.orElseThrow()));
            } else if (!faults.containsKey(change.id())) {
                owned.add(change.withLive(found).withLastApplied(asHook.orElse(change.lastApplied())));
            }
        }
        return owned;
    }

    /** A hook of a stored revision may have made the object, or a pre hook of this one. */
    private static Optional<LastApplied> asHook(KubeObject live, ReleaseObjects objects) {
        return objects.past()
                .asHook(live)
                .or(() -> objects.hooks().stream()
                        .filter(hook -> hook.id().equals(live.id())
                                && !live.annotation("helm.sh/hook").isEmpty())
                        .findFirst()
                        .map(hook -> new LastApplied(List.of(MissingNode.getInstance(), hook.json()))));
    }

    private List<PruneCandidate> candidates(Map<ObjectId, Declared> dropped, LiveObjects live, Set<ObjectId> desired) {
        // Two API groups may serve one object.
        Set<String> staying = desired.stream()
                .flatMap(id -> live.get(id).stream())
                .map(KubeObject::uid)
                .collect(Collectors.toSet());
        return dropped.values().stream()
                .flatMap(former -> live
                        .get(former.object().id())
                        .filter(object -> ownership().owns(object) && !staying.contains(object.uid()))
                        .map(object -> new PruneCandidate(former.resource(), object, former.object()))
                        .stream())
                .toList();
    }
}
