package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.report.Events;
import java.util.List;
import java.util.function.UnaryOperator;

/** Hides the passwords and checksums of one object, in any of its states, besides the values of known Secrets. */
public record ObjectMask(PasswordMask passwords, ChecksumMask checksums, Events events)
        implements UnaryOperator<String> {
    public static ObjectMask of(List<KubeObject> states, Policy policy, Events events) {
        return new ObjectMask(
                PasswordMask.of(states, policy.of(states.get(0)).unmask()), ChecksumMask.of(states), events);
    }

    @Override
    public String apply(String value) {
        return events.cleanContent(passwords.apply(checksums.apply(value)));
    }

    /** The server and its webhooks quote the values that they refuse. */
    public String message(String sentence) {
        return events.clean(passwords.apply(sentence));
    }
}
