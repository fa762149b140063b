package deploy.plan;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;

/** A change, after the server's dry run. */
public sealed interface Step {
    Change change();

    record Unchanged(Change change, KubeObject current) implements Step {}

    /** A create or an update. */
    record Write(Change change, KubeObject result) implements Step {}

    /** The live object is deleted, or is already on its way out, and the new one is created when it has gone. */
    record Recreate(Change change, String reason) implements Step {}

    /** The dry run cannot tell, or refuses it for a reason that this release may cure. It is judged when it is applied. */
    record Deferred(Change change, String reason, Cause cause) implements Step {
        public enum Cause {
            NAMESPACE_IS_COMING,
            CRD_IS_CHANGING,
            OTHER
        }
    }

    record Refused(Change change, String reason) implements Step {}
}
