package deploy.policy;

import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The objects that --skip leaves out of the verdict.
 *
 * @param shared whether they were named for a whole pipeline, so that some may be another release's
 */
public record Skips(List<Match> matches, boolean shared) {

    /** KIND/NAME with an optional group, as kubectl prints it: deployment.apps/web. */
    private static final Pattern KIND_AND_NAME = Pattern.compile("([A-Za-z0-9]++)\\.?([a-z0-9.-]*)/([^/,\\s]+)");

    /** Throws IllegalArgumentException, saying what was expected. */
    public static Match parse(String text) {
        Matcher parts = KIND_AND_NAME.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected KIND/NAME, such as Deployment/web");
        }
        return new Match(parts.group(2), parts.group(1), "", parts.group(3), "");
    }

    boolean has(KubeObject object) {
        return matches.stream().anyMatch(match -> match.test(object));
    }

    /** Refuses a name that matches nothing, since the object that was meant would still be judged. */
    public void check(List<KubeObject> objects, Consumer<String> warn) {
        List<Match> unmatched = Lists.filter(matches, match -> Lists.none(objects, match::test));
        List<String> faults = Lists.map(unmatched, match -> fault(match, objects));
        if (!shared && !faults.isEmpty()) {
            throw new DeployException(Words.faults(faults));
        }
        faults.forEach(warn);
    }

    private static String fault(Match match, List<KubeObject> objects) {
        List<KubeObject> alike = Lists.filter(
                objects, each -> each.name().equals(match.name()) || each.kind().equalsIgnoreCase(match.kind()));
        String hint = alike.isEmpty() ? "" : ", which has " + Words.some(alike);
        return "--skip " + match.kind() + "/" + match.name() + " matches no object of this release" + hint;
    }
}
