package deploy.action;

import deploy.common.DeployException;
import deploy.report.Event.Outcome;

/** The end of a run that had begun to change the release. */
public final class Failure extends DeployException {
    private final Outcome outcome;
    private final String state;

    Failure(Outcome outcome, String message, String state, DeployException cause) {
        super(message, cause);
        this.outcome = outcome;
        this.state = state;
    }

    public Outcome outcome() {
        return outcome;
    }

    /** Which revision runs now, and whether it is healthy. */
    public String state() {
        return state;
    }
}
