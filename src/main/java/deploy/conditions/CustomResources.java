package deploy.conditions;

import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Judges an object that has no rule in code. */
public final class CustomResources {
    private CustomResources() {}

    /** By the user's rule, else the conventions. */
    public static Reading read(JsonNode liveObject, Optional<WaitRule> usersRule) {
        return usersRule.flatMap(rule -> rule.read(liveObject)).orElseGet(() -> Conventions.read(liveObject));
    }
}
