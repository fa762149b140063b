package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Discovery: the usual built-in kinds, and those of the stored CRDs. */
final class ServedKinds {
    private static final List<ServedKind> BUILT_IN = Stream.of(
                    builtIn("v1", true, false, "ConfigMap Secret ServiceAccount Event LimitRange"),
                    builtIn("v1", true, true, "Pod Service PersistentVolumeClaim ResourceQuota ReplicationController"),
                    builtIn("v1", false, true, "Namespace Node PersistentVolume"),
                    builtIn("apps/v1", true, true, "Deployment ReplicaSet StatefulSet DaemonSet"),
                    builtIn("apps/v1", true, false, "ControllerRevision"),
                    builtIn("batch/v1", true, true, "Job CronJob"),
                    builtIn("autoscaling/v2", true, true, "HorizontalPodAutoscaler"),
                    builtIn("policy/v1", true, true, "PodDisruptionBudget"),
                    builtIn("networking.k8s.io/v1", true, true, "Ingress"),
                    builtIn("networking.k8s.io/v1", true, false, "NetworkPolicy"),
                    builtIn("networking.k8s.io/v1", false, false, "IngressClass"),
                    builtIn("discovery.k8s.io/v1", true, false, "EndpointSlice"),
                    builtIn("rbac.authorization.k8s.io/v1", true, false, "Role RoleBinding"),
                    builtIn("rbac.authorization.k8s.io/v1", false, false, "ClusterRole ClusterRoleBinding"),
                    builtIn("storage.k8s.io/v1", false, false, "StorageClass"),
                    builtIn("scheduling.k8s.io/v1", false, false, "PriorityClass"),
                    builtIn("apiextensions.k8s.io/v1", false, true, "CustomResourceDefinition"),
                    builtIn(
                            "admissionregistration.k8s.io/v1",
                            false,
                            false,
                            "ValidatingWebhookConfiguration MutatingWebhookConfiguration"))
            .flatMap(List::stream)
            .toList();

    private final ObjectStore store;

    ServedKinds(ObjectStore store) {
        this.store = store;
    }

    private static List<ServedKind> builtIn(String apiVersion, boolean namespaced, boolean hasStatus, String kinds) {
        return Stream.of(kinds.split(" "))
                .map(kind -> new ServedKind(apiVersion, kind, plural(kind), namespaced, hasStatus))
                .toList();
    }

    static String plural(String kind) {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("s$", "se").replaceFirst("y$", "ie") + "s";
    }

    Optional<ServedKind> byPlural(String apiVersion, String plural) {
        return all().filter(each ->
                        each.apiVersion().equals(apiVersion) && each.plural().equals(plural))
                .findFirst();
    }

    ServedKind of(KubeObject object) {
        return all().filter(each -> each.apiVersion().equals(object.apiVersion())
                        && each.kind().equals(object.kind()))
                .findFirst()
                .orElseThrow(StatusError::unknownPath);
    }

    /** The answer to a path that names no resource. */
    JsonNode discover(String path, String accept) {
        if (path.equals("/apis") && accept.contains("APIGroupDiscoveryList")) {
            return aggregated();
        }
        if (path.equals("/version")) {
            return Json.object().put("major", "1").put("minor", "34").put("gitVersion", "v1.34.0");
        }
        if (path.equals("/apis")) {
            ObjectNode list = Json.object().put("kind", "APIGroupList");
            all().map(ServedKind::group)
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .forEach(name -> list.withArrayProperty("groups").add(group(name)));
            return list;
        }
        String rest = path.replaceFirst("^/apis?/", "");
        return path.startsWith("/apis/") && !rest.contains("/") ? group(rest) : resources(rest);
    }

    private JsonNode aggregated() {
        ObjectNode list = Json.object().put("kind", "APIGroupDiscoveryList");
        for (List<ServedKind> ofGroup :
                Lists.groups(all().filter(each -> !each.group().isEmpty()).toList(), ServedKind::group)) {
            ObjectNode group = list.withArrayProperty("items").addObject();
            group.putObject("metadata").put("name", ofGroup.get(0).group());
            for (List<ServedKind> ofVersion : Lists.groups(ofGroup, ServedKind::apiVersion)) {
                ObjectNode version = group.withArrayProperty("versions")
                        .addObject()
                        .put("version", ofVersion.get(0).apiVersion().split("/")[1]);
                for (ServedKind kind : ofVersion) {
                    ObjectNode resource = version.withArrayProperty("resources")
                            .addObject()
                            .put("resource", kind.plural())
                            .put("scope", kind.namespaced() ? "Namespaced" : "Cluster");
                    resource.putObject("responseKind").put("kind", kind.kind());
                    resource.putArray("verbs").add("get").add("list");
                    if (kind.hasStatus()) {
                        resource.putArray("subresources").addObject().put("subresource", "status");
                    }
                }
            }
        }
        return list;
    }

    private JsonNode group(String name) {
        ObjectNode group = Json.object().put("kind", "APIGroup").put("name", name);
        all().filter(each -> each.group().equals(name))
                .map(ServedKind::apiVersion)
                .distinct()
                .forEach(version -> group.withArrayProperty("versions")
                        .addObject()
                        .put("groupVersion", version)
                        .put("version", version.substring(name.length() + 1)));
        if (!group.has("versions")) {
            throw StatusError.unknownPath();
        }
        return group.set("preferredVersion", group.at("/versions/0"));
    }

    private JsonNode resources(String apiVersion) {
        ObjectNode list = Json.object().put("kind", "APIResourceList").put("groupVersion", apiVersion);
        ArrayNode resources = list.putArray("resources");
        all().filter(each -> each.apiVersion().equals(apiVersion)).forEach(each -> {
            resources.add(resource(each, each.plural(), "create delete get list patch update watch"));
            if (each.hasStatus()) {
                resources.add(resource(each, each.plural() + "/status", "get patch update"));
            }
        });
        if (resources.isEmpty()) {
            throw StatusError.unknownPath();
        }
        return list;
    }

    private static JsonNode resource(ServedKind kind, String name, String verbs) {
        ObjectNode resource =
                Json.object().put("name", name).put("kind", kind.kind()).put("namespaced", kind.namespaced());
        Stream.of(verbs.split(" ")).forEach(resource.putArray("verbs")::add);
        return resource;
    }

    private Stream<ServedKind> all() {
        return Stream.concat(
                BUILT_IN.stream(),
                store.all("CustomResourceDefinition").stream().flatMap(ServedKinds::definedBy));
    }

    private static Stream<ServedKind> definedBy(KubeObject crd) {
        return crd.items("/spec/versions").stream()
                .filter(version -> Json.flag(version, "/served"))
                .map(version -> new ServedKind(
                        crd.text("/spec/group") + "/" + Json.text(version, "/name"),
                        crd.text("/spec/names/kind"),
                        crd.text("/spec/names/plural"),
                        crd.text("/spec/scope").equals("Namespaced"),
                        version.at("/subresources/status").isObject()));
    }
}
