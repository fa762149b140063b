package deploy.e2e;

import java.nio.file.Path;

/** What {@code scripts/sandbox up} provides. The tests never look at the developer's own KUBECONFIG. */
public final class Sandbox {
    /** Busybox, with the tags 1, 2 and 3. It serves HTTP on port 80 by default. Any other tag is "not found". */
    public static final String IMAGE = "localhost:5000/busybox";

    private Sandbox() {}

    public static Path kubeconfig() {
        return exported("SANDBOX_KUBECONFIG");
    }

    static Path exported(String variable) {
        String value = System.getenv(variable);
        if (value == null || value.isEmpty()) {
            throw new IllegalStateException(
                    variable + " is not set: use scripts/test, or first run eval \"$(scripts/sandbox up)\"");
        }
        return Path.of(value);
    }
}
