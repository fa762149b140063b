package deploy.report;

import deploy.model.KubeObject;
import deploy.report.SecretValues.Occurrence;
import deploy.util.Lists;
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

    /** Redacts a message. A secret value is not masked where it is an object's name, or part of a name or word. */
    String message(String text) {
        return clean(text, (whole, found) -> isInName(whole, found, 0) || isInLongerWord(whole, found));
    }

    /** Redacts a pod's log or a field's value. A secret value is masked unless it is part of a longer name. */
    String content(String text) {
        return clean(text, (whole, found) -> isInName(whole, found, 1));
    }

    private String clean(String text, BiPredicate<String, Occurrence> spared) {
        // The text is masked twice, because stripping control characters can both break up a value and form one.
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
        int shortest = found.text().length() + longerBy;
        return Lists.any(names, name -> name.length() >= shortest && covers(name, text, found));
    }

    private static boolean covers(String name, String text, Occurrence found) {
        for (int at = name.indexOf(found.text()); at >= 0; at = name.indexOf(found.text(), at + 1)) {
            if (text.startsWith(name, found.start() - at)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a short value is only part of a longer word or number, as "test" is in "latest". */
    private static boolean isInLongerWord(String text, Occurrence found) {
        int type = Character.getType(found.text().charAt(0));
        boolean joinedBefore = found.start() > 0 && Character.getType(text.charAt(found.start() - 1)) == type;
        boolean joinedAfter = found.end() < text.length() && Character.getType(text.charAt(found.end())) == type;
        return (joinedBefore || joinedAfter) && SHORT_WORD.matcher(found.text()).matches();
    }
}
