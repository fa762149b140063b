package deploy.kube;

import java.util.function.BooleanSupplier;

/** Holds back a run's writes while its lock on the release is in doubt. */
public final class WriteFence {
    private volatile BooleanSupplier open = () -> true;

    public void openOnlyWhile(BooleanSupplier condition) {
        open = condition;
    }

    public void lift() {
        open = () -> true;
    }

    boolean isOpen() {
        return open.getAsBoolean();
    }
}
