package deploy.apply;

import deploy.common.DeployException;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.ReleaseId;
import deploy.release.Revision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    private final Context context;
    private final ReleaseId release;
    private final Ownership ownership;

    public Planner(Context context, ReleaseId release) {
        this.context = context;
        this.release = release;
        this.ownership = new Ownership(release);
    }

    public Plan plan(Target target, History history) {
        List<KubeObject> former = history.inForce().stream()
                .flatMap(revision -> declared(revision).stream())
                .toList();
        context.events().conceal(former);
        context.discovery()
                .prefetch(Stream.concat(target.objects().stream(), former.stream())
                        .map(KubeObject::apiVersion)
                        .collect(Collectors.toSet()));
        Kinds kinds = new Kinds(
                context.discovery(),
                Stream.concat(target.objects().stream(), target.alongside().stream())
                        .toList());
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        Map<ObjectId, Change> changes = desired(target, kinds, faults);

        Map<ObjectId, Resource> dropped = new LinkedHashMap<>();
        Map<ObjectId, Boolean> keptByManifest = new HashMap<>();
        for (KubeObject object : former) {
            kinds.served(object).filter(resource -> !object.name().isEmpty()).ifPresent(resource -> {
                ObjectId id = resource.identify(object, release.namespace());
                if (!changes.containsKey(id) && !faults.containsKey(id)) {
                    dropped.put(id, resource);
                    keptByManifest.put(id, Ownership.isKept(object));
                }
            });
        }
        target.alongside().stream()
                .filter(object -> object.is("CustomResourceDefinition"))
                .map(KubeObject::id)
                .forEach(dropped::remove);

        Map<ObjectId, Resource> wanted = new HashMap<>(dropped);
        changes.forEach((id, change) -> wanted.put(id, change.resource()));
        LiveObjects live = LiveObjects.read(context.cluster(), wanted);
        context.events().conceal(live.found().values());

        Set<ObjectId> established =
                identities(history.lastGood().map(this::declared).orElse(List.of()));
        List<Change> allowed = new ArrayList<>();
        for (Change change : changes.values()) {
            Optional<KubeObject> found = live.get(change.id());
            Optional<String> fault = Optional.ofNullable(live.unreadable().get(change.id()))
                    .or(() -> found.filter(object -> !mayWrite(object, target.mode(), established))
                            .map(ownership::refusal));
            if (fault.isEmpty()) {
                allowed.add(change.withLive(found));
            } else if (target.mode() == Mode.STORED && found.isPresent()) {
                context.events().warn(change.id() + " no longer belongs to this release, and is left alone");
            } else {
                faults.put(change.id(), fault.get());
            }
        }

        Set<String> staying = allowed.stream()
                .flatMap(change -> change.live().stream())
                .map(KubeObject::uid)
                .collect(Collectors.toSet());
        Set<String> namespacesInUse =
                changes.keySet().stream().map(ObjectId::namespace).collect(Collectors.toSet());
        List<Stale> stale = new ArrayList<>();
        List<ObjectId> kept = new ArrayList<>();
        dropped.forEach((id, resource) -> {
            Optional.ofNullable(live.unreadable().get(id)).ifPresent(why -> faults.put(id, why));
            live.get(id)
                    .filter(object -> ownership.owns(object) && !staying.contains(object.uid()))
                    .ifPresent(object -> {
                        if (Ownership.isKept(object) || keptByManifest.getOrDefault(id, false)) {
                            kept.add(id);
                        } else if (id.is("Namespace")
                                && (namespacesInUse.contains(id.name())
                                        || (!changes.isEmpty() && id.name().equals(release.namespace())))) {
                            context.events()
                                    .warn(id + " has left the chart, but the release still lives in it, so it stays");
                        } else {
                            stale.add(new Stale(resource, object));
                        }
                    });
        });
        return new Plan(new Autoscalers(context.cluster(), ownership).yieldReplicas(allowed), stale, kept, faults);
    }

    /** What these objects are in the cluster. Those of a kind that it no longer serves are left out. */
    public Set<ObjectId> identities(List<KubeObject> declared) {
        Kinds kinds = new Kinds(context.discovery(), List.of());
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

    private Map<ObjectId, Change> desired(Target target, Kinds kinds, Map<ObjectId, String> faults) {
        Map<ObjectId, Change> changes = new LinkedHashMap<>();
        for (KubeObject object : target.objects()) {
            Optional<Resource> resource = kinds.exact(object)
                    .or(() -> target.mode() == Mode.STORED ? kinds.served(object) : Optional.empty());
            if (resource.isEmpty() && target.mode() == Mode.STORED) {
                context.events().warn(object.id() + " is passed over: the cluster no longer serves its kind");
            } else if (resource.isEmpty()) {
                faults.put(object.id(), Kinds.unknown(object));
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
                        target.policy().of(desired));
                if (changes.put(change.id(), change) != null) {
                    context.events().warn(change.id() + " is declared twice; the last one counts");
                }
            }
        }
        return changes;
    }

    /** What the last good revision had is ours even with its marks gone, unless another release has claimed it. */
    private boolean mayWrite(KubeObject live, Mode mode, Set<ObjectId> established) {
        return mode == Mode.TAKE_OWNERSHIP
                || ownership.mayAdopt(live)
                || (established.contains(live.id()) && (ownership.owns(live) || Ownership.isUnclaimed(live)));
    }
}
