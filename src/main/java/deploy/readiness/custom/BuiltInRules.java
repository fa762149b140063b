package deploy.readiness.custom;

import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** The rules in the resource folder {@code groups}. An API group's file is read when its first object is evaluated. */
final class BuiltInRules {
    private static final Map<String, Map<GroupKind, KindRule>> BY_GROUP = new ConcurrentHashMap<>();

    private BuiltInRules() {}

    static Map<GroupKind, KindRule> of(String group) {
        return BY_GROUP.computeIfAbsent(group, any -> RuleFile.rules(content(group), group, Set.of()));
    }

    /** The content of a group's file; an empty list if it has none. */
    static JsonNode content(String group) {
        String file = "groups/" + group.replace('*', '_') + ".yaml";
        try (InputStream in = BuiltInRules.class.getResourceAsStream(file)) {
            return in == null ? Json.array() : Yaml.read(in.readAllBytes(), file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
