package deploy.plan;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.LastApplied;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.Stage;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a release's revisions have declared, by the identity that each object has in the cluster. */
public final class AppliedObjects implements ReleaseObjects.Past {
    record Declared(ApiResource resource, KubeObject object) {}

    private final History history;
    private final RestMapper mapper;
    private final String namespace;
    private final Events events;
    private final Map<Revision, Map<ObjectId, List<Declared>>> byRevision = new HashMap<>();

    /** The revisions in force whose objects may have been written. */
    private final List<Revision> written;

    private final Set<ObjectId> foundByFirst;

    AppliedObjects(History history, RestMapper mapper, String namespace, Events events) {
        this.history = history;
        this.mapper = mapper;
        this.namespace = namespace;
        this.events = events;
        this.written = history.sinceLastGood().stream()
                .filter(revision -> revision.recoveryState().stage().wroteObjects())
                .toList();
        this.foundByFirst = written.stream()
                .findFirst()
                .map(first -> first.recoveryState().found())
                .orElse(Set.of());
    }

    /** Nothing, with a warning, for a damaged record. */
    static List<KubeObject> declared(Revision revision, Events events) {
        try {
            return revision.declared();
        } catch (Revision.Unreadable e) {
            events.warn(e.getMessage() + ". Objects that only it names are left alone");
            return List.of();
        }
    }

    /** Without those of a kind that the cluster no longer serves. */
    public Set<ObjectId> idsOf(Revision revision) {
        return of(revision).keySet();
    }

    @Override
    public Set<ObjectId> lastGoodObjects() {
        return history.lastGood().map(this::idsOf).orElse(Set.of());
    }

    /**
     * As in Helm, those of the last good revision or, while there is none, of the failed one before this. For a rollback,
     * an uninstalled one counts too.
     */
    Set<ObjectId> claimed(boolean rollback) {
        return history.lastGood()
                .or(() -> history.latest()
                        .filter(latest -> rollback
                                || (!latest.status().isRemoved()
                                        && latest.recoveryState().stage() != Stage.UNINSTALLED)))
                .map(this::idsOf)
                .orElse(Set.of());
    }

    /** The latest declaration of each object that may be in the cluster. */
    Map<ObjectId, Declared> latest() {
        return latestOf(history.sinceLastGood());
    }

    Map<ObjectId, Declared> latestOf(List<Revision> revisions) {
        Map<ObjectId, Declared> latest = new LinkedHashMap<>();
        revisions.forEach(revision -> of(revision).forEach((id, all) -> latest.put(id, all.get(all.size() - 1))));
        return latest;
    }

    /**
     * If Helm made the last good revision, the earlier ones that may know of what was kept: back to a good one that
     * still has its notes. What Helm's own failed revisions left was never kept by us.
     */
    List<Revision> beforeHelmsTurn() {
        int turn = history.lastGood()
                .filter(good -> !hasNotes(good))
                .map(Revision::number)
                .orElse(0);
        int first = history.last(revision -> revision.number() < turn
                        && (revision.status().isRemoved() || (revision.status().isGood() && hasNotes(revision))))
                .map(revision -> revision.number() + (revision.status().isRemoved() ? 1 : 0))
                .orElse(0);
        return history.revisions().stream()
                .filter(revision -> revision.number() >= first && revision.number() < turn)
                .filter(revision -> revision.status().isGood() || hasNotes(revision))
                .toList();
    }

    private static boolean hasNotes(Revision revision) {
        return !revision.recoveryState().equals(RecoveryState.NONE);
    }

    @Override
    public boolean hadAsHook(KubeObject live) {
        return history.revisions().stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(hook -> hook.kind().equals(live.kind()))
                .flatMap(hook -> hook.objects().stream())
                .flatMap(hook -> mapper.served(hook).map(kind -> Normaliser.prepare(hook, kind, namespace)).stream())
                .anyMatch(hook -> Hook.made(hook, live));
    }

    @Override
    public boolean onlyFailedWith(ObjectId id) {
        List<Revision> knowing = history.revisions().stream()
                .filter(revision -> of(revision).containsKey(id))
                .toList();
        // The stub of what a revision has only kept has no spec.
        return !knowing.isEmpty()
                && !knowing.get(0).recoveryState().found().contains(id)
                && knowing.stream()
                        .filter(history.succeeded()::contains)
                        .flatMap(good -> of(good).getOrDefault(id, List.of()).stream())
                        .noneMatch(each -> each.object().json().has("spec"));
    }

    /** Each way in which the revisions that were applied declared their objects. */
    List<KubeObject> all() {
        return written.stream()
                .flatMap(revision -> of(revision).values().stream())
                .flatMap(List::stream)
                .map(Declared::object)
                .toList();
    }

    static RetainedObjects leftovers(List<Revision> revisions) {
        List<RetainedObjects> all = revisions.stream()
                .map(revision -> revision.recoveryState().leftovers())
                .toList();
        return new RetainedObjects(
                all.stream().flatMap(each -> each.objects().stream()).toList(),
                all.stream().flatMap(each -> each.passwords().stream()).collect(Collectors.toSet()));
    }

    LastApplied lastApplied(ObjectId id) {
        List<JsonNode> declarations = new ArrayList<>();
        written.forEach(revision -> of(revision)
                .getOrDefault(id, List.of())
                .forEach(each -> declarations.add(each.object().json())));

        boolean fromTheStart = history.lastGood().isPresent()
                ? lastGoodObjects().contains(id)
                : !declarations.isEmpty() && !foundByFirst.contains(id);
        if (!fromTheStart) {
            declarations.add(MissingNode.getInstance());
        }
        return new LastApplied(declarations);
    }

    @Override
    public Optional<LastApplied> asHook(KubeObject live) {
        if (live.annotation("helm.sh/hook").isEmpty()) {
            return Optional.empty();
        }
        List<JsonNode> declarations = new ArrayList<>(List.of(MissingNode.getInstance()));
        for (List<Revision> revisions : List.of(history.sinceLastGood(), history.revisions())) {
            revisions.stream()
                    .flatMap(revision -> revision.hooks().stream())
                    .filter(hook -> hook.name().equals(live.name()))
                    .flatMap(hook -> hook.objects().stream())
                    .flatMap(object -> normalise(object).stream())
                    .filter(hook -> hook.object().id().equals(live.id()))
                    .forEach(hook -> declarations.add(hook.object().json()));
            if (declarations.size() > 1) {
                return Optional.of(new LastApplied(declarations));
            }
        }
        return Optional.empty();
    }

    private synchronized Map<ObjectId, List<Declared>> of(Revision revision) {
        return byRevision.computeIfAbsent(
                revision,
                key -> declared(revision, events).stream()
                        .flatMap(object -> normalise(object).stream())
                        .collect(Collectors.groupingBy(
                                each -> each.object().id(), LinkedHashMap::new, Collectors.toList())));
    }

    Optional<Declared> normalise(KubeObject object) {
        return mapper.served(object)
                .filter(resource -> !object.name().isEmpty())
                .map(resource -> new Declared(resource, Normaliser.prepare(object, resource, namespace)));
    }
}
