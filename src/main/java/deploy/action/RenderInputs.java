package deploy.action;

import deploy.action.Upgrade.Entry;
import deploy.helm.ChartRequest;
import deploy.helm.RenderInput;
import deploy.plan.Plan;
import deploy.plan.Planner.Target;
import deploy.policy.Policy;
import deploy.prune.PruneCandidate;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Json;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what a render starts from. A release that has never succeeded may be tried again by either command. */
record RenderInputs(ReleaseSession session, Policy policy, Upgrade.Options options, ChartRequest request) {
    RenderInput after(History history) {
        String name = session.id().name();
        boolean succeeded = history.lastGood().isPresent();
        if (options.entry() == Entry.INSTALL && succeeded && !mayReplace(history)) {
            throw new NameInUseException();
        }
        if (options.entry() == Entry.UPGRADE && history.isAbsent()) {
            throw new DeployException("\"" + name + "\" has no deployed releases");
        }
        if (options.replace() || history.isAbsent()) {
            return new RenderInput(name, history.nextNumber(), true, Optional.empty());
        }
        Release previous = options.entry() == Entry.INSTALL
                ? blank()
                : read(history.lastGood().or(history::latest).orElseThrow());
        return new RenderInput(name, history.nextNumber(), !succeeded && !hasTakenHold(history), Optional.of(previous));
    }

    /**
     * Whether a failed install got as far as its Secrets. Templates must then see an upgrade, as under Helm: many make up
     * a password on an install and look it up otherwise, and a volume may already hold data under the first one.
     */
    private boolean hasTakenHold(History history) {
        if (history.unfinished().isEmpty()) {
            return false;
        }
        Plan left = session.planner().plan(Target.nothing(policy), history);
        return Stream.concat(left.stale().stream().map(PruneCandidate::id), left.kept().stream())
                .anyMatch(id -> id.is("Secret"));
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
            return blank();
        }
    }

    private Release blank() {
        return new Release(Json.object().put("namespace", session.id().namespace()));
    }
}
