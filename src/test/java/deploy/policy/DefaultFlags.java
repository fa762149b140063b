package deploy.policy;

import java.util.List;

/** The policy of a run that was given no flag but --policy. */
public final class DefaultFlags {
    private DefaultFlags() {}

    public static Policy with(PolicyFile file) {
        return new Policy(
                Tolerance.DEFAULT, new Policy.Switches(false, false, false, false), file, new Skips(List.of(), false));
    }
}
