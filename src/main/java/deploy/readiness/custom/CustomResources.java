package deploy.readiness.custom;

import tools.jackson.databind.JsonNode;

/** Reads the status of an object that has no rule in code. */
public final class CustomResources {
    private CustomResources() {}

    /** Uses the kind's built-in rule if there is one, and the conventions otherwise. */
    public static Reading read(JsonNode liveObject) {
        return BuiltInRules.ruleFor(liveObject)
                .map(rule -> rule.read(liveObject))
                .orElseGet(() -> Conventions.read(liveObject));
    }
}
