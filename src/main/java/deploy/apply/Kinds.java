package deploy.apply;

import deploy.common.Json;
import deploy.kube.Discovery;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds where an object is served, counting the CRDs that the release itself brings. */
final class Kinds {
    private final Discovery discovery;
    private final List<KubeObject> definitions;
    private final Map<String, Optional<Resource>> known = new HashMap<>();

    Kinds(Discovery discovery, List<KubeObject> declared) {
        this.discovery = discovery;
        this.definitions = declared.stream()
                .filter(object -> object.is("CustomResourceDefinition"))
                .toList();
    }

    Optional<Resource> exact(KubeObject object) {
        return known.computeIfAbsent(
                object.apiVersion() + " " + object.kind(),
                key -> definitions.stream()
                        .flatMap(definition -> servedBy(definition, object).stream())
                        .findFirst()
                        .or(() -> discovery.find(object.apiVersion(), object.kind())));
    }

    /** For stored manifests, which may name a version that the cluster no longer serves. */
    Optional<Resource> served(KubeObject object) {
        return known.computeIfAbsent(
                "any " + object.apiVersion() + " " + object.kind(),
                key -> discovery.findAnyVersion(object.apiVersion(), object.kind()));
    }

    static boolean defines(KubeObject definition, KubeObject object) {
        return defines(definition, object.id());
    }

    static boolean defines(KubeObject definition, ObjectId id) {
        return definition.is("CustomResourceDefinition")
                && definition.text("/spec/names/kind").equals(id.kind())
                && definition.text("/spec/group").equals(id.group());
    }

    static String unknown(KubeObject object) {
        return "no matches for kind \"" + object.kind() + "\" in version \"" + object.apiVersion()
                + "\"; ensure CRDs are installed first";
    }

    private static Optional<Resource> servedBy(KubeObject definition, KubeObject object) {
        return definition.items("/spec/versions").stream()
                .filter(version -> defines(definition, object)
                        && Json.flag(version, "/served")
                        && object.apiVersion().endsWith("/" + Json.text(version, "/name")))
                .findFirst()
                .map(version -> new Resource(
                        object.apiVersion(),
                        object.kind(),
                        definition.text("/spec/names/plural"),
                        definition.text("/spec/scope").equals("Namespaced"),
                        version.at("/subresources/status").isObject()));
    }
}
