package deploy.release;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Collections;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One entry of a record's hooks. */
public record Hook(int index, JsonNode json) {
    public String name() {
        return Json.text(json, "/name");
    }

    public String kind() {
        return Json.text(json, "/kind");
    }

    public int weight() {
        return (int) Json.number(json, "/weight", 0);
    }

    public boolean runsOn(String... events) {
        return !Collections.disjoint(words("/events"), List.of(events));
    }

    public String path() {
        return Json.text(json, "/path");
    }

    public String manifest() {
        return Json.text(json, "/manifest");
    }

    /** A Job or Pod. Any other hook is done once it exists. */
    public boolean runsPods() {
        return kind().equals("Job") || kind().equals("Pod");
    }

    public boolean hasStarted() {
        return !Json.text(json, "/last_run/phase").isEmpty();
    }

    public boolean hasSucceeded() {
        return Json.text(json, "/last_run/phase").equals("Succeeded");
    }

    public boolean isDeleted(String policy) {
        List<String> policies = words("/delete_policies");
        return policies.isEmpty() ? policy.equals("before-hook-creation") : policies.contains(policy);
    }

    public List<KubeObject> objects() {
        return Manifest.objects(manifest(), path());
    }

    /** Whether the live object was made from this object of a hook, whose name may have been generated. */
    public static boolean made(KubeObject hook, KubeObject live) {
        return hook.name().isEmpty()
                ? hook.kind().equals(live.kind())
                        && hook.namespace().equals(live.namespace())
                        && hook.text("/metadata/generateName").equals(live.text("/metadata/generateName"))
                : hook.id().equals(live.id());
    }

    public boolean hasNameOf(Hook other) {
        return kind().equals(other.kind()) && name().equals(other.name());
    }

    /** As messages name an object: Job/migrate. */
    @Override
    public String toString() {
        return kind() + "/" + name();
    }

    /** Whether both declare the same objects, and so have the same name too. */
    public boolean hasContentOf(Hook other) {
        return name().equals(other.name())
                && Lists.map(objects(), KubeObject::json)
                        .equals(other.objects().stream().map(KubeObject::json).toList());
    }

    /** Whether this hook declares the object. */
    public boolean declares(KubeObject object) {
        return kind().equals(object.kind()) && name().equals(object.name());
    }

    private List<String> words(String pointer) {
        return Lists.map(Json.items(json, pointer), word -> Json.text(word, ""));
    }
}
