package deploy.apply;

import deploy.common.DeployException;
import deploy.common.Words;
import deploy.manifest.ObjectId;
import deploy.policy.Dependency;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What must be applied, or ready, before each object may be applied. */
public final class Ordering {
    private record Needs(Set<ObjectId> applied, Set<ObjectId> ready) {
        static final Needs NONE = new Needs(Set.of(), Set.of());
    }

    private final Map<ObjectId, Needs> needs;

    private Ordering(Map<ObjectId, Needs> needs) {
        this.needs = needs;
    }

    /** Refuses a cycle or an unknown target. */
    public static Ordering of(List<Change> changes) {
        List<String> faults = new ArrayList<>();
        Ordering ordering = new Ordering(needs(changes, faults::add));
        ordering.findCycle(changes, faults::add);
        if (!faults.isEmpty()) {
            throw new DeployException(Words.faults(faults));
        }
        return ordering;
    }

    /** For a stored revision, which Helm may have deployed without looking at its annotations. */
    public static Ordering ofStored(List<Change> changes, Consumer<String> warn) {
        Ordering ordering = new Ordering(needs(changes, warn));
        List<String> cycles = new ArrayList<>();
        ordering.findCycle(changes, cycles::add);
        cycles.forEach(warn);
        return cycles.isEmpty() ? ordering : new Ordering(Map.of());
    }

    boolean allows(ObjectId id, Predicate<ObjectId> applied, Predicate<ObjectId> ready) {
        Needs own = needs.getOrDefault(id, Needs.NONE);
        return own.applied().stream().allMatch(applied) && own.ready().stream().allMatch(ready);
    }

    /** The objects whose readiness any of these wait for. */
    Set<ObjectId> awaitedBy(List<ObjectId> ids) {
        Set<ObjectId> awaited = new HashSet<>();
        ids.stream()
                .map(id -> needs.getOrDefault(id, Needs.NONE))
                .distinct()
                .forEach(each -> awaited.addAll(each.ready()));
        return awaited;
    }

    private static Map<ObjectId, Needs> needs(List<Change> changes, Consumer<String> fault) {
        Map<ObjectId, Needs> needs = new HashMap<>();
        // A dependency cancels the weight. Namespaces and CRDs go first unless they are told otherwise.
        TreeMap<Integer, List<ObjectId>> byWeight = changes.stream()
                .filter(change -> change.policy().after().isEmpty())
                .filter(change -> change.policy().weight().isPresent()
                        || !(change.id().is("Namespace") || change.id().is("CustomResourceDefinition")))
                .collect(Collectors.groupingBy(
                        change -> change.policy().weight().orElse(0),
                        TreeMap::new,
                        Collectors.mapping(Change::id, Collectors.toList())));
        Set<ObjectId> lighter = new HashSet<>();
        for (List<ObjectId> group : byWeight.values()) {
            Needs shared = new Needs(Set.of(), Set.copyOf(lighter));
            group.forEach(id -> needs.put(id, shared));
            lighter.addAll(group);
        }
        Map<Dependency, Set<ObjectId>> targets = new HashMap<>();
        for (Change change : changes) {
            Needs own = new Needs(new HashSet<>(), new HashSet<>());
            for (Dependency dependency : change.policy().after()) {
                Set<ObjectId> found = targets.computeIfAbsent(
                        dependency,
                        key -> changes.stream()
                                .filter(other -> key.target().test(other.desired()))
                                .map(Change::id)
                                .collect(Collectors.toSet()));
                if (found.isEmpty()) {
                    fault.accept(change.id() + " depends on " + dependency.target() + ", which is not in this release");
                }
                // A target such as "every Service" may include the object itself.
                found.stream()
                        .filter(id -> !id.equals(change.id()) || found.size() == 1)
                        .forEach((dependency.ready() ? own.ready() : own.applied())::add);
                needs.put(change.id(), own);
            }
        }
        return needs;
    }

    private void findCycle(List<Change> changes, Consumer<String> fault) {
        List<ObjectId> blocked = changes.stream().map(Change::id).collect(Collectors.toList());
        Set<ObjectId> done = new HashSet<>();
        boolean moved = true;
        while (moved) {
            moved = done.addAll(blocked.stream()
                    .filter(id -> allows(id, done::contains, done::contains))
                    .toList());
            blocked.removeIf(done::contains);
        }
        List<ObjectId> path = new ArrayList<>();
        if (blocked.isEmpty()) {
            return;
        }
        ObjectId next = blocked.get(0);
        while (!path.contains(next)) {
            path.add(next);
            Needs own = needs.getOrDefault(next, Needs.NONE);
            next = blocked.stream()
                    .filter(id -> own.applied().contains(id) || own.ready().contains(id))
                    .findFirst()
                    .orElseThrow();
        }
        path.add(next);
        fault.accept("the order has a cycle: "
                + path.subList(path.indexOf(next), path.size()).stream()
                        .map(ObjectId::toString)
                        .collect(Collectors.joining(" waits for ")));
    }
}
