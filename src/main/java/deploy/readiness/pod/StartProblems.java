package deploy.readiness.pod;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.Lookup;
import deploy.readiness.MissingObject;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Persistent;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Why a container cannot be started at all. The kubelet's reasons do not tell permanent errors from transient ones, so
 * its messages are matched. Each pattern has a space, so it cannot match an object's name. Missing Secrets, ConfigMaps
 * and keys are reported by https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/kubelet_pods.go
 */
final class StartProblems {
    private static final Pattern TRANSIENT =
            Pattern.compile("failed to sync|timed out|deadline exceeded|is reserved for|connection refused");
    private static final Pattern MISSING = Pattern.compile("(secret|configmap) \"([^\"]+)\" not found");
    private static final Pattern MISSING_KEY =
            Pattern.compile("couldn't find key (\\S+) in (Secret|ConfigMap) \\S+/(\\S+)");
    private static final String CREATE_IT = "Create it, or correct its name in the chart's values.";

    private StartProblems() {}

    static Optional<Problem> of(KubeObject pod, Container container, Snapshot snapshot) {
        ClusterView cluster = snapshot.cluster();
        String reason = container.waitingReason();
        String cause = reason + ": " + container.waitingMessage();
        String image = Json.text(container.spec(), "/image");
        return Optional.ofNullable(
                switch (reason) {
                    case "InvalidImageName" ->
                        Problem.fatal(
                                Reason.INVALID_IMAGE_NAME,
                                reason + ": " + image + ": " + ImagePull.rootCause(container.waitingMessage(), image),
                                "Correct the image; is a value missing?");
                    case "ErrImageNeverPull" ->
                        Problem.of(
                                Reason.ERR_IMAGE_NEVER_PULL,
                                cluster.history(pod, container.name()).podIsNew()
                                        ? new Problem.Final()
                                        : new Persistent(image, true),
                                cause,
                                "Load the image on the node, or allow pulling it.");
                    case "ErrImagePull", "ImagePullBackOff" -> new ImagePull(pod, container, snapshot).problem();
                    case "ImageInspectError" -> inspection(cause, image);
                    case "SignatureValidationFailed" ->
                        Problem.of(
                                Reason.ERR_IMAGE_PULL,
                                new Persistent(image, false),
                                cause,
                                "Sign the image as the nodes' policy asks.");
                    case "RegistryUnavailable" ->
                        Problem.waiting(Reason.ERR_IMAGE_PULL, cause, "Check that the nodes can reach the registry.");
                    case "CreateContainerConfigError" ->
                        configuration(Reason.CREATE_CONTAINER_CONFIG_ERROR, cause, pod, cluster);
                    case "CreateContainerError" -> configuration(Reason.CREATE_CONTAINER_ERROR, cause, pod, cluster);
                    default -> null;
                });
    }

    /**
     * CRI-O reports an image name without a registry as ImageInspectError. Any other such error is the node's fault.
     */
    private static Problem inspection(String cause, String image) {
        return cause.matches("(?s).*(short name|short-name \").*")
                ? Problem.of(
                        Reason.IMAGE_INSPECT_ERROR,
                        new Persistent(image, false),
                        cause,
                        "Name the image in full, with its registry.")
                : Problem.waiting(Reason.IMAGE_INSPECT_ERROR, cause, "Check the node's container runtime.");
    }

    /**
     * The kubelet's error stays until its next try, so the Secret or ConfigMap is looked up to see if it exists now.
     */
    private static Problem configuration(Reason reason, String cause, KubeObject pod, ClusterView cluster) {
        Matcher object = MISSING.matcher(cause);
        Matcher key = MISSING_KEY.matcher(cause);
        boolean exists;
        if (object.find()) {
            exists = find(object.group(1), object.group(2), pod, cluster)
                    .object()
                    .isPresent();
        } else if (key.find()) {
            exists = find(key.group(2), key.group(3), pod, cluster)
                    .object()
                    .filter(found -> hasKey(found, key.group(1)))
                    .isPresent();
        } else {
            return TRANSIENT.matcher(cause).find()
                    ? Problem.waiting(reason, cause)
                    : Problem.of(
                            reason, new Persistent("configuration", false), cause, "Correct the container's settings.");
        }
        return exists
                ? Problem.waiting(Reason.CONTAINER_CREATING, "starting")
                : Problem.of(reason, new Persistent(cause, true), cause, CREATE_IT)
                        .lacking(MissingObject.namedIn(cause));
    }

    /** A volume that cannot be mounted shows only in events, so its source is looked up instead. */
    static Optional<Problem> ofVolumes(KubeObject pod, ClusterView cluster) {
        return pod.items("/spec/volumes").stream()
                .flatMap(volume -> Stream.concat(Stream.of(volume), Json.items(volume, "/projected/sources").stream()))
                .flatMap(source -> Stream.concat(
                        missing("Secret", source.path("secret"), pod, cluster).stream(),
                        missing("ConfigMap", source.path("configMap"), pod, cluster).stream()))
                .findFirst();
    }

    private static Optional<Problem> missing(String kind, JsonNode source, KubeObject pod, ClusterView cluster) {
        String name = Json.text(source, source.has("secretName") ? "/secretName" : "/name");
        // Every pod mounts kube-root-ca.crt, which Kubernetes creates shortly after a new namespace.
        if (name.isEmpty() || name.equals("kube-root-ca.crt") || Json.flag(source, "/optional")) {
            return Optional.empty();
        }
        Lookup lookup = find(kind, name, pod, cluster);

        if (lookup.isAbsent()) {
            return Optional.of(cannotMount(kind, name, "not found"));
        }
        return lookup.object()
                .flatMap(found -> Json.items(source, "/items").stream()
                        .map(item -> Json.text(item, "/key"))
                        .filter(key -> !hasKey(found, key))
                        .findFirst())
                .map(key -> cannotMount(kind, name, "it has no key " + key));
    }

    private static Problem cannotMount(String kind, String name, String why) {
        String cause = "cannot mount the " + kind + " \"" + name + "\": " + why;
        return Problem.of(Reason.FAILED_MOUNT, new Persistent(cause, true), cause, CREATE_IT)
                .lacking(List.of(new MissingObject(kind, name)));
    }

    private static Lookup find(String kind, String name, KubeObject pod, ClusterView cluster) {
        return cluster.find(
                kind.equalsIgnoreCase("secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS, pod.namespace(), name);
    }

    private static boolean hasKey(KubeObject object, String key) {
        return object.at("/data").has(key) || object.at("/binaryData").has(key);
    }
}
