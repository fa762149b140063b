package deploy.readiness.custom;

import tools.jackson.databind.JsonNode;

/** Judges an object that has no rule in code. */
public final class CustomResources {
    private CustomResources() {}

    /** By the built-in table, else the conventions. */
    public static Reading read(JsonNode liveObject) {
        return KindTable.ruleFor(liveObject)
                .map(rule -> rule.read(liveObject))
                .orElseGet(() -> Conventions.read(liveObject));
    }
}
