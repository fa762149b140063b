package deploy.util;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A fault with a message written for the user: shown without a stack trace, with exit code 1. */
public class DeployException extends RuntimeException {
    public DeployException(String message) {
        super(message);
    }

    public DeployException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Anything but a DeployException is a bug, which must end the run in the same good order. */
    public static DeployException of(Throwable thrown) {
        return thrown instanceof DeployException expected ? expected : new Bug(thrown);
    }

    /** An unexpected exception, which is the cause. */
    public static final class Bug extends DeployException {
        private Bug(Throwable cause) {
            super("internal error: " + cause + ". Please report it, with the output of --debug", cause);
        }
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
