package deploy.plan;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;

/** A change, after the server's dry run. */
public sealed interface Step {
    Change change();

    record Unchanged(Change change, KubeObject current) implements Step {}

    /** A create or an update. */
    record Write(Change change, KubeObject result) implements Step {}

    record Recreate(Change change, String reason) implements Step {}

    /** Refused for now, for a reason that this release may cure. It is judged when it is applied. */
    record Deferred(Change change, String reason) implements Step {}

    record Refused(Change change, String reason) implements Step {}
}
