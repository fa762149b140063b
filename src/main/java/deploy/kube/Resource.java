package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import java.net.URLEncoder;

/** Where the API serves a kind. */
public record Resource(String apiVersion, String kind, String plural, boolean namespaced, boolean hasStatus) {
    public static final Resource PODS = new Resource("v1", "Pod", "pods", true, true);
    public static final Resource SECRETS = new Resource("v1", "Secret", "secrets", true, false);
    public static final Resource CONFIG_MAPS = new Resource("v1", "ConfigMap", "configmaps", true, false);
    public static final Resource EVENTS = new Resource("v1", "Event", "events", true, false);
    public static final Resource NODES = new Resource("v1", "Node", "nodes", false, true);
    public static final Resource NAMESPACES = new Resource("v1", "Namespace", "namespaces", false, true);
    public static final Resource CLAIMS =
            new Resource("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true, true);
    public static final Resource DEPLOYMENTS = new Resource("apps/v1", "Deployment", "deployments", true, true);
    public static final Resource REPLICA_SETS = new Resource("apps/v1", "ReplicaSet", "replicasets", true, true);
    public static final Resource CONTROLLER_REVISIONS =
            new Resource("apps/v1", "ControllerRevision", "controllerrevisions", true, false);
    public static final Resource AUTOSCALERS =
            new Resource("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true, true);
    public static final Resource STORAGE_CLASSES =
            new Resource("storage.k8s.io/v1", "StorageClass", "storageclasses", false, false);
    public static final Resource DEFINITIONS = new Resource(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", false, true);

    /** The object's identity once it is in the cluster. */
    public ObjectId identify(KubeObject object, String defaultNamespace) {
        String namespace = object.namespace().isEmpty() ? defaultNamespace : object.namespace();
        return ObjectId.of(apiVersion, kind, namespaced ? namespace : "", object.name());
    }

    String path(String namespace) {
        return root(apiVersion) + (namespaced ? "/namespaces/" + encode(namespace) : "") + "/" + plural;
    }

    String path(String namespace, String name) {
        return path(namespace) + "/" + encode(name);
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
