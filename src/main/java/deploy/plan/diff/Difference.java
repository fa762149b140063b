package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.plan.fields.FieldManager;
import deploy.plan.fields.FieldOwners;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One place at which two states of an object differ. Either value may be a missing node. */
public record Difference(List<Step> steps, JsonNode before, JsonNode after) {
    /** One step down from the object. */
    public sealed interface Step {
        JsonNode in(JsonNode parent);
    }

    public record Key(String name) implements Step {
        @Override
        public JsonNode in(JsonNode parent) {
            return parent.path(name);
        }

        @Override
        public String toString() {
            return "." + name;
        }
    }

    record NamedItem(String name) implements Step {
        @Override
        public JsonNode in(JsonNode parent) {
            return Json.itemWith(parent, "/name", name);
        }

        @Override
        public String toString() {
            return "[" + name + "]";
        }
    }

    record Index(int index) implements Step {
        @Override
        public JsonNode in(JsonNode parent) {
            return parent.path(index);
        }

        @Override
        public String toString() {
            return "[" + index + "]";
        }
    }

    /** As in spec.template.spec.containers[main].image. */
    public String path() {
        return steps.isEmpty()
                ? ""
                : String.join("", Lists.map(steps, Step::toString)).substring(1);
    }

    /** The value that a third state of the object has at this place. */
    public JsonNode in(JsonNode object) {
        JsonNode value = object;
        for (Step step : steps) {
            value = step.in(value);
        }
        return value;
    }

    /** Who has written this place in a live object, or anything below it. */
    public List<FieldManager> managersIn(KubeObject live) {
        FieldOwners owners = FieldOwners.of(live);
        JsonNode value = live.json();
        for (Step step : steps) {
            value = step.in(value);
            owners = step instanceof Key key ? owners.field(key.name()) : owners.item(value);
        }
        return owners.managers();
    }

    /** The key that the path ends in; empty if it ends in a list's item. */
    String lastKey() {
        return !steps.isEmpty() && steps.get(steps.size() - 1) instanceof Key key ? key.name() : "";
    }

    Difference below(Step step, JsonNode old, JsonNode next) {
        return new Difference(Lists.concat(steps, List.of(step)), old, next);
    }
}
