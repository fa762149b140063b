package deploy.action;

import deploy.util.DeployException;

/** An install of a release that exists. Helm 3 and 4 spell this error differently. */
public final class NameInUseException extends DeployException {
    NameInUseException() {
        super("cannot reuse a name that is still in use");
    }
}
