package deploy.policy;

/** Objects that must be applied, or also ready, before another is applied. */
public record Dependency(Match target, boolean ready) {
    /** Throws IllegalArgumentException, saying what was expected. */
    static Dependency of(Match target, String state) {
        if (!state.equals("ready") && !state.equals("present")) {
            throw new IllegalArgumentException("expected the state ready or present");
        }
        if (target.specificity() == 0) {
            throw new IllegalArgumentException("expected a target, such as a kind and a name");
        }
        return new Dependency(target, state.equals("ready"));
    }
}
