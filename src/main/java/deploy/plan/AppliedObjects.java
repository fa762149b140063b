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
import deploy.release.Revision;
import deploy.report.Events;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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

    /** The revisions since the last good one whose objects may have been written. */
    private final List<Revision> written;

    private final Set<ObjectId> foundByFirst;

    AppliedObjects(History history, RestMapper mapper, String namespace, Events events) {
        this.history = history;
        this.mapper = mapper;
        this.namespace = namespace;
        this.events = events;
        this.written = Lists.filter(
                history.sinceLastGood(), each -> each.recoveryState().stage().wroteObjects());
        this.foundByFirst =
                written.isEmpty() ? Set.of() : written.get(0).recoveryState().found();
    }

    /** The revision's objects. A damaged record gives none, with a warning. */
    static List<KubeObject> declared(Revision revision, Events events) {
        try {
            return revision.declared();
        } catch (Revision.Unreadable e) {
            events.warn(e.getMessage() + ". Objects that only it names are left alone");
            return List.of();
        }
    }

    /** The revision's objects, without those of a kind that the cluster no longer serves. */
    public Set<ObjectId> idsOf(Revision revision) {
        return of(revision).keySet();
    }

    @Override
    public Set<ObjectId> lastGoodObjects() {
        return history.lastGood().map(this::idsOf).orElse(Set.of());
    }

    /**
     * The objects that are the release's whatever their annotations. As in Helm, they are those of the last good revision
     * or, while there is none, of the failed one before this. For a rollback, an uninstalled revision counts too.
     */
    Set<ObjectId> claimed(boolean rollback) {
        Optional<Revision> latest = history.latest().filter(revision -> rollback || !isUninstalled(revision));
        return history.lastGood().or(() -> latest).map(this::idsOf).orElse(Set.of());
    }

    private static boolean isUninstalled(Revision revision) {
        return revision.status().isRemoved() || revision.recoveryState().stage() == Stage.UNINSTALLED;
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
     * The revisions before the last good one, if Helm made it, that may tell what deploy retained. They go back to a good
     * one that still has its recovery state. Helm's own failed revisions are left out, since they retained nothing.
     */
    List<Revision> beforeHelmsTurn() {
        Optional<Revision> byHelm = history.lastGood().filter(good -> !hasNotes(good));
        int turn = byHelm.map(Revision::number).orElse(0);
        int first = history.last(revision -> revision.number() < turn
                        && (revision.status().isRemoved() || (revision.status().isGood() && hasNotes(revision))))
                .map(revision -> revision.number() + (revision.status().isRemoved() ? 1 : 0))
                .orElse(0);
        List<Revision> between =
                Lists.filter(history.revisions(), each -> each.number() >= first && each.number() < turn);
        return Lists.filter(between, revision -> revision.status().isGood() || hasNotes(revision));
    }

    static boolean hasNotes(Revision revision) {
        return !revision.recoveryState().equals(RecoveryState.NONE);
    }

    @Override
    public boolean hadAsHook(KubeObject live) {
        return !hooksThatMade(live, history.revisions()).isEmpty();
    }

    List<JsonNode> hooksThatMade(KubeObject live, List<Revision> revisions) {
        List<KubeObject> hooks = Lists.flatMap(revisions, Revision::hookObjects);
        List<KubeObject> ofKind =
                Lists.mapPresent(Lists.filter(hooks, hook -> hook.kind().equals(live.kind())), this::prepare);
        return Lists.map(Lists.filter(ofKind, hook -> Hook.made(hook, live)), KubeObject::json);
    }

    /** Each distinct declaration of a hook's object in these revisions, oldest first. */
    List<KubeObject> hooksOf(List<Revision> revisions) {
        return Lists.mapPresent(new LinkedHashSet<>(Lists.flatMap(revisions, Revision::hookObjects)), this::prepare);
    }

    private Optional<KubeObject> prepare(KubeObject hook) {
        return mapper.served(hook).map(kind -> Normaliser.prepare(hook, kind, namespace));
    }

    @Override
    public Set<ObjectId> unready() {
        return Set.copyOf(Lists.flatMap(
                history.unfinished(), revision -> revision.recoveryState().unready()));
    }

    @Override
    public boolean onlyFailedWith(ObjectId id) {
        List<Revision> knowing =
                Lists.filter(history.revisions(), revision -> of(revision).containsKey(id));
        // A revision that only retained the object has a stub of it, without a spec.
        return !knowing.isEmpty()
                && !knowing.get(0).recoveryState().found().contains(id)
                && knowing.stream()
                        .filter(history.succeeded()::contains)
                        .flatMap(good -> of(good).getOrDefault(id, List.of()).stream())
                        .noneMatch(each -> each.object().json().has("spec"));
    }

    /** Each way in which the revisions that were applied declared their objects. */
    List<KubeObject> all() {
        List<List<Declared>> versions = Lists.flatMap(written, each -> of(each).values());
        return Lists.flatMap(versions, ofOneObject -> Lists.map(ofOneObject, Declared::object));
    }

    LastApplied lastApplied(ObjectId id) {
        List<JsonNode> declarations = new ArrayList<>();
        for (Declared each : Lists.flatMap(written, revision -> of(revision).getOrDefault(id, List.of()))) {
            declarations.add(each.object().json());
        }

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
        List<JsonNode> recent = hooksThatMade(live, history.sinceLastGood());
        List<JsonNode> declarations = recent.isEmpty() ? hooksThatMade(live, history.revisions()) : recent;
        return declarations.isEmpty() ? Optional.empty() : Optional.of(LastApplied.adopted(declarations));
    }

    private synchronized Map<ObjectId, List<Declared>> of(Revision revision) {
        return byRevision.computeIfAbsent(revision, this::index);
    }

    private Map<ObjectId, List<Declared>> index(Revision revision) {
        return Lists.mapPresent(declared(revision, events), this::normalise).stream()
                .collect(Collectors.groupingBy(each -> each.object().id(), LinkedHashMap::new, Collectors.toList()));
    }

    Optional<Declared> normalise(KubeObject object) {
        return mapper.served(object)
                .filter(resource -> !object.name().isEmpty())
                .map(resource -> new Declared(resource, Normaliser.prepare(object, resource, namespace)));
    }
}
