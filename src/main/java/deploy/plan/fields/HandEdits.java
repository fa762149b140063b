package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.plan.fields.FieldOwners.Owner;
import deploy.plan.fields.FieldOwners.Role;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What a write does to the fields that people and controllers have set, going by the live object's managedFields. */
public final class HandEdits {
    /** A field that a person added, that the chart does not declare, and that the write leaves. */
    public record Addition(String path, JsonNode value, FieldManager manager) {}

    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** One place in each state of the object. `typed` is what the person wrote, which leaves out the defaults. */
    private record Place(
            String path, JsonNode live, JsonNode desired, JsonNode target, JsonNode typed, List<JsonNode> applied) {
        Place child(String key) {
            List<JsonNode> declared = Lists.map(applied, each -> at(each, key));
            return new Place(
                    path + step(key), at(live, key), at(desired, key), at(target, key), at(typed, key), declared);
        }

        /**
         * Whether the write undoes what this place's owner did. An atomic map, such as a Service's selector, has one
         * owner for all its keys, so only the keys that differ from what the release applied are that owner's.
         */
        boolean isOverwritten() {
            if (!live.isObject() || !target.isObject()) {
                return !Json.same(live, target);
            }
            return Stream.concat(live.propertyNames().stream(), target.propertyNames().stream())
                    .map(name -> child("f:" + name))
                    .anyMatch(key -> !Json.same(key.live, key.target) && !key.isAsApplied());
        }

        private boolean isAsApplied() {
            return Lists.any(applied, each -> Json.same(each, live));
        }
    }

    private final List<Addition> staying = new ArrayList<>();
    private final List<Overwrite> lost = new ArrayList<>();

    /** @param target the object as it is to be */
    public HandEdits(KubeObject live, KubeObject desired, KubeObject target, LastApplied applied) {
        for (Owner owner : FieldOwners.of(live).owners()) {
            if (owner.role() == Role.PERSON || owner.role() == Role.CONTROLLER) {
                JsonNode typed = typedBy(owner, live);
                walk(owner, new Place("", live.json(), desired.json(), target.json(), typed, applied.declarations()));
            }
        }
        UnownedEdits.overwritten(applied, live, target).forEach(path -> lost.add(new Overwrite(path, "", true)));
    }

    /** Why --force-conflicts=false refuses the write; empty if it overwrites no edit by a person. */
    public Optional<String> conflict(WriteMode mode) {
        List<Overwrite> edits = Lists.filter(lost, mode::protects);
        return edits.isEmpty()
                ? Optional.empty()
                : Optional.of("conflict: the chart would overwrite " + Words.some(edits)
                        + ", which --force-conflicts=false forbids");
    }

    public List<Addition> staying() {
        return staying;
    }

    public List<Overwrite> lost() {
        return lost;
    }

    /** The fields that the person typed. Whoever creates an object owns its defaults too, so managedFields cannot tell. */
    private static JsonNode typedBy(Owner owner, KubeObject live) {
        try {
            return switch (owner.manager().name()) {
                case "kubectl-create" -> MissingNode.getInstance();
                case "kubectl-client-side-apply" -> Json.parse(live.annotation(LAST_APPLIED));
                default -> live.json();
            };
        } catch (JacksonException edited) {
            return MissingNode.getInstance();
        }
    }

    private void walk(Owner owner, Place parent) {
        owner.fields().forEachEntry((key, fields) -> {
            if (!key.matches("(?s)[fkv]:.*") || key.startsWith("f:kubectl.kubernetes.io/")) {
                return;
            }
            Place place = parent.child(key);
            String path = place.path().substring(1);
            boolean wholeItem = key.startsWith("k:") && fields.has(".");
            if (path.equals("status") || place.live().isMissingNode()) {
                return;
            }
            if (wholeItem && place.desired().isMissingNode() && !place.target().isMissingNode()) {
                addIfTyped(owner, place);
            } else if (!fields.isEmpty()) {
                walk(owner.at(fields), place);
            } else if (place.isOverwritten()) {
                lost.add(new Overwrite(
                        path, owner.manager().name(), owner.manager().isPerson()));
            } else if (place.desired().isMissingNode()) {
                addIfTyped(owner, place);
            } else {
                place.live().propertyNames().stream()
                        .filter(name ->
                                !place.desired().has(name) && place.target().has(name))
                        .forEach(name -> addIfTyped(owner, place.child("f:" + name)));
            }
        });
    }

    private void addIfTyped(Owner owner, Place place) {
        // The data of a ConfigMap or Secret has no defaults, and a person may have typed it as stringData.
        boolean typed = !place.typed().isMissingNode() || place.path().matches("(?s)\\.(data|binaryData)\\..*");
        if (owner.manager().isPerson() && typed) {
            staying.add(new Addition(place.path().substring(1), place.live(), owner.manager()));
        }
    }

    private static String step(String key) {
        if (key.startsWith("k:")) {
            return "[" + String.join(",", Json.strings(FieldOwners.key(key), "").values()) + "]";
        }
        return key.startsWith("f:") ? "." + key.substring(2) : "[" + key.substring(2) + "]";
    }

    /** A declared item may leave a part of its key, such as a port's protocol, to the default. */
    private static JsonNode at(JsonNode node, String key) {
        if (key.startsWith("f:")) {
            return node.path(key.substring(2));
        }
        JsonNode wanted = FieldOwners.key(key);
        Predicate<JsonNode> hasKey = item -> wanted.propertyNames().stream()
                .allMatch(part -> !item.has(part) || Json.same(item.path(part), wanted.path(part)));
        return Lists.first(Json.items(node, ""), key.startsWith("v:") ? wanted::equals : hasKey)
                .orElse(MissingNode.getInstance());
    }
}
