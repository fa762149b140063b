package deploy.execute;

import deploy.health.UnhealthyException;
import deploy.model.ObjectId;
import java.util.Map;

/** A canary has failed, so no workload that was running has been changed. */
public final class CanaryException extends UnhealthyException {
    CanaryException(String message, Map<ObjectId, ObjectId> workloads) {
        super(message, workloads);
    }
}
