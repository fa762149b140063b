package deploy.yaml;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON Schema of a part of a user's file. A parser takes the keys that it allows from here, and editors get the same
 * schema as a file, so both know the same keys. The parser checks the values further.
 */
public record Schema(ObjectNode json) {
    /** YAML reads an unquoted 123 as a number, which the parsers take as text. */
    public static Schema text() {
        return anyOf(type("string"), type("number"));
    }

    public static Schema matching(String regex) {
        return type("string").set("pattern", Json.object().stringNode("^(" + regex + ")$"));
    }

    public static Schema type(String type) {
        return new Schema(Json.object().put("type", type));
    }

    public static Schema between(int minimum, int maximum) {
        return new Schema(type("integer").json.put("minimum", minimum).put("maximum", maximum));
    }

    public static Schema oneOf(List<String> words) {
        ArrayNode choices = Json.array();
        words.forEach(choices::add);
        return type("string").set("enum", choices);
    }

    public static Schema anyOf(Schema... choices) {
        ArrayNode schemas = Json.array().addAll(Lists.map(List.of(choices), Schema::json));
        return new Schema(Json.object().set("anyOf", schemas));
    }

    /** A map that has only the keys that {@link #with} adds. */
    public static Schema map() {
        return new Schema(type("object").json.put("additionalProperties", false));
    }

    /** Stands for what {@link #defining} has named at the top of the file, so that a schema can contain itself. */
    public static Schema named(String name) {
        return new Schema(Json.object().put("$ref", "#/definitions/" + name));
    }

    public Schema with(String key, Schema value, String meaning) {
        ObjectNode copy = json.deepCopy();
        copy.withObjectProperty("properties").set(key, value.json.deepCopy().put("description", meaning));
        return new Schema(copy);
    }

    public Schema requiring(String... keys) {
        ArrayNode required = Json.array();
        List.of(keys).forEach(required::add);
        return set("required", required);
    }

    public Schema defining(String name, Schema schema) {
        return set("definitions", Json.object().set(name, schema.json));
    }

    public Schema list() {
        return type("array").set("items", json);
    }

    public Schema oneOrList() {
        return anyOf(this, list());
    }

    /** A map with any keys, whose values have this schema. */
    public Schema byName() {
        return type("object").set("additionalProperties", json);
    }

    public Schema orEmpty() {
        return anyOf(this, type("null"));
    }

    public List<String> keys() {
        return List.copyOf(json.path("properties").propertyNames());
    }

    private Schema set(String keyword, JsonNode value) {
        return new Schema(json.deepCopy().set(keyword, value));
    }
}
