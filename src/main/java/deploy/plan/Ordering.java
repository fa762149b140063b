package deploy.plan;

import deploy.model.KindOrder;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.policy.Dependency;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What must be applied, or ready, before each object may be applied. */
public record Ordering(Map<ObjectId, Needs> needs) {
    record Needs(Set<ObjectId> applied, Set<ObjectId> ready) {
        static final Needs NONE = new Needs(Set.of(), Set.of());

        boolean includes(ObjectId id) {
            return applied.contains(id) || ready.contains(id);
        }
    }

    public static final Ordering NONE = new Ordering(Map.of());

    /** Refuses a cycle or an unknown target. */
    public static Ordering of(List<ObjectChange> changes) {
        List<String> faults = new ArrayList<>();
        Ordering ordering = new Ordering(needsOf(changes, faults::add));
        ordering.cycle(changes).ifPresent(faults::add);
        if (!faults.isEmpty()) {
            throw new DeployException(Words.faults(faults));
        }
        return ordering;
    }

    /** Only warns of faults, since Helm may have deployed a stored revision without looking at its annotations. */
    public static Ordering ofStored(List<ObjectChange> changes, Consumer<String> warn) {
        Ordering ordering = new Ordering(needsOf(changes, warn));
        Optional<String> cycle = ordering.cycle(changes);
        cycle.ifPresent(warn);
        return cycle.isEmpty() ? ordering : NONE;
    }

    public boolean allows(ObjectId id, Predicate<ObjectId> applied, Predicate<ObjectId> ready) {
        Needs own = needs.getOrDefault(id, Needs.NONE);
        return own.applied().stream().allMatch(applied) && own.ready().stream().allMatch(ready);
    }

    /** The objects that must be ready before some other is applied. */
    Set<ObjectId> awaited() {
        return awaitedBy(List.copyOf(needs.keySet()));
    }

    /** The changes in the order of their waits, and in Helm's order of kinds between two waits. */
    List<ObjectChange> sorted(List<ObjectChange> changes) {
        List<ObjectChange> sorted = new ArrayList<>();
        Set<ObjectId> done = new HashSet<>();
        while (true) {
            List<ObjectChange> rest = Lists.filter(changes, change -> !done.contains(change.id()));
            List<ObjectChange> wave = Lists.filter(rest, change -> allows(change.id(), done::contains, done::contains));
            if (wave.isEmpty()) {
                return sorted;
            }
            KindOrder.INSTALL.groups(wave, ObjectChange::id).forEach(sorted::addAll);
            wave.forEach(change -> done.add(change.id()));
        }
    }

    /** The objects whose readiness any of these wait for. */
    public Set<ObjectId> awaitedBy(List<ObjectId> ids) {
        Set<Needs> distinct = Set.copyOf(Lists.map(ids, id -> needs.getOrDefault(id, Needs.NONE)));
        return Set.copyOf(Lists.flatMap(distinct, Needs::ready));
    }

    /** Weights order the objects that have the same dependencies, so a subchart that waits keeps its inner order. */
    private static Map<ObjectId, Needs> needsOf(List<ObjectChange> changes, Consumer<String> fault) {
        Map<Set<Dependency>, List<ObjectChange>> alike = changes.stream()
                .collect(Collectors.groupingBy(
                        change -> Set.copyOf(change.policy().after()), LinkedHashMap::new, Collectors.toList()));
        Map<ObjectId, Needs> needs = new HashMap<>();
        alike.forEach((dependencies, group) -> {
            Needs shared = resolve(group, changes, fault);
            Set<ObjectId> ready = new HashSet<>(shared.ready());
            group.forEach(change -> needs.put(change.id(), shared));
            for (List<ObjectId> sameWeight : byWeight(group)) {
                Needs withLighter = new Needs(shared.applied(), Set.copyOf(ready));
                sameWeight.forEach(id -> needs.put(id, withLighter));
                ready.addAll(sameWeight);
            }
        });
        return needs;
    }

    /** What the dependencies of this group, the same for all its members, point at. */
    private static Needs resolve(List<ObjectChange> group, List<ObjectChange> all, Consumer<String> fault) {
        Set<ObjectId> members = new LinkedHashSet<>(Lists.map(group, ObjectChange::id));
        Needs needs = new Needs(new HashSet<>(), new HashSet<>());
        for (Dependency dependency : group.get(0).policy().after()) {
            List<ObjectChange> matching =
                    Lists.filter(all, other -> dependency.target().test(other.desired()));
            List<ObjectId> targets = Lists.map(matching, ObjectChange::id);
            if (targets.isEmpty()) {
                fault.accept("%s would wait for %s, which is not in this release (hooks do not count)"
                        .formatted(Words.some(members), dependency.target()));
            }
            // A target such as "every Service" may include the objects that wait for it.
            List<ObjectId> others = Lists.filter(targets, id -> !members.contains(id));
            (dependency.ready() ? needs.ready() : needs.applied()).addAll(others.isEmpty() ? targets : others);
        }
        return needs;
    }

    /** Groups the objects by weight, lightest first. Namespaces and CRDs wait for no weight unless they are given one. */
    private static Collection<List<ObjectId>> byWeight(List<ObjectChange> group) {
        Map<Integer, List<ObjectId>> byWeight = new TreeMap<>();
        for (ObjectChange change : group) {
            OptionalInt weight = change.policy().weight();
            if (weight.isPresent() || !change.desired().isAny("Namespace", "CustomResourceDefinition")) {
                byWeight.computeIfAbsent(weight.orElse(0), key -> new ArrayList<>())
                        .add(change.id());
            }
        }
        return byWeight.values();
    }

    private Optional<String> cycle(List<ObjectChange> changes) {
        List<ObjectId> blocked = new ArrayList<>(Lists.map(changes, ObjectChange::id));
        blocked.removeAll(sorted(changes).stream().map(ObjectChange::id).collect(Collectors.toSet()));
        if (blocked.isEmpty()) {
            return Optional.empty();
        }
        List<ObjectId> path = new ArrayList<>();
        ObjectId next = blocked.get(0);
        while (!path.contains(next)) {
            path.add(next);
            Needs own = needs.getOrDefault(next, Needs.NONE);
            next = Lists.first(blocked, own::includes).orElseThrow();
        }
        path.add(next);
        List<String> cycle = Lists.map(path.subList(path.indexOf(next), path.size()), ObjectId::toString);
        return Optional.of("the order has a cycle: " + String.join(" waits for ", cycle));
    }
}
