package deploy.kube;

import deploy.util.DeployException;

/** The login plugin has been failing for so long that waiting is no use. It ends the run. */
public final class LoginException extends DeployException {
    public LoginException(DeployException failure) {
        super(failure.getMessage(), failure);
    }
}
