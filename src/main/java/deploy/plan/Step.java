package deploy.plan;

import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;

/** A change, after the server's dry run. */
public sealed interface Step {
    ObjectChange change();

    record Unchanged(ObjectChange change, KubeObject current) implements Step {}

    /** A create or an update. */
    record Write(ObjectChange change, KubeObject result) implements Step {}

    /** The live object is deleted, or is already on its way out, and the new one is created when it has gone. */
    record Recreate(ObjectChange change, String reason) implements Step {}

    /** The dry run cannot tell, or refuses it for a reason that this release may cure. It is judged when it is applied. */
    record Deferred(ObjectChange change, String reason, Cause cause) implements Step {
        public enum Cause {
            NAMESPACE_IS_COMING,
            CRD_IS_CHANGING,
            OTHER
        }
    }

    record Refused(ObjectChange change, String reason) implements Step {}
}
