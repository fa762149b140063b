package deploy.health;

import deploy.model.ObjectId;
import deploy.policy.Check;
import java.util.Optional;

/**
 * A check of a plan.
 *
 * @param id its name in the log and the reports
 * @param backend where a check of a Service sends its requests
 */
public record DueCheck(ObjectId id, Check check, Optional<ServiceBackend> backend) {
    public static final String KIND = "Check";

    /** What the check does, for the plan. */
    public String description() {
        if (backend.isPresent()) {
            return "asks each new pod behind " + backend.get().service() + " at port "
                    + backend.get().targetPort();
        }
        return check instanceof Check.OfCommand
                ? "runs once the release is ready: " + check
                : "is asked once the release is ready";
    }
}
