package deploy.execute;

import java.util.Map;
import deploy.model.ObjectId;
import deploy.health.UnhealthyException;

/** A canary has failed, so no workload that was running has been changed. */
public final class CanaryException extends UnhealthyException {
    CanaryException(String message, Map<ObjectId, ObjectId> workloads) {
        super(message, workloads);
    }
}
