package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.plan.fields.FieldOwners.Owner;
import deploy.plan.fields.FieldOwners.Role;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A field that a write takes from another manager. */
public record Overwrite(String path, String manager, boolean byPerson) {
    /** @param result the server's answer to the write, or to its dry run */
    public static List<Overwrite> between(KubeObject live, KubeObject result) {
        List<Owner> after = othersThanHelm(result);
        List<Overwrite> overwrites = new ArrayList<>();
        for (Owner owner : othersThanHelm(live)) {
            List<String> paths = new ArrayList<>();
            collectLost(owner.fields(), after.stream().map(Owner::fields).toList(), "", paths);
            paths.stream()
                    .filter(path -> !path.startsWith(".status."))
                    .forEach(path -> overwrites.add(
                            new Overwrite(path.substring(1), owner.manager(), owner.role() == Role.PERSON)));
        }
        return overwrites;
    }

    private static List<Owner> othersThanHelm(KubeObject object) {
        return FieldOwners.of(object).owners().stream()
                .filter(owner -> owner.role() == Role.PERSON || owner.role() == Role.CONTROLLER)
                .toList();
    }

    private static void collectLost(JsonNode before, List<JsonNode> after, String path, List<String> lost) {
        before.forEachEntry((key, child) -> {
            List<JsonNode> still = after.stream()
                    .map(fields -> fields.path(key))
                    .filter(JsonNode::isObject)
                    .toList();
            if (!child.isEmpty()) {
                collectLost(child, still, path + step(key), lost);
            } else if (!key.equals(".") && still.isEmpty()) {
                lost.add(path + step(key));
            }
        });
    }

    static String step(String key) {
        if (key.startsWith("k:")) {
            return FieldOwners.key(key)
                    .valueStream()
                    .map(value -> Json.text(value, ""))
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return key.startsWith("f:") ? "." + key.substring(2) : "[" + key.substring(Math.min(2, key.length())) + "]";
    }

    @Override
    public String toString() {
        return path + " (set by " + manager + ")";
    }
}
