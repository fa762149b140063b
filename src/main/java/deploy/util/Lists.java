package deploy.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** One step on a list, where a whole stream pipeline would only be noise. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> test) {
        return items.stream().filter(test).toList();
    }

    public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> change) {
        return items.stream().<R>map(change).toList();
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<? super T, ? extends Collection<R>> change) {
        return items.stream().flatMap(item -> change.apply(item).stream()).toList();
    }

    /** Maps the items, and leaves out those with an empty result. */
    public static <T, R> List<R> mapPresent(Collection<T> items, Function<? super T, Optional<R>> change) {
        return items.stream().flatMap(item -> change.apply(item).stream()).toList();
    }

    public static <T> List<T> sorted(Collection<T> items, Comparator<? super T> order) {
        return items.stream().sorted(order).toList();
    }

    public static <T> Optional<T> first(Collection<T> items, Predicate<? super T> test) {
        return items.stream().filter(test).findFirst();
    }

    public static <T> Optional<T> last(Collection<T> items, Predicate<? super T> test) {
        return items.stream().filter(test).reduce((earlier, later) -> later);
    }

    public static <T> boolean any(Collection<T> items, Predicate<? super T> test) {
        return items.stream().anyMatch(test);
    }

    public static <T> boolean none(Collection<T> items, Predicate<? super T> test) {
        return !any(items, test);
    }

    /** Groups by key, keeping the order in which the keys first appear. */
    public static <T> List<List<T>> groups(Collection<T> items, Function<? super T, ?> key) {
        Map<Object, List<T>> groups = new LinkedHashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(key.apply(item), first -> new ArrayList<>()).add(item);
        }
        return List.copyOf(groups.values());
    }

    @SafeVarargs
    public static <T> List<T> concat(Collection<? extends T>... parts) {
        List<T> all = new ArrayList<>();
        for (Collection<? extends T> part : parts) {
            all.addAll(part);
        }
        return Collections.unmodifiableList(all);
    }
}
