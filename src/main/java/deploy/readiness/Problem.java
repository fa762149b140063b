package deploy.readiness;

import deploy.model.KubeObject;
import java.util.Optional;

/** One reason why an object is not ready. The cause does not name the pod, so that replicas share it. */
public record Problem(Signal signal, String cause, String advice, Optional<Site> site) {
    public sealed interface Signal {}

    /** Will not mend. */
    public record Final() implements Signal {}

    /**
     * A container has exited.
     *
     * @param exits of the whole pod, since the apply
     * @param running whether the container is having another try
     * @param neighbourStarting whether another container of the pod is still on its way up
     */
    public record Counted(int exits, boolean running, boolean neighbourStarting) implements Signal {}

    /** @param mayArrive whether another part of the release could yet provide what is missing */
    public record Standing(String subject, boolean mayArrive) implements Signal {}

    public record Waiting() implements Signal {}

    public enum Log {
        NONE,
        THIS_RUN,
        PREVIOUS_RUN
    }

    /** Where the evidence is. The container is empty for a problem of the pod as a whole. */
    public record Site(KubeObject pod, String container, Log log) {}

    static Problem fatal(String cause, String advice) {
        return new Problem(new Final(), cause, advice, Optional.empty());
    }

    static Problem standing(String subject, boolean mayArrive, String cause, String advice) {
        return new Problem(new Standing(subject, mayArrive), cause, advice, Optional.empty());
    }

    static Problem waiting(String cause) {
        return waiting(cause, "");
    }

    static Problem waiting(String cause, String advice) {
        return new Problem(new Waiting(), cause, advice, Optional.empty());
    }

    Problem at(KubeObject pod, String container, Log log) {
        return new Problem(signal, cause, advice, Optional.of(new Site(pod, container, log)));
    }

    /** Shown, but never a reason to fail. */
    Problem harmless() {
        return new Problem(new Waiting(), cause, advice, site);
    }

    /** A final failure whose evidence lies where this problem's does. */
    Problem fatally(String otherCause, String otherAdvice) {
        return new Problem(new Final(), otherCause, otherAdvice, site);
    }

    public Problem adding(String more) {
        return saying(cause + more);
    }

    Problem saying(String otherCause) {
        return new Problem(signal, otherCause, advice, site);
    }

    /** Lower is worse. */
    public int rank() {
        return signal instanceof Final ? 0 : signal instanceof Counted ? 1 : signal instanceof Standing ? 2 : 3;
    }
}
