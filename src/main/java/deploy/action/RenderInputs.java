package deploy.action;

import deploy.action.Upgrade.Entry;
import deploy.helm.RenderInput;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Json;
import java.util.Optional;

/** Decides what a render starts from. A release that has never succeeded may be tried again by either command. */
record RenderInputs(ReleaseId id, Upgrade.Options options, boolean reusesValues) {
    /** `install --replace` starts afresh, as in Helm. */
    Optional<InstallRetry> retry(History history) {
        return InstallRetry.after(history).filter(retry -> !options.replace());
    }

    RenderInput after(History history) {
        boolean succeeded = history.lastGood().isPresent();
        if (options.entry() == Entry.INSTALL
                && succeeded
                && !(options.replace() && !history.unfinished().isEmpty())) {
            throw new NameInUseException();
        }
        Optional<InstallRetry> retry = retry(history);
        if (options.entry() == Entry.UPGRADE && history.isAbsent()) {
            throw new DeployException("\"" + id.name() + "\" has no deployed releases");
        }
        if (options.replace()
                || history.isAbsent()
                || retry.filter(InstallRetry::followsRemoval).isPresent()) {
            return new RenderInput(id.name(), history.nextNumber(), true, Optional.empty());
        }
        Release previous = options.entry() == Entry.INSTALL
                ? blank()
                : read(history.lastGood().or(history::latest).orElseThrow());
        return new RenderInput(id.name(), history.nextNumber(), !succeeded && retry.isEmpty(), Optional.of(previous));
    }

    /** A damaged record is in the way only if its values are needed. */
    private Release read(Revision base) {
        try {
            return base.release();
        } catch (Revision.Unreadable e) {
            if (reusesValues) {
                throw new DeployException(
                        e.getMessage() + ". Its values cannot be reused: give them again, with --reset-values");
            }
            return blank();
        }
    }

    private Release blank() {
        return new Release(Json.object().put("namespace", id.namespace()));
    }
}
