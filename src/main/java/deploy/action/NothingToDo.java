package deploy.action;

import deploy.release.Release;
import deploy.report.Event;
import deploy.util.DeployException;

/** Ends a run before its lock, because the deployed revision is already the one that it would make. */
final class NothingToDo extends DeployException {
    private final transient Release deployed;

    NothingToDo(Release deployed, String state) {
        super(state);
        this.deployed = deployed;
    }

    Event.Started started() {
        return new Event.Started(deployed.name(), deployed.namespace(), deployed.revision());
    }

    RunResult.Deployed result() {
        return new RunResult.Deployed(deployed, false, getMessage());
    }
}
