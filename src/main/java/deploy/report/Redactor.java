package deploy.report;

import deploy.model.KubeObject;
import deploy.report.SecretValues.Occurrence;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Takes Secrets' values and control characters out of text. Secrets often hold a user or host that is named like the
 * release. Masking it inside names would garble them, and give the value away to anyone who knows the names.
 */
final class Redactor {
    private static final Pattern SHORT_WORD = Pattern.compile("[a-z]{1,7}|\\d{1,7}");

    private final SecretValues secrets = new SecretValues();
    private final Set<String> names = new HashSet<>();

    private Function<KubeObject, Set<String>> harmless = secret -> Set.of();

    void unmask(Function<KubeObject, Set<String>> keys) {
        harmless = keys;
    }

    void learn(KubeObject object) {
        learnName(object.kind());
        learnName(object.name());
        learnName(object.namespace());
        // A release record is large, changes with each heartbeat, and is never printed.
        if (object.is("Secret") && !object.text("/type").equals("helm.sh/release.v1")) {
            object.at("/data").propertyNames().forEach(this::learnName);
            object.at("/stringData").propertyNames().forEach(this::learnName);
            secrets.learn(object, harmless.apply(object));
        }
    }

    void learnName(String name) {
        names.add(name);
    }

    /** For a sentence about the release: names and longer words stay whole. */
    String message(String text) {
        return clean(text, (whole, found) -> isInName(whole, found, 0) || isInLongerWord(whole, found));
    }

    /** For a pod's log or a field's value: only a name that is more than the value stays. */
    String content(String text) {
        return clean(text, (whole, found) -> isInName(whole, found, 1));
    }

    private String clean(String text, BiPredicate<String, Occurrence> spared) {
        // Masked before and after: stripping can both break a value and join one.
        String masked = mask(text, spared);
        String printable = Text.printable(masked);
        return printable.equals(masked) ? masked : mask(printable, spared);
    }

    private String mask(String text, BiPredicate<String, Occurrence> spared) {
        BitSet hidden = new BitSet();
        secrets.in(text).stream()
                .filter(found -> !spared.test(text, found))
                .forEach(found -> hidden.set(found.start(), found.end()));
        StringBuilder masked = new StringBuilder();
        int shown = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(shown)) {
            masked.append(text, shown, start).append("***");
            shown = hidden.nextClearBit(start);
        }
        return masked.append(text, shown, text.length()).toString();
    }

    private boolean isInName(String text, Occurrence found, int longerBy) {
        return names.stream()
                .filter(name -> name.length() >= found.text().length() + longerBy)
                .anyMatch(name -> covers(name, text, found));
    }

    private static boolean covers(String name, String text, Occurrence found) {
        for (int at = name.indexOf(found.text()); at >= 0; at = name.indexOf(found.text(), at + 1)) {
            if (text.startsWith(name, found.start() - at)) {
                return true;
            }
        }
        return false;
    }

    /** As "test" is in "latest", or 5432 in 154321. */
    private static boolean isInLongerWord(String text, Occurrence found) {
        int type = Character.getType(found.text().charAt(0));
        boolean joinedBefore = found.start() > 0 && Character.getType(text.charAt(found.start() - 1)) == type;
        boolean joinedAfter = found.end() < text.length() && Character.getType(text.charAt(found.end())) == type;
        return (joinedBefore || joinedAfter) && SHORT_WORD.matcher(found.text()).matches();
    }
}
