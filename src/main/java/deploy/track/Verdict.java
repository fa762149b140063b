package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.util.List;
import java.util.Set;

/** How a wait ended. */
public sealed interface Verdict {
    record Passed(Set<ObjectId> ready) implements Verdict {}

    /** These pods hold up their StatefulSet until they are deleted. Each is named once, and the wait can go on. */
    record Blocked(List<KubeObject> pods) implements Verdict {}

    record Failed(String message) implements Verdict {}
}
