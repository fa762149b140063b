package deploy.action;

import deploy.action.Upgrade.Entry;
import deploy.common.DeployException;
import deploy.common.Json;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.Revision;
import deploy.render.Basis;
import deploy.render.Request;
import java.util.Optional;

/** Decides what a render starts from. A release that has never succeeded is still being installed, by either command. */
record Bases(ReleaseId id, Upgrade.Options options, Request request) {
    Basis after(History history) {
        boolean installs = history.lastGood().isEmpty();
        if (options.entry() == Entry.INSTALL && !installs && !mayReplace(history)) {
            String reuse = options.helm3().getAsBoolean() ? "re-use" : "reuse";
            throw new DeployException("cannot " + reuse + " a name that is still in use");
        }
        if (options.entry() == Entry.UPGRADE && history.isAbsent()) {
            throw new DeployException("\"" + id.name() + "\" has no deployed releases");
        }
        if (options.entry() == Entry.INSTALL || history.isAbsent()) {
            return new Basis(id.name(), history.nextNumber(), true, Optional.empty());
        }
        Revision base = history.lastGood().or(history::latest).orElseThrow();
        return new Basis(id.name(), history.nextNumber(), installs, Optional.of(read(base)));
    }

    private boolean mayReplace(History history) {
        return options.replace() && !history.unfinished().isEmpty();
    }

    /** A damaged record is in the way only if its values are needed. */
    private Release read(Revision base) {
        try {
            return base.release();
        } catch (Revision.Unreadable e) {
            if (request.reusesValues()) {
                throw new DeployException(
                        e.getMessage() + ". Its values cannot be reused: give them again, with --reset-values");
            }
            return new Release(Json.object().put("namespace", id.namespace()));
        }
    }
}
