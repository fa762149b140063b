package deploy.policy;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The entries of a --policy file, checked as they are read.
 *
 * @param shared whether other releases get the file too
 */
public record PolicyFile(List<PolicyEntry> entries, List<CheckEntry> checkEntries, boolean shared) {
    public static final PolicyFile NONE = new PolicyFile(List.of(), List.of(), false);

    public static PolicyFile parse(JsonNode root, String source) {
        if (root.isNull()) {
            return NONE;
        }
        ObjectNode file = PolicyEntry.map(root, source, PolicySchema.FILE);
        return new PolicyFile(
                list(file, "resources", source, PolicyEntry::parse),
                list(file, "checks", source, CheckEntry::parse),
                false);
    }

    private static <T> List<T> list(ObjectNode file, String key, String source, BiFunction<JsonNode, String, T> parse) {
        JsonNode items = file.path(key);
        if (!items.isArray() && !items.isNull() && !items.isMissingNode()) {
            throw new DeployException(source + ": " + key + ": expected a list");
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> parse.apply(items.path(i), source + ": " + key + "[" + i + "]"))
                .toList();
    }

    /** @param variables gives the value for each ${NAME} in a header */
    public List<Check> checks(Function<String, Optional<String>> variables) {
        return Lists.map(checkEntries, entry -> entry.check(variables));
    }

    /**
     * This file without the entries for other releases.
     *
     * @param shared whether other releases get the file too, as they do if any entry names a release
     */
    public PolicyFile forRelease(String release, boolean shared) {
        return new PolicyFile(
                Lists.filter(entries, entry -> entry.release().isEmpty() || Match.matches(entry.release(), release)),
                Lists.filter(
                        checkEntries, entry -> entry.release().isEmpty() || Match.matches(entry.release(), release)),
                shared || entries.stream().anyMatch(entry -> !entry.release().isEmpty()));
    }

    /** Whether the entry should match an object. In a shared file, it may be meant for another release. */
    boolean isMeantForThisRelease(PolicyEntry entry) {
        return !shared || !(entry.release().isEmpty() || entry.release().contains("*"));
    }

    /** This file's settings, with the order and the ignored fields that were stored with a revision. */
    public PolicyFile withStored(PolicyFile other) {
        return new PolicyFile(
                Lists.concat(Lists.map(entries, PolicyEntry::withoutOrder), other.entries), checkEntries, shared);
    }

    /** The part that a rollback must know, as a policy file of its own: the order, and the ignored fields. */
    public Optional<JsonNode> storedPart() {

        ArrayNode resources = Json.array();
        entries.forEach(entry -> entry.storedPart().ifPresent(resources::add));
        JsonNode file = Json.object().set("resources", resources);
        return resources.isEmpty() ? Optional.empty() : Optional.of(file);
    }
}
