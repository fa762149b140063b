package deploy.readiness.custom;

import deploy.expression.Reading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the status of an object that has no rule in code. */
public final class CustomResources {

    private final Map<GroupKind, KindRule> usersRules = new HashMap<>();

    /** If two files have a rule for the same group and kind, the later file wins. */
    public CustomResources(List<RuleFile> usersFiles) {
        usersFiles.forEach(file -> usersRules.putAll(file.rules()));
    }

    /** Uses the user's rule for the kind, else the built-in one, else the conventions. */
    public Reading read(JsonNode liveObject) {
        List<GroupKind> keys = GroupKind.covering(liveObject);
        return Stream.concat(
                        keys.stream().map(usersRules::get),
                        keys.stream().map(key -> BuiltInRules.of(key.group()).get(key)))
                .filter(Objects::nonNull)
                .findFirst()
                .map(rule -> rule.read(liveObject))
                .orElseGet(() -> new Conventions(liveObject).read());
    }
}
