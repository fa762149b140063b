package deploy.model;

import deploy.util.Json;
import deploy.util.Lists;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A declared or live object, as a JSON tree that nobody changes in place.
 *
 * @param source the template that declared it; empty for a live object
 */
public record KubeObject(ObjectNode json, String source) {
    public static KubeObject of(JsonNode json) {
        return new KubeObject((ObjectNode) json, "");
    }

    public KubeObject edit(Consumer<ObjectNode> change) {
        ObjectNode copy = json.deepCopy();
        change.accept(copy);
        return new KubeObject(copy, source);
    }

    /** The object in this namespace, unless it names one itself. */
    public KubeObject inNamespace(String namespace) {
        Consumer<ObjectNode> move = copy -> copy.withObjectProperty("metadata").put("namespace", namespace);
        return namespace().isEmpty() ? edit(move) : this;
    }

    /** The object without its status and the metadata that the server maintains. */
    public ObjectNode content() {
        ObjectNode content = Json.object().setAll(json);
        content.remove("status");
        ObjectNode metadata = content.putObject("metadata");
        at("/metadata").forEachEntry(metadata::set);
        metadata.remove(List.of("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp"));
        return content;
    }

    public ObjectId id() {
        return ObjectId.of(apiVersion(), kind(), namespace(), name());
    }

    public boolean is(String builtInKind) {
        return kind().equals(builtInKind) && !id().isCustom();
    }

    public boolean isAny(String... builtInKinds) {
        return List.of(builtInKinds).contains(kind()) && !id().isCustom();
    }

    public String apiVersion() {
        return text("/apiVersion");
    }

    public String kind() {
        return text("/kind");
    }

    public String name() {
        return text("/metadata/name");
    }

    public String namespace() {
        return text("/metadata/namespace");
    }

    public String uid() {
        return text("/metadata/uid");
    }

    public String resourceVersion() {
        return text("/metadata/resourceVersion");
    }

    public long generation() {
        return number("/metadata/generation", 0);
    }

    /** When the server created the object; the epoch for a declared one. */
    public Instant created() {
        return time("/metadata/creationTimestamp").orElse(Instant.EPOCH);
    }

    public boolean isTerminating() {
        return !text("/metadata/deletionTimestamp").isEmpty();
    }

    public String label(String key) {
        return Json.text(at("/metadata/labels").path(key), "");
    }

    public String annotation(String key) {
        return Json.text(at("/metadata/annotations").path(key), "");
    }

    public Map<String, String> labels() {
        return Json.strings(json, "/metadata/labels");
    }

    public Map<String, String> annotations() {
        return Json.strings(json, "/metadata/annotations");
    }

    /** The UID of the object that controls this one, or empty. */
    public String controller() {
        Optional<JsonNode> owner = Lists.first(items("/metadata/ownerReferences"), it -> Json.flag(it, "/controller"));
        return owner.isEmpty() ? "" : Json.text(owner.get(), "/uid");
    }

    /** A condition that is not there has an empty status. */
    public Condition condition(String type) {
        return Condition.find(json, type).orElseGet(() -> new Condition(Json.object()));
    }

    /** Whether this is the CRD of the other object's kind. */
    public boolean defines(ObjectId other) {
        return is("CustomResourceDefinition")
                && text("/spec/names/kind").equals(other.kind())
                && text("/spec/group").equals(other.group());
    }

    /** The spec of this pod, or of the pods that it makes; a missing node for other kinds. */
    public JsonNode podSpec() {
        return at(is("Pod") ? "/spec" : is("CronJob") ? "/spec/jobTemplate/spec/template/spec" : "/spec/template/spec");
    }

    public JsonNode at(String pointer) {
        return Json.at(json, pointer);
    }

    public String text(String pointer) {
        return Json.text(json, pointer);
    }

    public boolean hasText(String pointer) {
        return !text(pointer).isEmpty();
    }

    public long number(String pointer, long absent) {
        return Json.number(json, pointer, absent);
    }

    public boolean flag(String pointer) {
        return Json.flag(json, pointer);
    }

    public List<JsonNode> items(String pointer) {
        return Json.items(json, pointer);
    }

    public Optional<Instant> time(String pointer) {
        return Json.time(json, pointer);
    }

    /** Never the content, which may be secret. */
    @Override
    public String toString() {
        return id().toString();
    }
}
