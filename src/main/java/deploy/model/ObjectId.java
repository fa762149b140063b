package deploy.model;

import java.util.Map;
import java.util.Set;

/** The identity of an object. It has no API version, because one object is served under several. */
public record ObjectId(String group, String kind, String namespace, String name) {
    private static final Map<String, String> GROUP_AFTER_EXTENSIONS = Map.of(
            "Deployment", "apps",
            "DaemonSet", "apps",
            "ReplicaSet", "apps",
            "Ingress", "networking.k8s.io",
            "NetworkPolicy", "networking.k8s.io",
            "PodSecurityPolicy", "policy");

    private static final Set<String> DOTTED_BUILT_IN_GROUPS = Set.of(
            "admissionregistration.k8s.io",
            "apiextensions.k8s.io",
            "apiregistration.k8s.io",
            "certificates.k8s.io",
            "coordination.k8s.io",
            "discovery.k8s.io",
            "events.k8s.io",
            "flowcontrol.apiserver.k8s.io",
            "networking.k8s.io",
            "node.k8s.io",
            "rbac.authorization.k8s.io",
            "resource.k8s.io",
            "scheduling.k8s.io",
            "storage.k8s.io");

    public static ObjectId of(String apiVersion, String kind, String namespace, String name) {
        String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
        String current = group.equals("extensions") ? GROUP_AFTER_EXTENSIONS.getOrDefault(kind, group) : group;
        return new ObjectId(current, kind, namespace, name);
    }

    public boolean isCustom() {
        return group.contains(".") && !DOTTED_BUILT_IN_GROUPS.contains(group);
    }

    /** Whether this is Kubernetes' own kind of that name, not a custom resource that shares it. */
    public boolean is(String builtInKind) {
        return kind.equals(builtInKind) && !isCustom();
    }

    /** Whether this configures admission: a webhook, a policy, or a policy's binding. */
    public boolean isAdmissionConfig() {
        return group.equals("admissionregistration.k8s.io");
    }

    @Override
    public String toString() {
        return kind + "/" + name;
    }
}
