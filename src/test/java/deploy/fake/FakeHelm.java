package deploy.fake;

import deploy.helm.HelmRunner;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers the commands that the product gives Helm 3, from a {@link FakeChart}. */
final class FakeHelm implements HelmRunner {
    /** Helm's install order, for the kinds that the server has. Other kinds come last. */
    private static final List<String> ORDER = List.of(("PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange "
                    + "PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim "
                    + "CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod "
                    + "ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob Ingress")
            .split(" "));

    private record Template(String text, KubeObject object) {
        /** A template may number its object, and stays the same file. */
        String path() {
            return "chart/templates/"
                    + (object.kind() + "-" + object.name().replaceFirst("-\\d+$", "")).toLowerCase(Locale.ROOT)
                    + ".yaml";
        }

        boolean isHook() {
            return !object.annotation("helm.sh/hook").isEmpty();
        }

        int rank() {
            return ORDER.contains(object.kind()) ? ORDER.indexOf(object.kind()) : ORDER.size();
        }
    }

    private final FakeChart chart;

    FakeHelm(FakeChart chart) {
        this.chart = chart;
    }

    @Override
    public String binary() {
        return "helm";
    }

    /** A chart's function that throws is a template that fails. */
    @Override
    public Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop) {
        try {
            return new Output(
                    0, answer(arguments, Json.parse(records)), arguments.contains("--v=6") ? chart.stderr() : "");
        } catch (IllegalStateException e) {
            return new Output(1, "", chart.stderr() + "Error: " + e.getMessage() + "\n");
        }
    }

    private String answer(List<String> arguments, JsonNode records) {
        String command = arguments.get(0);
        if (command.equals("version")) {
            return "v3.19.0+g3d8990f\n";
        }
        if (command.equals("show")) {
            return String.join("\n---\n", chart.crds());
        }
        FakeChart.Rendering release = new FakeChart.Rendering(
                arguments.get(arguments.size() - 2),
                arguments.stream()
                        .filter(word -> word.startsWith("--namespace="))
                        .findFirst()
                        .orElseThrow()
                        .split("=")[1],
                records.isEmpty() && !arguments.contains("--is-upgrade=true"),
                (int) Json.number(records, "/0/version", 0) + 1);
        List<Template> templates = render(release);
        String manifest = templates.stream()
                .filter(template -> !template.isHook())
                .map(template -> document(template.path(), template.text()))
                .collect(Collectors.joining());
        if (command.equals("template")) {
            return chart.crds().stream()
                            .map(crd -> document("chart/crds/crd.yaml", crd))
                            .collect(Collectors.joining())
                    + manifest;
        }
        return arguments.contains("--output=json")
                ? record(release, manifest, templates) + "\n"
                : "MANIFEST:\n" + manifest;
    }

    private List<Template> render(FakeChart.Rendering release) {
        return chart.templates().apply(release).stream()
                .flatMap(text -> Stream.of(text.split("(?m)^---\n")))
                .filter(text -> !text.isBlank())
                .map(text -> new Template(text.strip(), Manifest.objects(text).get(0)))
                .sorted(Comparator.comparingInt(Template::rank))
                .toList();
    }

    private static String document(String path, String text) {
        return "---\n# Source: " + path + "\n" + text.strip() + "\n";
    }

    private static JsonNode record(FakeChart.Rendering release, String manifest, List<Template> templates) {
        ObjectNode record = Json.object()
                .put("name", release.name())
                .put("namespace", release.namespace())
                .put("version", release.revision())
                .put("manifest", manifest);
        record.putObject("info")
                .put("first_deployed", ObjectStore.now())
                .put("last_deployed", ObjectStore.now())
                .put("deleted", "")
                .put("description", "Dry run complete")
                .put("status", release.isInstall() ? "pending-install" : "pending-upgrade");
        record.withObject("/chart/metadata")
                .put("apiVersion", "v2")
                .put("name", "chart")
                .put("version", "1.0.0");
        templates.stream()
                .filter(Template::isHook)
                .forEach(template -> record.withArrayProperty("hooks").add(hook(template)));
        return record;
    }

    private static JsonNode hook(Template template) {
        KubeObject object = template.object();
        ObjectNode hook = Json.object()
                .put("name", object.name())
                .put("kind", object.kind())
                .put("path", template.path())
                .put("manifest", template.text());
        hook.putObject("last_run").put("started_at", "").put("completed_at", "").put("phase", "");
        Map.of("events", "helm.sh/hook", "delete_policies", "helm.sh/hook-delete-policy")
                .forEach((field, annotation) -> Stream.of(
                                object.annotation(annotation).split(","))
                        .filter(word -> !word.isBlank())
                        .forEach(word -> hook.withArrayProperty(field).add(word.strip())));
        String weight = object.annotation("helm.sh/hook-weight");
        return weight.isEmpty() ? hook : hook.put("weight", Integer.parseInt(weight));
    }
}
