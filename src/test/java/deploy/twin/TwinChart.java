package deploy.twin;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.e2e.Sandbox;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One version of a generated chart. Only its {@link App} may start a pod.
 *
 * @param fields the declared fields, with their values in YAML
 * @param defaultValue the chart's own value of {@code .Values.a}
 * @param fault the name of the hook that fails, one of the constants, or ""
 */
record TwinChart(
        Set<String> objects,
        Map<ChartField, String> fields,
        App app,
        List<ChartHook> hooks,
        String defaultValue,
        String fault) {
    static final String RENDER_ERROR = "render error";
    static final String INVALID_OBJECT = "invalid object";
    static final String CONSTANT = "constant";
    static final String RELEASE_INFO = "{{ .Release.IsInstall }} {{ .Release.IsUpgrade }} {{ .Release.Revision }}";

    /** A Job that needs no completions is complete at once. One with no time allowed has failed at once. */
    static final String JOB = """
            {apiVersion: batch/v1, kind: Job, spec: {%%s, parallelism: 0,
              template: {spec: {restartPolicy: Never, containers: {main: {image: '%s:1'}}}}}}
            """.formatted(Sandbox.IMAGE);

    private static final String CONFIG_MAP = "{apiVersion: v1, kind: ConfigMap}";
    private static final Map<String, String> SKELETONS = Map.of(
            "configmap",
            CONFIG_MAP,
            "job",
            JOB.formatted("completions: 0"),
            "secret",
            "{apiVersion: v1, kind: Secret}",
            "service",
            "{apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: {http: {port: 80}}}}",
            "deployment",
            """
            {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 0, selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}}, spec: {containers: {main: {image: '%s:1'}}}}}}
            """.formatted(Sandbox.IMAGE),
            "widget",
            "{apiVersion: %s/v1, kind: Widget, spec: {name: main}}".formatted(TwinNamespace.WIDGET_GROUP));

    /**
     * @param object such as {@code job/hook-0}
     * @param constant whether it has the same content in every revision
     */
    record ChartHook(String object, List<String> events, int weight, String deletePolicy, boolean constant) {
        /** What a first install, and so a retry that asks whether this is the same hook, renders into it. */
        String renderedForAnInstall() {
            return constant ? CONSTANT : "true false 1";
        }

        boolean runsOn(String operation) {
            return events.stream().anyMatch(event -> event.endsWith(operation));
        }

        @Override
        public String toString() {
            return object + events + " weight " + weight + " " + deletePolicy + (constant ? " constant" : "");
        }
    }

    static ObjectNode skeleton(String id) {
        return named(SKELETONS.get(id.split("/", -1)[0]), id);
    }

    static JsonNode parse(String yaml) {
        return Yaml.read(yaml.getBytes(UTF_8), "twin");
    }

    void writeTo(Path folder) throws IOException {
        List<ObjectNode> templates = new ArrayList<>();
        objects.forEach(id -> templates.add(object(id)));
        templates.addAll(app.objects().values());
        hooks.forEach(hook -> templates.add(hook(hook)));
        if (fault.equals(INVALID_OBJECT)) {
            templates.add(skeleton("configmap/Not_A_Name"));
        }
        Files.createDirectories(folder.resolve("templates"));
        Files.writeString(folder.resolve("Chart.yaml"), "{apiVersion: v2, name: twin, version: 1.0.0}");
        Files.writeString(folder.resolve("values.yaml"), "a: " + defaultValue);
        Files.writeString(
                folder.resolve("templates/all.yaml"),
                templates.stream()
                                .map(tree -> "---\n" + Yaml.write(Trees.toApi(tree)))
                                .collect(Collectors.joining())
                        + (fault.equals(RENDER_ERROR) ? "{{ fail \"no\" }}" : ""));
    }

    private ObjectNode object(String id) {
        ObjectNode object = skeleton(id);
        if (id.equals("configmap/settings")) {
            object.withObject("/data").put("values", "a={{ .Values.a }} b={{ .Values.b }}");
        }
        fields.forEach((field, value) -> {
            if (field.object().equals(id)) {
                Trees.set(object, field.pointer(), parse(value));
            }
        });
        return object;
    }

    private ObjectNode hook(ChartHook hook) {
        ObjectNode object = hook.object().equals(fault)
                ? named(JOB.formatted("completions: 1, activeDeadlineSeconds: 0"), hook.object())
                : skeleton(hook.object());
        ObjectNode annotations = object.withObject("/metadata/annotations")
                .put("helm.sh/hook", String.join(",", hook.events()))
                .put("helm.sh/hook-weight", String.valueOf(hook.weight()))
                .put("rendered", hook.constant() ? CONSTANT : RELEASE_INFO);
        if (!hook.deletePolicy().isEmpty()) {
            annotations.put("helm.sh/hook-delete-policy", hook.deletePolicy());
        }
        return object;
    }

    static ObjectNode named(String yaml, String id) {
        ObjectNode object = (ObjectNode) parse(yaml);
        object.set("metadata", Json.object().put("name", id.substring(id.indexOf('/') + 1)));
        return object;
    }

    @Override
    public String toString() {
        return objects + " a=" + defaultValue + (fault.isEmpty() ? "" : " FAILS: " + fault)
                + fields.entrySet().stream()
                        .filter(field -> objects.contains(field.getKey().object()))
                        .map(field -> "\n        " + field)
                        .collect(Collectors.joining())
                + (app.declared().isEmpty() ? "" : "\n        " + app)
                + hooks.stream().map(hook -> "\n        " + hook).collect(Collectors.joining());
    }
}
