package deploy.plan;

import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.SecretLookups;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.AppliedObjects.Declared;
import deploy.plan.DesiredState.Mode;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.PvcPasswords;
import deploy.plan.delete.ReleaseObjects;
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
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the live objects, checks who owns them, and works out how they differ from a desired state. */
public record ChangePlanner(RunContext context, ReleaseStore store, WriteMode writing) {

    ChangePlanner afterHooks() {
        return new ChangePlanner(context, store, writing.afterHooks());
    }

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

    /** Starts to read the objects of the revisions since the last good one, and the Secrets that their pods use. */
    public ReadAhead readAhead(History history, Policy policy) {
        return ReadAhead.start(context.clock(), () -> {
            redactAndDiscover(DesiredState.nothing(List.of(), ReleaseObjects.Purpose.DEPLOY, policy), history);
            Map<ObjectId, Declared> latest = appliedObjects(history).latest();
            Map<ObjectId, ApiResource> wanted = secretsOf(Lists.map(latest.values(), Declared::object), List.of());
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
        List<KubeObject> hooks = Lists.mapPresent(
                target.hooks(), hook -> mapper.exact(hook).map(kind -> Normaliser.prepare(hook, kind, namespace())));
        List<KubeObject> next = Lists.map(desired.values(), ObjectChange::desired);
        Map<ObjectId, ApiResource> wanted = secretsOf(next, hooks);
        desired.forEach((id, change) -> wanted.put(id, change.resource()));
        dropped.forEach((id, each) -> wanted.put(id, each.resource()));
        wanted.values().removeIf(resource -> !RestMapper.isServed(resource));
        LiveObjects live = LiveObjects.read(context.cluster(), wanted, readAhead.among(wanted));

        ObjectGraph before = new ObjectGraph(applied.all());
        RetainedObjects retained = RetainedObjects.of(history.sinceLastGood()).and(forgotten);
        ReleaseObjects objects = new ReleaseObjects(
                target.purpose(), before, new ObjectGraph(next), hooks, retained, applied, target.policy());
        Set<ObjectId> own = applied.claimed(target.mode() == Mode.STORED);
        Adoptability adoptability = new Adoptability(context.events(), store, target.mode(), own, objects);
        for (ObjectId id : Lists.concat(desired.keySet(), dropped.keySet())) {
            // As in Helm 3, an upgrade goes on. An undo or a removal that cannot read an object must not pass for done.
            boolean upgrades = target.purpose() == ReleaseObjects.Purpose.DEPLOY && target.mode() != Mode.STORED;
            boolean needed = desired.containsKey(id) || !(upgrades || objects.wasRetained(id));
            Optional<String> forbidden = live.forbidden(id);
            forbidden.filter(why -> needed).ifPresent(why -> faults.put(id, why));
            forbidden.filter(why -> !needed).ifPresent(why -> context.events().warn(id + " will stay: " + why));
        }
        List<ObjectChange> owned = adoptability.owned(desired.values(), live, faults);
        List<ObjectChange> changes = new ReplicaOwners(context, ownership()).leaveReplicas(owned);
        List<KubeObject> former = Lists.map(dropped.values(), Declared::object);
        List<KubeObject> unread =
                Lists.filter(former, object -> live.unreadable().containsKey(object.id()));
        RetainedObjects remembered = RetainedObjects.NONE.and(Lists.map(unread, RetainedObjects::stub));
        List<PruneCandidate> leaving = candidates(dropped, live, desired.keySet());
        Changes found = new Changes(changes, leaving, List.of(), objects, remembered, faults);
        return new KeptPasswords(new PvcPasswords(new BoundPvcs(context), objects)).addTo(found);
    }

    /** Every action plans, so this is where the Secrets and literal passwords of its revisions become known to the redactor. */
    private RestMapper redactAndDiscover(DesiredState target, History history) {
        List<KubeObject> next = Lists.concat(target.objects(), target.hooks(), target.crds());
        List<Revision> stored = history.sinceLastGood();
        List<KubeObject> all =
                Lists.concat(next, Lists.flatMap(stored, each -> AppliedObjects.declared(each, context.events())));
        List<KubeObject> withOldHooks = Lists.concat(all, Lists.flatMap(stored, Revision::hookObjects));
        context.events().redactor().learn(new LinkedHashSet<>(withOldHooks));
        for (Revision revision : stored) {
            revision.releaseIfReadable()
                    .ifPresent(release -> context.events().redactor().learnSupplied(release.config()));
        }
        SecretLookups.redact(
                Set.copyOf(Lists.flatMap(stored, each -> each.recoveryState().lookups())), context);
        context.discovery().prefetch(all.stream().map(KubeObject::apiVersion).collect(Collectors.toSet()));
        return new RestMapper(context.discovery(), next);
    }

    private Map<ObjectId, ObjectChange> desired(
            DesiredState target, RestMapper mapper, AppliedObjects applied, Map<ObjectId, String> faults) {
        boolean stored = target.mode() == Mode.STORED;
        WriteMode mode = target.purpose() == ReleaseObjects.Purpose.UNDO ? writing.afterHooks() : writing;
        Map<ObjectId, ObjectChange> changes = new LinkedHashMap<>();
        for (KubeObject object : target.objects()) {
            Optional<ApiResource> resource = mapper.exact(object);
            if (resource.isEmpty() && stored) {
                resource = mapper.served(object);
            } else if (resource.isEmpty() && followsAWorkload(object, target)) {
                resource = Optional.of(RestMapper.notServedYet(object));
            }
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
                        resource.get(), desired, target.policy().of(desired), mode);
                if (changes.put(change.id(), change.withLastApplied(applied.lastApplied(change.id()))) != null) {
                    context.events().warn(change.id() + " is declared twice; the last one counts");
                }
            }
        }
        return changes;
    }

