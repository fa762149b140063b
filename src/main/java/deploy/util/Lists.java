package deploy.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Filters, maps and joins lists without the noise of streams. Each result is unmodifiable. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> test) {
        return items.stream().filter(test).toList();
    }

    public static <T, R> List<R> map(Collection<T> items, Function<? super T, R> change) {
        return items.stream().map(change).toList();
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
