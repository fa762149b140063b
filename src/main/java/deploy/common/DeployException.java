package deploy.common;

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

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
