package deploy.plan;

import deploy.apply.fields.Change;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Policy;
import deploy.prune.PruneSet;
import deploy.prune.PruneSet.Dropped;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.release.Revision;
import deploy.util.DeployException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the live objects, checks who owns them, and works out each create, change and delete. It writes nothing. */
public final class Planner {
    public enum Mode {
        /** A foreign object or an unknown kind is a fault. */
        RENDERED,
        TAKE_OWNERSHIP,
        /** A stored revision must be restorable: such objects are passed over, and removed API versions replaced. */
        STORED
    }

    /**
     * @param alongside hooks and crds/: they may define kinds, and are never pruned
     */
    public record Target(List<KubeObject> objects, List<KubeObject> alongside, Mode mode, Policy policy) {
        public static Target nothing(Policy policy) {
            return new Target(List.of(), List.of(), Mode.STORED, policy);
        }

        public Target afterHooks() {
            return new Target(objects, alongside, mode == Mode.RENDERED ? Mode.TAKE_OWNERSHIP : mode, policy);
        }
    }

    private final RunContext context;
    private final ReleaseId release;
    private final Ownership ownership;

    public Planner(RunContext context, ReleaseId release) {
        this.context = context;
        this.release = release;
        this.ownership = new Ownership(release);
    }

    public Plan plan(Target target, History history) {
        List<KubeObject> former = history.inForce().stream()
                .flatMap(revision -> declared(revision).stream())
                .toList();
        context.events().redact(former);
        context.events().redact(target.objects());
        context.events().redact(target.alongside());
        readHookSecrets(target);
        RestMapper kinds = discover(target, former);
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        Map<ObjectId, Change> desired = desired(target, kinds, lastDeclared(history), faults);
        Map<ObjectId, Dropped> dropped = dropped(former, target, kinds, desired.keySet());

        LiveObjects live = read(desired.values(), dropped);
        faults.putAll(live.unreadable());
        List<Change> changes = owned(desired.values(), live, target.mode(), established(history), faults);
        PruneSet pruneSet = PruneSet.among(dropped, live::get, desired.values(), release, context.events());
        return new Plan(
                new Autoscalers(context.cluster(), ownership).yieldReplicas(changes),
                pruneSet.stale(),
                pruneSet.kept(),
                faults);
    }

    /** The objects of the last good revision. */
    public Set<ObjectId> established(History history) {
        return identities(history.lastGood().map(this::declared).orElse(List.of()));
    }

    /** What these objects are in the cluster. Those of a kind that it no longer serves are left out. */
    public Set<ObjectId> identities(List<KubeObject> declared) {
        RestMapper kinds = new RestMapper(context.discovery(), List.of());
        Set<ObjectId> ids = new HashSet<>();
        declared.forEach(object ->
                kinds.served(object).ifPresent(resource -> ids.add(resource.identify(object, release.namespace()))));
        return ids;
    }

    /** Nothing, with a warning, for a damaged record. */
    public List<KubeObject> declared(Revision revision) {
        try {
            return revision.declared();
        } catch (Revision.Unreadable e) {
            context.events().warn(e.getMessage() + ". Objects that only it names are left alone");
            return List.of();
        }
    }

    private Set<JsonNode> lastDeclared(History history) {
        return history.lastGood().stream()
                .flatMap(revision -> declared(revision).stream())
                .map(KubeObject::json)
                .collect(Collectors.toSet());
    }

    /** Reading one redacts it. An earlier run may have generated another value, which pods still print. */
    private void readHookSecrets(Target target) {
        Map<ObjectId, ApiResource> secrets = new HashMap<>();
        target.alongside().stream()
                .filter(hook -> hook.is("Secret") && !hook.name().isEmpty())
                .forEach(hook ->
                        secrets.put(ApiResource.SECRETS.identify(hook, release.namespace()), ApiResource.SECRETS));
        LiveObjects.read(context.cluster(), secrets);
    }

