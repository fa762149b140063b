package deploy.util;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiPredicate;

/** Matches the items of two lists one to one. */
public final class Pairing {
    private Pairing() {}

    /** @param signs that two items belong together, from the surest to the weakest; each applies to what is still unpaired */
    public static <T> IdentityHashMap<T, T> of(List<T> these, List<T> those, List<BiPredicate<T, T>> signs) {
        IdentityHashMap<T, T> pairs = new IdentityHashMap<>();
        List<T> unpaired = new ArrayList<>(those);
        for (BiPredicate<T, T> sign : signs) {
            for (T one : these) {
                for (int i = 0; i < unpaired.size() && !pairs.containsKey(one); i++) {
                    if (sign.test(one, unpaired.get(i))) {
                        pairs.put(one, unpaired.remove(i));
                    }
                }
            }
        }
        return pairs;
    }
}
