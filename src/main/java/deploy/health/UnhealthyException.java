package deploy.health;

import deploy.model.ObjectId;
import deploy.util.DeployException;
import java.util.Map;

/** A check or a canary has failed. */
public class UnhealthyException extends DeployException {
    private final transient Map<ObjectId, ObjectId> workloads;

    /** @param workloads for each check or canary that has failed, the workload whose pod it was about */
    public UnhealthyException(String message, Map<ObjectId, ObjectId> workloads) {
        super(message);
        this.workloads = workloads;
    }

    public Map<ObjectId, ObjectId> workloads() {
        return workloads;
    }
}
