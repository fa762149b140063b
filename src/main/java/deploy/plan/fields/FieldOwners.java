package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Who last wrote one field of a live object, by its managedFields. In their trees "f:" is a field, and "k:" a list's item
 * by its keys.
 */
public record FieldOwners(List<Owner> owners) {
    enum Role {
        /** Helm 3, or deploy. */
        HELM,
        /** Helm 4, or deploy 0.1, which own only what a chart declared. */
        HELM_APPLY,
        PERSON,
        CONTROLLER
    }

    record Owner(FieldManager manager, Role role, JsonNode fields) {
        Owner at(JsonNode child) {
            return new Owner(manager, role, child);
        }
    }

    public static FieldOwners of(KubeObject live) {
        return new FieldOwners(live.items("/metadata/managedFields").stream()
                .filter(entry -> !Json.text(entry, "/subresource").equals("status"))
                .map(entry -> new Owner(manager(entry), role(entry), entry.path("fieldsV1")))
                .filter(owner -> !owner.fields().isEmpty())
                .toList());
    }

    private static FieldManager manager(JsonNode entry) {
        return new FieldManager(Json.text(entry, "/manager"), Json.text(entry, "/time"));
    }

    private static Role role(JsonNode entry) {
        if (manager(entry).isHelm()) {
            return Json.text(entry, "/operation").equals("Apply") ? Role.HELM_APPLY : Role.HELM;
        }
        return manager(entry).name().startsWith("kubectl") ? Role.PERSON : Role.CONTROLLER;
    }

    public List<FieldManager> managers() {
        return Lists.map(owners, Owner::manager);
    }

    boolean include(Role role) {
        return owners.stream().anyMatch(owner -> owner.role() == role);
    }

    boolean areOnly(Role role) {
        return !owners.isEmpty() && owners.stream().allMatch(owner -> owner.role() == role);
    }

    public FieldOwners field(String name) {
        return below(fields -> fields.path("f:" + name));
    }

    public FieldOwners item(JsonNode item) {
        Predicate<String> isIt = name -> name.startsWith("k:") && Json.contains(item, key(name));
        return below(fields ->
                Lists.first(fields.propertyNames(), isIt).map(fields::path).orElse(MissingNode.getInstance()));
    }

    /** The fields by which the server tells this list's items apart; none for an atomic list. */
    List<String> listKeys() {
        List<String> names = Lists.flatMap(owners, owner -> owner.fields().propertyNames());
        Optional<String> item = Lists.first(names, name -> name.startsWith("k:"));
        return item.map(name -> List.copyOf(key(name).propertyNames())).orElse(List.of());
    }

    /** Whoever owns an atomic map, such as a Service's selector, owns all that is in it. */
    private FieldOwners below(UnaryOperator<JsonNode> step) {
        List<Owner> all = Lists.map(owners, owner -> owner.at(step.apply(owner.fields())));
        List<Owner> named = Lists.filter(all, owner -> owner.fields().isObject());
        return new FieldOwners(
                named.isEmpty() ? Lists.filter(owners, owner -> owner.fields().isEmpty()) : named);
    }

    static JsonNode key(String name) {
        return Json.parse(name.substring(2));
    }
}
