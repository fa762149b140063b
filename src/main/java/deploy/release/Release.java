package deploy.release;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import deploy.yaml.Yaml;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of one helm.sh/release.v1 record. It is edited as a tree, so that fields we do not know survive. */
public final class Release {
    static final int LONGEST_DESCRIPTION = 600;

    private final ObjectNode json;
    private @Nullable String encoded;

    public Release(ObjectNode json) {
        this.json = json;
    }

    public ObjectNode json() {
        return json;
    }

    /** Compressed once, which for a large chart takes a while. */
    synchronized String encoded() {
        if (encoded == null) {
            encoded = ReleaseCodec.encode(json);
        }
        return encoded;
    }

    public String name() {
        return Json.text(json, "/name");
    }

    public String namespace() {
        return Json.text(json, "/namespace");
    }

    public int revision() {
        return (int) Json.number(json, "/version", 0);
    }

    public ReleaseStatus status() {
        return ReleaseStatus.of(info("status"));
    }

    public String info(String field) {
        return Json.text(json, "/info/" + field);
    }

    public String manifest() {
        return Json.text(json, "/manifest");
    }

    public List<Hook> hooks() {
        List<Hook> hooks = new ArrayList<>();
        json.path("hooks").forEach(hook -> hooks.add(new Hook(hooks.size(), hook)));
        return hooks;
    }

    public List<KubeObject> hookObjects() {
        return hooks().stream().flatMap(hook -> hook.objects().stream()).toList();
    }

    /** The objects of the manifest and of the hooks, with the release's namespace where they name none. */
    public List<KubeObject> objects() {
        return Lists.map(
                Lists.concat(Manifest.objects(manifest()), hookObjects()), object -> object.inNamespace(namespace()));
    }

    /** The values that the user supplied. */
    public JsonNode config() {
        return json.path("config").isObject() ? json.path("config") : Json.object();
    }

    public Release with(ReleaseStatus status, String description) {
        return with(status).withInfo("description", Words.clip(description, LONGEST_DESCRIPTION));
    }

    public Release with(ReleaseStatus status) {
        return withInfo("status", status.word());
    }

    public Release withInfo(String field, String value) {
        return edit(copy -> copy.withObjectProperty("info").put(field, value));
    }

    /** Whether Helm 4 applied this revision on the server, and so takes the objects' field managers to be its own. */
    boolean isServerSideApplied() {
        return Json.text(json, "/apply_method").equals("ssa");
    }

    /** Without apply_method, Helm 4 knows that the objects were patched as Helm 3 patches them. */
    Release withoutApplyMethod() {
        return edit(copy -> copy.remove("apply_method"));
    }

    /** This content as a new revision, whose hooks have not run. */
    public Release asRevision(int revision, String firstDeployed, Instant now) {
        return edit(copy -> {
                    copy.put("version", revision);
                    copy.withObjectProperty("info")
                            .put("first_deployed", firstDeployed.isEmpty() ? now.toString() : firstDeployed)
                            .put("last_deployed", now.toString())
                            .remove("rollback_revision");
                    if (!info("deleted").isEmpty()) {
                        copy.withObjectProperty("info").remove("deleted");
                    }
                })
                .withoutApplyMethod()
                .withoutHookRuns(hook -> true);
    }

    public Release withoutHookRuns(Predicate<Hook> which) {
        return edit(copy -> new Release(copy)
                .hooks().stream()
                        .filter(hook -> which.test(hook) && hook.hasStarted())
                        .forEach(hook ->
                                ((ObjectNode) hook.json()).putObject("last_run").put("phase", "")));
    }

    public Release withHookStarted(Hook hook, Instant started) {
        return withLastRun(
                hook, Json.object().put("started_at", started.toString()).put("phase", "Running"));
    }

    public Release withHookRun(Hook hook, String phase, Instant started, Instant completed) {
        return withLastRun(
                hook,
                Json.object()
                        .put("started_at", started.toString())
                        .put("completed_at", completed.toString())
                        .put("phase", phase));
    }

    public Release withLastRun(Hook hook, JsonNode lastRun) {
        return edit(copy -> ((ObjectNode) copy.path("hooks").path(hook.index())).set("last_run", lastRun));
    }

    public Release withMoreHooks(List<JsonNode> hooks) {
        return hooks.isEmpty()
                ? this
                : edit(copy -> copy.withArrayProperty("hooks").addAll(hooks));
    }

    /** With each object of the manifest and the hooks changed. A text without a changed object stays as Helm wrote it. */
    public Release withObjects(UnaryOperator<KubeObject> change) {
        return edit(copy -> {
            rewritten(Manifest.objects(manifest()), change)
                    .ifPresent(objects -> copy.put(
                            "manifest",
                            objects.stream()
                                    .map(object -> "---\n"
                                            + (object.source().isEmpty() ? "" : "# Source: " + object.source() + "\n")
                                            + Yaml.write(object.json()))
                                    .collect(Collectors.joining())));
            for (Hook hook : new Release(copy).hooks()) {
                rewritten(hook.objects(), change).ifPresent(objects -> {
                    ObjectNode entry = (ObjectNode) hook.json();
                    entry.put("name", objects.size() == 1 ? objects.get(0).name() : hook.name());
                    entry.put(
                            "manifest", String.join("---\n", Lists.map(objects, object -> Yaml.write(object.json()))));
                });
            }
        });
    }

    private static Optional<List<KubeObject>> rewritten(List<KubeObject> objects, UnaryOperator<KubeObject> change) {
        return Optional.of(objects.stream().map(change).toList()).filter(changed -> !changed.equals(objects));
    }

    /** As Helm lists it: web-1.2.0. */
    public String chart() {
        return Json.text(json, "/chart/metadata/name") + "-" + Json.text(json, "/chart/metadata/version");
    }

    public boolean isRollback() {
        return info("description").startsWith("Rollback to ");
    }

    /** Whether both come from the same values, and declare the same objects and hooks. */
    public boolean hasContentOf(Release other) {
        return manifest().equals(other.manifest())
                && config().equals(other.config())
                && Lists.map(hooks(), Hook::manifest)
                        .equals(other.hooks().stream().map(Hook::manifest).toList());
    }

    private Release edit(Consumer<ObjectNode> change) {
        ObjectNode copy = Json.object().setAll(json);
        List.of("info", "hooks").stream()
                .filter(json::has)
                .forEach(field -> copy.set(field, json.path(field).deepCopy()));
        change.accept(copy);
        return new Release(copy);
    }

    /** Never the content, which holds secrets. */
    @Override
    public String toString() {
        return name() + ".v" + revision();
    }
}
