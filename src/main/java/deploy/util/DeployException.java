package deploy.util;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An error with a message written for the user. It is shown without a stack trace, and the exit code is 1. */
public class DeployException extends RuntimeException {
    public DeployException(String message) {
        super(message);
    }

    public DeployException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Wraps any other exception as a {@link Bug}, so that the run still records its failure and releases the lock. */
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
