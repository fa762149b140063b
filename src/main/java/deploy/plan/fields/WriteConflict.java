package deploy.plan.fields;

import deploy.util.DeployException;

/** A write that deploy itself refuses to make. */
public final class WriteConflict extends DeployException {
    public WriteConflict(String message) {
        super(message);
    }
}
