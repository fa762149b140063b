package deploy.plan.delete;

import deploy.model.KubeObject;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A custom resource that is not ready, and whose operator may want the name of an object that leaves.
 *
 * @param complaints what its status says of things that exist already
 * @param overdue whether it is new to the release, and has used half of its time
 */
public record NameDemand(KubeObject resource, List<String> complaints, boolean overdue) {
    boolean mayWant(KubeObject leaving) {
        return isFor(leaving) || (overdue && isNamedAfterIt(leaving));
    }

    /** Whether the operator has said so, which also shows that it runs and is about to make its own. */
    boolean isFor(KubeObject leaving) {
        return isBeside(leaving) && complaints.stream().anyMatch(complaint -> mentions(complaint, leaving));
    }

    /** Operators name what they make after their resource. What a Rollout or a Secret's maker makes is known. */
    private boolean isNamedAfterIt(KubeObject leaving) {
        return isBeside(leaving)
                && !resource.podSpec().isObject()
                && Successors.secretMadeBy(resource).isEmpty()
                && !leaving.id().isCustom()
                && ("-" + leaving.name() + "-").contains("-" + resource.name() + "-");
    }

    private boolean isBeside(KubeObject leaving) {
        return resource.namespace().isEmpty() || resource.namespace().equals(leaving.namespace());
    }

    /** Whether the text has the object's kind and its whole name. */
    private static boolean mentions(String text, KubeObject object) {
        return text.toLowerCase(Locale.ROOT)
                        .replace(" ", "")
                        .contains(object.kind().toLowerCase(Locale.ROOT).replaceFirst("y$", ""))
                && Pattern.compile("(?<![\\w.-])" + Pattern.quote(object.name()) + "(?![\\w-])")
                        .matcher(text)
                        .find();
    }
}