    /** Whether a custom resource is ordered after a workload, which may be an operator that creates the CRD when it starts. */
    private boolean followsAWorkload(KubeObject object, DesiredState target) {
        ObjectPolicy own = target.policy().of(object);
        Predicate<KubeObject> isLighter = other ->
                target.policy().of(other).weight().orElse(0) < own.weight().orElse(0);
        Predicate<KubeObject> isAwaited =
                other -> Lists.any(own.after(), each -> each.target().test(other));
        return object.id().isCustom()
                && target.objects().stream()
                        .filter(other ->
                                other.podSpec().isObject() && !other.id().isCustom())
                        .map(other -> other.inNamespace(namespace()))
                        .anyMatch(isLighter.or(isAwaited));
    }

    /** The Secrets of hooks, and those that pods use, are read only to be redacted. */
    static Map<ObjectId, ApiResource> secretsOf(List<KubeObject> objects, List<KubeObject> hooks) {
        Map<ObjectId, ApiResource> secrets = new HashMap<>();
        List<Reference> used = Lists.flatMap(Lists.concat(objects, hooks), Reference::readByPods);
        Stream.concat(hooks.stream().map(KubeObject::id), used.stream().map(Reference::target))
                .filter(id -> id.is("Secret") && !id.name().isEmpty())
                .forEach(id -> secrets.put(id, ApiResource.SECRETS));
        return secrets;
    }

    private List<PruneCandidate> candidates(Map<ObjectId, Declared> dropped, LiveObjects live, Set<ObjectId> desired) {
        // Two API groups may serve one object.
        Set<String> staying =
                Set.copyOf(Lists.mapPresent(desired, id -> live.get(id).map(KubeObject::uid)));
        Predicate<KubeObject> goes = object -> ownership().owns(object) && !staying.contains(object.uid());
        return Lists.mapPresent(dropped.values(), former -> {
            Optional<KubeObject> found = live.get(former.object().id()).filter(goes);
            return found.map(object -> new PruneCandidate(former.resource(), object, former.object()));
        });
    }

    /** Keeps, in a Secret that stays, each dropped key that pods still require or that may open retained data. */
    private record KeptPasswords(PvcPasswords passwords) {
        Changes addTo(Changes found) {
            if (found.objects().purpose() == ReleaseObjects.Purpose.UNINSTALL) {
                return found;
            }
            List<Retain> retains = new ArrayList<>(found.retains());
            List<KubeObject> stubs = new ArrayList<>();
            List<ObjectChange> changes = new ArrayList<>();
            for (ObjectChange change : found.changes()) {
                Map<String, String> keys = keysToKeep(change, found.leaving());
                changes.add(keys.isEmpty() ? change : withLiveKeys(change, keys.keySet()));
                // Only --force would remove a key that the chart never had, so keeping such a key is not reported.
                keys.keySet().removeIf(key -> !change.lastApplied().declares("/data/" + key));
                for (String why : keys.values()) {
                    retains.add(new Retain(new Retained(change.live().orElseThrow(), Retained.Reason.PASSWORD, why)));
                }
                if (!keys.isEmpty()) {
                    stubs.add(stubWithKeys(change.desired(), keys.keySet()));
                }
            }
            RetainedObjects remembered = new RetainedObjects(found.remembered().objects(), passwords.ofUnmountedPvcs());
            return new Changes(
                    changes, found.leaving(), retains, found.objects(), remembered.and(stubs), found.faults());
        }

        /** The stub names the keys, so that a later run still knows them as the release's. */
        private static KubeObject stubWithKeys(KubeObject secret, Set<String> keys) {
            return RetainedObjects.stub(secret)
                    .edit(json ->
                            keys.forEach(key -> json.withObjectProperty("data").put(key, "")));
        }

        /** Each key comes with the reason to keep it. */
        private Map<String, String> keysToKeep(ObjectChange change, List<PruneCandidate> leaving) {
            Map<String, String> keys = new TreeMap<>();
            KubeObject desired = change.desired();
            if (desired.is("Secret") && change.live().isPresent()) {
                for (String key : change.live().get().at("/data").propertyNames()) {
                    if (!desired.at("/data").hasNonNull(key)) {
                        passwords.reasonToKeep(desired, key, leaving).ifPresent(why -> keys.put(key, why));
                    }
                }
            }
            return keys;
        }

        private static ObjectChange withLiveKeys(ObjectChange change, Set<String> keys) {
            JsonNode live = change.live().orElseThrow().at("/data");
            return change.editing(
                    json -> keys.forEach(key -> json.withObjectProperty("data").set(key, live.path(key))));
        }
    }
}
