package deploy.readiness;

import java.util.Optional;

/**
 * What the user can do about a problem.
 *
 * @param ifNoLog replaces the text if the container's log is empty or unreadable
 * @param ifStalled replaces the text if --stall-timeout ended the wait
 */
public record Advice(String text, String ifNoLog, Optional<String> ifStalled) {
    public static final Advice NONE = of("").orIfStalled(
                    "If it is only slow and quiet, raise --stall-timeout, or its stallTimeout in the policy.");
    public static final Advice SEE_LOG = seeLogAnd("");

    public static Advice of(String text) {
        return new Advice(text, text, Optional.empty());
    }

    public static Advice seeLogAnd(String more) {
        String ifNoLog = "There is no log to show. Check its command and settings." + more;
        return new Advice(more.strip(), ifNoLog, Optional.empty());
    }

    public Advice orIfStalled(String other) {
        return new Advice(text, ifNoLog, Optional.of(other));
    }

    public Advice afterStall() {
        return ifStalled.map(Advice::of).orElse(this);
    }
}
