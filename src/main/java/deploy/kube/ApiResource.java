package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.net.URLEncoder;

/** Where the API serves a kind. */
public record ApiResource(String apiVersion, String kind, String plural, boolean namespaced, boolean hasStatus) {
    public static final ApiResource PODS = new ApiResource("v1", "Pod", "pods", true, true);
    public static final ApiResource SERVICES = new ApiResource("v1", "Service", "services", true, true);
    public static final ApiResource SECRETS = new ApiResource("v1", "Secret", "secrets", true, false);
    public static final ApiResource CONFIG_MAPS = new ApiResource("v1", "ConfigMap", "configmaps", true, false);
    public static final ApiResource EVENTS = new ApiResource("v1", "Event", "events", true, false);
    public static final ApiResource NODES = new ApiResource("v1", "Node", "nodes", false, true);
    public static final ApiResource NAMESPACES = new ApiResource("v1", "Namespace", "namespaces", false, true);
    public static final ApiResource PVCS =
            new ApiResource("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true, true);
    public static final ApiResource DEPLOYMENTS = new ApiResource("apps/v1", "Deployment", "deployments", true, true);
    public static final ApiResource STATEFUL_SETS =
            new ApiResource("apps/v1", "StatefulSet", "statefulsets", true, true);
    public static final ApiResource QUOTAS = new ApiResource("v1", "ResourceQuota", "resourcequotas", true, true);
    public static final ApiResource JOBS = new ApiResource("batch/v1", "Job", "jobs", true, true);
    public static final ApiResource SERVICE_ACCOUNTS =
            new ApiResource("v1", "ServiceAccount", "serviceaccounts", true, false);
    public static final ApiResource DAEMON_SETS = new ApiResource("apps/v1", "DaemonSet", "daemonsets", true, true);
    public static final ApiResource REPLICA_SETS = new ApiResource("apps/v1", "ReplicaSet", "replicasets", true, true);
    public static final ApiResource CONTROLLER_REVISIONS =
            new ApiResource("apps/v1", "ControllerRevision", "controllerrevisions", true, false);
    public static final ApiResource AUTOSCALERS =
            new ApiResource("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true, true);
    public static final ApiResource STORAGE_CLASSES =
            new ApiResource("storage.k8s.io/v1", "StorageClass", "storageclasses", false, false);
    public static final ApiResource ADMISSION_POLICIES = new ApiResource(
            "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false, true);
    public static final ApiResource DEFINITIONS = new ApiResource(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", false, true);

    /** The object's identity once it is in the cluster. */
    public ObjectId identify(KubeObject object, String defaultNamespace) {
        String namespace = object.namespace().isEmpty() ? defaultNamespace : object.namespace();
        return ObjectId.of(apiVersion, kind, namespaced ? namespace : "", object.name());
    }

    String path(String namespace) {
        return root(apiVersion) + (namespaced ? "/namespaces/" + encode(namespace) : "") + "/" + plural;
    }

    /** The collection across all namespaces. */
    String clusterPath() {
        return root(apiVersion) + "/" + plural;
    }

    String path(String namespace, String name) {
        return path(namespace) + "/" + encode(name);
    }

    String path(KubeObject object) {
        return path(object.namespace(), object.name());
    }

    static String root(String apiVersion) {
        int slash = apiVersion.indexOf('/');
        return slash < 0
                ? "/api/" + encode(apiVersion)
                : "/apis/" + encode(apiVersion.substring(0, slash)) + "/" + encode(apiVersion.substring(slash + 1));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
