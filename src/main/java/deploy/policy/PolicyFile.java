package deploy.policy;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * The entries of a --policy file, checked as they are read.
 *
 * @param shared whether other releases get the file too
 */
public record PolicyFile(List<PolicyEntry> entries, boolean shared) {
    public static final PolicyFile NONE = new PolicyFile(List.of(), false);

    public static PolicyFile parse(JsonNode root, String source) {
        if (root.isNull()) {
            return NONE;
        }
        JsonNode resources = PolicyEntry.map(root, source, List.of("resources")).path("resources");
        if (!resources.isArray() && !resources.isNull() && !resources.isMissingNode()) {
            throw new DeployException(source + ": resources: expected a list");
        }
        List<PolicyEntry> entries = new ArrayList<>();
        resources.forEach(node -> entries.add(PolicyEntry.parse(node, source + ": resources[" + entries.size() + "]")));
        return new PolicyFile(entries, false);
    }

    /**
     * This file without the entries for other releases.
     *
     * @param shared whether other releases get the file too, as they do if any entry names a release
     */
    public PolicyFile forRelease(String release, boolean shared) {
        return new PolicyFile(
                Lists.filter(entries, entry -> entry.release().isEmpty() || Match.matches(entry.release(), release)),
                shared || entries.stream().anyMatch(entry -> !entry.release().isEmpty()));
    }

    /** Whether the entry should match an object. In a shared file, it may be meant for another release. */
    boolean isMeantForThisRelease(PolicyEntry entry) {
        return !shared || !(entry.release().isEmpty() || entry.release().contains("*"));
    }

    /** This file's settings, with the order and the ignored fields that were stored with a revision. */
    public PolicyFile withStored(PolicyFile other) {
        return new PolicyFile(Lists.concat(Lists.map(entries, PolicyEntry::withoutOrder), other.entries), shared);
    }

    /** The part that a rollback must know, as a policy file of its own: the order, and the ignored fields. */
    public Optional<JsonNode> storedPart() {

        ArrayNode resources = Json.array();
        entries.forEach(entry -> entry.storedPart().ifPresent(resources::add));
        JsonNode file = Json.object().set("resources", resources);
        return resources.isEmpty() ? Optional.empty() : Optional.of(file);
    }
}
