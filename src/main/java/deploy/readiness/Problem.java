package deploy.readiness;

import deploy.model.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One reason why an object is not ready.
 *
 * @param message does not name the pod, so that replicas with the same problem have the same message
 * @param budgetNote how much of the policy's allowance is used up; may be empty
 * @param missing the objects whose absence causes the problem, where they are known
 */
public record Problem(
        Reason reason,
        Signal signal,
        String message,
        String budgetNote,
        Advice advice,
        Optional<Site> site,
        List<MissingObject> missing) {
    /** How the policy treats a problem. */
    public sealed interface Signal {}

    /** Fails the object at once. */
    public record Final() implements Signal {}

    /**
     * A container has exited. Fails the object after too many exits.
     *
     * @param exits the exits of all the pod's containers since the apply
     * @param running whether the container has been restarted and is running
     * @param siblingStarting whether another container of the pod, or a peer of the pod, is still starting
     * @param runStartedAt when the run that exited began, by the cluster's clock
     */
    public record Counted(
            int exits, boolean running, boolean siblingStarting, ContainerHistory.Exit last, Instant runStartedAt)
            implements Signal {}

    /**
     * Fails the object if it lasts through the grace period.
     *
     * @param key problems with the same key share one grace period
     * @param mayResolve whether another part of the release could still provide what is missing
     */
    public record Persistent(String key, boolean mayResolve, Certainty certainty) implements Signal {}

    public enum Certainty {
        /** The error may be out of date. The grace period runs, but the object fails only if it recurs. */
        UNCONFIRMED,
        LIKELY,
        /** Nothing could cure the problem, so the grace period is short. */
        CERTAIN
    }

    /** A failure that the object already showed before the apply. It is final only if it goes away and comes back. */
    public record Preexisting() implements Signal {}

    /** Only the timeout fails the object. */
    public record Waiting() implements Signal {}

    public enum Log {
        NONE,
        THIS_RUN,
        PREVIOUS_RUN
    }

    /** The pod and container whose log and events explain the problem. The container is empty for the whole pod. */
    public record Site(KubeObject pod, String container, Log log) {}

    public static Problem of(Signal signal, String message, Advice advice) {
        return new Problem(Reason.OTHER, signal, message, "", advice, Optional.empty(), List.of());
    }

    public static Problem fatal(String message, String advice) {
        return of(new Final(), message, Advice.of(advice));
    }

    public static Problem persistent(String key, boolean mayResolve, String message, String advice) {
        return of(new Persistent(key, mayResolve, Certainty.LIKELY), message, Advice.of(advice));
    }

    public static Problem waiting(String message) {
        return of(new Waiting(), message, Advice.NONE);
    }

    public static Problem waiting(String message, String advice) {
        return of(new Waiting(), message, Advice.of(advice));
    }

    /** The text that is shown. */
    public String cause() {
        return message + budgetNote;
    }

    public Problem at(KubeObject pod, String container, Log log) {
        return new Problem(
                reason, signal, message, budgetNote, advice, Optional.of(new Site(pod, container, log)), missing);
    }

    public Problem atSiteOf(Problem other) {
        return new Problem(reason, signal, message, budgetNote, advice, other.site, missing);
    }

    public boolean isWaiting() {
        return signal instanceof Waiting;
    }

    public Problem with(Reason other) {
        return new Problem(other, signal, message, budgetNote, advice, site, missing);
    }

    public Problem asWaiting() {
        return with(new Waiting());
    }

    public Problem with(Signal other) {
        return new Problem(reason, other, message, budgetNote, advice, site, missing);
    }

    /** This {@link Persistent} problem, with why its error may be out of date. */
    public Problem unconfirmed(String why) {
        return signal instanceof Persistent persistent
                ? with(new Persistent(persistent.key(), persistent.mayResolve(), Certainty.UNCONFIRMED))
                        .adding(why)
                : this;
    }

    /** This problem as it counts while another object, which its pod may depend on, is still starting. */
    public Problem excused() {
        if (signal instanceof Counted counted) {
            return with(new Counted(counted.exits(), counted.running(), true, counted.last(), counted.runStartedAt()));
        }
        return signal instanceof Persistent persistent && persistent.mayResolve() ? asWaiting() : this;
    }

    public boolean isUnconfirmed() {
        return signal instanceof Persistent persistent && persistent.certainty() == Certainty.UNCONFIRMED;
    }

    public Problem withMessage(String other) {
        return new Problem(reason, signal, other, budgetNote, advice, site, missing);
    }

    public Problem withAdvice(Advice other) {
        return new Problem(reason, signal, message, budgetNote, other, site, missing);
    }

    public Problem lacking(List<MissingObject> objects) {
        return new Problem(reason, signal, message, budgetNote, advice, site, objects);
    }

    /** Adds a clause to the message, unless it is empty. */
    public Problem adding(String clause) {
        return clause.isEmpty() ? this : withMessage(message + "; " + clause);
    }

    public Problem withBudgetNote(String note) {
        return new Problem(reason, signal, message, note, advice, site, missing);
    }

    /** Orders problems by severity; the lowest rank is the worst. */
    public int rank() {
        return signal instanceof Final ? 0 : signal instanceof Counted ? 1 : signal instanceof Persistent ? 2 : 3;
    }
}
