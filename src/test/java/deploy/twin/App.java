package deploy.twin;

import deploy.e2e.Sandbox;
import deploy.util.Json;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of a chart that name each other. From one version to the next they are renamed, change their kind, or
 * are dropped while the others still name them.
 *
 * @param names the id by which the others name each part
 * @param declared the parts that the chart has
 * @param realPods whether the workload runs a pod
 * @param optionalInputs whether it reads its ConfigMap and Secret as optional
 */
record App(Map<Part, String> names, Set<Part> declared, boolean realPods, boolean optionalInputs, int imageTag) {
    static final App NONE = new App(Map.of(), Set.of(), false, false, 1);

    private static final String RBAC = "rbac.authorization.k8s.io";

    /** Each with the ids that it may have. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of
    enum Part {
        WORKLOAD("deployment/app", "deployment/server", "statefulset/app", "statefulset/server", "daemonset/app"),
        CONFIG("configmap/env", "configmap/env-2", "secret/env"),
        SECRET("secret/token", "secret/token-2"),
        ACCOUNT("serviceaccount/app", "serviceaccount/runner"),
        ROLE("role/reader", "role/viewer"),
        BINDING("rolebinding/app", "rolebinding/access"),
        SERVICE("service/front", "service/api"),
        INGRESS("ingress/front", "ingress/public");

        final List<String> ids;

        Part(String... ids) {
            this.ids = List.of(ids);
        }
    }

    /** Adds, renames or brings back a part. The references to it follow. */
    App with(Part part, String id) {
        Map<Part, String> renamed = new EnumMap<>(Part.class);
        renamed.putAll(names);
        renamed.put(part, id);
        Set<Part> more = EnumSet.of(part);
        more.addAll(declared);
        return new App(renamed, more, realPods, optionalInputs, imageTag);
    }

    /** The references to it stay. */
    App withoutObject(Part part) {
        Set<Part> fewer = EnumSet.noneOf(Part.class);
        fewer.addAll(declared);
        fewer.remove(part);
        return new App(names, fewer, realPods, optionalInputs, imageTag);
    }

    App withoutReferenceTo(Part part) {
        Map<Part, String> fewer = new EnumMap<>(Part.class);
        fewer.putAll(names);
        fewer.remove(part);
        return new App(fewer, declared, realPods, optionalInputs, imageTag);
    }

    App withPods(boolean real) {
        return new App(names, declared, real, optionalInputs, imageTag);
    }

    App withOptionalInputs(boolean optional) {
        return new App(names, declared, realPods, optional, imageTag);
    }

    App withNextImage() {
        return new App(names, declared, realPods, optionalInputs, imageTag % 3 + 1);
    }

    /** By id. A RoleBinding or an Ingress is left out while it has nothing to name. */
    Map<String, ObjectNode> objects() {
        Map<String, ObjectNode> objects = new TreeMap<>();
        for (Part part : declared) {
            // A roleRef is immutable, so a binding is named after its role.
            String id = names.get(part)
                    + (part == Part.BINDING ? "-" + name(Part.ROLE).orElse("") : "");
            yaml(part).ifPresent(yaml -> objects.put(id, TwinChart.named(yaml, id)));
        }
        return objects;
    }

    boolean routesToNothing() {
        return declared.contains(Part.INGRESS) && names.containsKey(Part.SERVICE) && !declared.contains(Part.SERVICE);
    }

    /** The id of the Service that an Ingress names. */
    static String backend(JsonNode ingress) {
        return "service/" + Json.text(ingress, "/spec/defaultBackend/service/name");
    }

    /** The value of the label {@code workload} on a workload's pods. */
    static String label(String workload) {
        return workload.replace('/', '-');
    }

    private Optional<String> yaml(Part part) {
        return switch (part) {
            case WORKLOAD -> Optional.of(workload());
            case CONFIG, SECRET ->
                Optional.of(
                        isSecret(part)
                                ? "{apiVersion: v1, kind: Secret, stringData: {KEY: value}}"
                                : "{apiVersion: v1, kind: ConfigMap, data: {KEY: value}}");
            case ACCOUNT -> Optional.of("{apiVersion: v1, kind: ServiceAccount}");
            case ROLE -> Optional.of("""
                    {apiVersion: %s/v1, kind: Role, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}
                    """.formatted(RBAC));
            case BINDING ->
                name(Part.ROLE).map(role ->
                        """
                    {apiVersion: %1$s/v1, kind: RoleBinding, roleRef: {apiGroup: %1$s, kind: Role, name: %2$s},
                      subjects: [{kind: ServiceAccount, name: %3$s}]}
                    """.formatted(RBAC, role, name(Part.ACCOUNT).orElse("default")));
            case SERVICE ->
                Optional.of("{apiVersion: v1, kind: Service, spec: {selector: {app: app}, ports: {http: {port: 80}}}}");
            case INGRESS -> name(Part.SERVICE).map(service -> """
                    {apiVersion: networking.k8s.io/v1, kind: Ingress,
                      spec: {defaultBackend: {service: {name: %s, port: {number: 80}}}}}
                    """.formatted(service));
        };
    }

    private String workload() {
        String id = names.get(Part.WORKLOAD);
        String kind =
                id.startsWith("deployment/") ? "Deployment" : id.startsWith("daemonset/") ? "DaemonSet" : "StatefulSet";
        String inputs = Stream.of(Part.CONFIG, Part.SECRET)
                .flatMap(part -> name(part).stream()
                        .map(name -> "{%sRef: {name: %s, optional: %s}}"
                                .formatted(isSecret(part) ? "secret" : "configMap", name, optionalInputs)))
                .collect(Collectors.joining(", "));
        return """
                {apiVersion: apps/v1, kind: %1$s, spec: {%2$s selector: {matchLabels: {workload: %3$s}},
                  template: {metadata: {labels: {app: app, workload: %3$s}},
                    spec: {%4$s %5$s terminationGracePeriodSeconds: 1, automountServiceAccountToken: false,
                      containers: {main: {image: '%6$s:%7$d', envFrom: [%8$s]}}}}}}
                """.formatted(
                        kind,
                        kind.equals("DaemonSet") ? "" : "replicas: " + (realPods ? 1 : 0) + ",",
                        label(id),
                        realPods ? "" : "nodeSelector: {nowhere: 'true'},",
                        name(Part.ACCOUNT)
                                .map(name -> "serviceAccountName: " + name + ",")
                                .orElse(""),
                        Sandbox.IMAGE,
                        imageTag,
                        inputs);
    }

    private boolean isSecret(Part part) {
        return names.get(part).startsWith("secret/");
    }

    private Optional<String> name(Part part) {
        return Optional.ofNullable(names.get(part)).map(id -> id.substring(id.indexOf('/') + 1));
    }

    @Override
    public String toString() {
        List<String> dropped = names.keySet().stream()
                .filter(part -> !declared.contains(part))
                .map(names::get)
                .toList();
        return objects().keySet() + (dropped.isEmpty() ? "" : ", dropped but named " + dropped) + ", image " + imageTag
                + (realPods ? ", a real pod" : "") + (optionalInputs ? ", optional inputs" : "");
    }
}
