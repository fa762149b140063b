package deploy.conditions;

import deploy.common.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Judges an object that has no rule in code. */
public final class CustomResources {
    private CustomResources() {}

    /** By the user's rule, else the built-in table, else the conventions. */
    public static Reading read(JsonNode liveObject, Optional<WaitRule> usersRule) {
        if (!Json.text(liveObject, "/metadata/deletionTimestamp").isEmpty()) {
            return new Reading.Waiting("it is being deleted");
        }
        return usersRule
                .flatMap(rule -> rule.read(liveObject))
                .or(() -> KindTable.ruleFor(liveObject).map(rule -> rule.read(liveObject)))
                .orElseGet(() -> Conventions.read(liveObject));
    }
}