    private RestMapper discover(Target target, List<KubeObject> former) {
        context.discovery()
                .prefetch(Stream.concat(target.objects().stream(), former.stream())
                        .map(KubeObject::apiVersion)
                        .collect(Collectors.toSet()));
        return new RestMapper(
                context.discovery(),
                Stream.concat(target.objects().stream(), target.alongside().stream())
                        .toList());
    }

    private Map<ObjectId, Change> desired(
            Target target, RestMapper kinds, Set<JsonNode> before, Map<ObjectId, String> faults) {
        Map<ObjectId, Change> changes = new LinkedHashMap<>();
        for (KubeObject object : target.objects()) {
            Optional<ApiResource> resource = kinds.exact(object)
                    .or(() -> target.mode() == Mode.STORED ? kinds.served(object) : Optional.empty());
            if (resource.isEmpty() && target.mode() == Mode.STORED) {
                context.events().warn(object.id() + " is passed over: the cluster no longer serves its kind");
            } else if (resource.isEmpty()) {
                faults.put(object.id(), RestMapper.unknown(object));
            } else if (object.name().isEmpty()) {
                throw new DeployException(
                        object.source() + ": a " + object.kind() + " has no name; only hooks may use generateName");
            } else {
                KubeObject desired = Normaliser.prepare(object, resource.get(), release.namespace());
                ownership.stamp(desired.json());
                Change change = new Change(
                                resource.get(),
                                desired,
                                Optional.empty(),
                                target.policy().of(desired))
                        .declaredAsBefore(before.contains(object.json()));
                if (changes.put(change.id(), change) != null) {
                    context.events().warn(change.id() + " is declared twice; the last one counts");
                }
            }
        }
        return changes;
    }

    private Map<ObjectId, Dropped> dropped(
            List<KubeObject> former, Target target, RestMapper kinds, Set<ObjectId> desired) {
        Map<ObjectId, Dropped> dropped = new LinkedHashMap<>();
        for (KubeObject object : former) {
            kinds.served(object)
                    .filter(resource -> !object.name().isEmpty())
                    .ifPresent(resource ->
                            dropped.put(resource.identify(object, release.namespace()), new Dropped(resource, object)));
        }
        dropped.keySet().removeAll(desired);
        target.alongside().stream()
                .filter(object -> object.is("CustomResourceDefinition"))
                .map(KubeObject::id)
                .forEach(dropped::remove);
        return dropped;
    }

    private LiveObjects read(Collection<Change> desired, Map<ObjectId, Dropped> dropped) {
        Map<ObjectId, ApiResource> wanted = new HashMap<>();
        desired.forEach(change -> wanted.put(change.id(), change.resource()));
        dropped.forEach((id, former) -> wanted.put(id, former.resource()));
        return LiveObjects.read(context.cluster(), wanted);
    }

    /** The changes that this release may make, each beside its live object. */
    private List<Change> owned(
            Collection<Change> desired,
            LiveObjects live,
            Mode mode,
            Set<ObjectId> established,
            Map<ObjectId, String> faults) {
        List<Change> owned = new ArrayList<>();
        for (Change change : desired) {
            Optional<KubeObject> found = live.get(change.id());
            boolean foreign = found.isPresent() && !mayWrite(found.get(), mode, established);
            if (foreign && mode == Mode.STORED) {
                context.events().warn(change.id() + " no longer belongs to this release, and is left alone");
            } else if (foreign) {
                faults.put(change.id(), ownership.refusal(found.orElseThrow()));
            } else if (!faults.containsKey(change.id())) {
                owned.add(change.withLive(found));
            }
        }
        return owned;
    }

    /** What the last good revision had is ours even with its marks gone, unless another release has claimed it. */
    private boolean mayWrite(KubeObject live, Mode mode, Set<ObjectId> established) {
        return mode == Mode.TAKE_OWNERSHIP
                || ownership.mayAdopt(live)
                || (established.contains(live.id()) && (ownership.owns(live) || Ownership.isUnclaimed(live)));
    }
}
