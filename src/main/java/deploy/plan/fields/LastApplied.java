package deploy.plan.fields;

import deploy.model.KubeObject;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * How the release has declared one object so far.
 *
 * @param declarations that of each revision that may have been applied since the last good one, which is included; a
 *     missing node stands for the time before the release had the object
 */
public record LastApplied(List<JsonNode> declarations) {
    public static final LastApplied NOTHING = new LastApplied(List.of(MissingNode.getInstance()));

    /** Whether the chart has always given this field the value that it gives it now. */
    public boolean isUnchanged(String pointer, KubeObject desired) {
        return declarations.stream().allMatch(declared -> declared.at(pointer).equals(desired.at(pointer)));
    }

    public boolean declares(String pointer) {
        return declarations.stream().anyMatch(declared -> !declared.at(pointer).isMissingNode());
    }
}
