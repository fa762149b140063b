package deploy.execute;

import deploy.track.Verdict;
import deploy.util.DeployException;

/** A wait that ended in a failure or a timeout. */
public final class NotReadyException extends DeployException {
    private final transient Verdict.Failed verdict;

    NotReadyException(Verdict.Failed verdict) {
        super(verdict.message());
        this.verdict = verdict;
    }

    public Verdict.Failed verdict() {
        return verdict;
    }
}
