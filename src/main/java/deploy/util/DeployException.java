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
        if (thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError) {
            return outOfMemory();
        }
        return thrown instanceof DeployException expected ? expected : new Bug(thrown);
    }

    public static DeployException outOfMemory() {
        return new DeployException(
                "out of memory: the heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MB is full. Give the job more memory, or split the release");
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
