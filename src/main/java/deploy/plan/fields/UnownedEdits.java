package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.plan.fields.FieldOwners.Role;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Finds the edits that leave no field manager: a field that was removed, or set to a zero value that the request
 * leaves out, as `kubectl scale --replicas=0` does. Only what the release last applied shows them.
 */
record UnownedEdits(String kind, boolean custom) {
    /** One place in the object. The items of a list bear the list's name. */
    private record Field(
            String path,
            String parent,
            String name,
            List<JsonNode> applied,
            JsonNode live,
            JsonNode target,
            FieldOwners owners) {
        Field child(String key) {
            List<JsonNode> earlier = Lists.map(applied, value -> value.path(key));
            return new Field(path + "." + key, name, key, earlier, live.path(key), target.path(key), owners.field(key));
        }

        Field item(String key, UnaryOperator<JsonNode> find) {
            JsonNode item = find.apply(live);
            return new Field(
                    path + "[" + key + "]",
                    parent,
                    name,
                    Lists.map(applied, find),
                    item,
                    find.apply(target),
                    owners.item(item));
        }
    }

    /** The paths of the edits that would be undone if the live object became the target. */
    static List<String> overwritten(LastApplied applied, KubeObject live, KubeObject target) {
        Field root = new Field("", "", "", applied.declarations(), live.json(), target.json(), FieldOwners.of(live));
        return Lists.map(new UnownedEdits(live.kind(), live.id().isCustom()).in(root), path -> path.substring(1));
    }

    /** A field that one of the revisions lacks may never have been written. */
    private List<String> in(Field field) {
        if (field.applied().isEmpty()
                || field.path().equals(".status")
                || Lists.any(field.applied(), value -> value.isMissingNode() || value.isNull())
                || Json.same(field.live(), field.target())) {
            return List.of();
        }
        JsonNode declared = field.applied().get(0);
        if (field.live().isObject()) {
            return Lists.flatMap(declared.propertyNames(), key -> in(field.child(key)));
        }
        List<String> keys = custom ? field.owners().listKeys() : BuiltInSchema.mergeKeys(kind, field.name());
        if (field.live().isArray() && !keys.isEmpty()) {
            return Lists.flatMap(Json.items(declared, ""), item -> in(itemLike(item, keys, field)));
        }
        return isEdited(field) ? List.of(field.path()) : List.of();
    }

    /** A declared item may leave a part of its key, such as a port's protocol, to the default. */
    private static Field itemLike(JsonNode item, List<String> keys, Field list) {
        List<String> given = Lists.filter(keys, item::hasNonNull);
        UnaryOperator<JsonNode> find = items -> Lists.first(
                        Json.items(items, ""),
                        other ->
                                Lists.none(given, key -> other.has(key) && !Json.same(other.path(key), item.path(key))))
                .orElse(MissingNode.getInstance());
        return list.item(String.join(",", Lists.map(given, key -> Json.text(item.path(key), ""))), find);
    }

    private static boolean isEdited(Field field) {
        FieldOwners owners = field.owners();
        // Helm may own the map that a key was removed from. A value that Helm still owns was changed by admission.
        boolean owned = field.live().isMissingNode()
                ? owners.include(Role.PERSON) || owners.include(Role.CONTROLLER)
                : !owners.owners().isEmpty();
        return !owned && Lists.none(field.applied(), declared -> mayBeStoredAsIs(declared, field));
    }

    /** The server drops or fills in many zero values. One that it returns in the target is known to be stored. */
    private static boolean mayBeStoredAsIs(JsonNode declared, Field field) {
        boolean zero = declared.isContainer()
                ? declared.isEmpty()
                : Json.text(declared, "").matches("|0|false");
        return ServerSpelling.isStoredFormOf(declared, field.live(), field.parent(), field.name())
                || (zero && !Json.same(declared, field.target()));
    }
}
