package deploy.readiness.pod;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Lookup;
import deploy.readiness.MissingObject;
import deploy.readiness.Problem;
import deploy.util.Json;
import deploy.util.Lists;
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
record StartProblems(Pod pod) {
    private static final Pattern TRANSIENT =
            Pattern.compile("failed to sync|timed out|deadline exceeded|is reserved for|connection refused");
    private static final Pattern MISSING = Pattern.compile("(secret|configmap) \"([^\"]+)\" not found");
    private static final Pattern MISSING_KEY =
            Pattern.compile("couldn't find key (\\S+) in (Secret|ConfigMap) \\S+/(\\S+)");
    private static final String CREATE_IT = "Create it, or correct its name in the chart's values.";
    private static final String ADD_KEY = "Add the key, or correct its name where the pod reads it.";
    private static final String LOAD_IT = "Load the image on the node, or allow pulling it.";

    Optional<Problem> of(Container container) {
        String reason = container.waitingReason();
        String cause = reason + ": " + container.waitingMessage();
        String image = container.image();
        boolean isNew = pod.history(container).podIsNew();
        Problem problem = switch (reason) {
            case "InvalidImageName" ->
                Problem.fatal(
                        reason + ": " + image + ": " + ImagePull.rootCause(container.waitingMessage(), image),
                        "Correct the image; is a value missing?");
            case "ErrImageNeverPull" ->
                isNew ? Problem.fatal(cause, LOAD_IT) : Problem.persistent(image, true, cause, LOAD_IT);
            case "ErrImagePull", "ImagePullBackOff" -> new ImagePull(pod, container).problem();
            case "ImageInspectError" -> inspection(cause, image);
            case "SignatureValidationFailed" ->
                Problem.persistent(image, false, cause, "Sign the image as the nodes' policy asks.");
            case "RegistryUnavailable" -> Problem.waiting(cause, "Check that the nodes can reach the registry.");
            case "CreateContainerConfigError", "CreateContainerError" -> configuration(cause);
            default -> null;
        };
        return Optional.ofNullable(problem);
    }

    /** CRI-O reports an image name without a registry this way. Any other ImageInspectError is the node's fault. */
    private static Problem inspection(String cause, String image) {
        return cause.matches("(?s).*(short name|short-name \").*")
                ? Problem.persistent(image, false, cause, "Name the image in full, with its registry.")
                : Problem.waiting(cause, "Check the node's container runtime.");
    }

    /** The kubelet's error stays until its next try, so this looks up whether the Secret or ConfigMap exists now. */
    private Problem configuration(String cause) {
        Matcher object = MISSING.matcher(cause);
        Matcher key = MISSING_KEY.matcher(cause);
        boolean exists;
        String advice = CREATE_IT;
        if (object.find()) {
            exists = find(object.group(1), object.group(2)).object().isPresent();
        } else if (key.find()) {
            exists = find(key.group(2), key.group(3)).holds(found -> hasKey(found, key.group(1)));
            advice = ADD_KEY;
        } else {
            return TRANSIENT.matcher(cause).find()
                    ? Problem.waiting(cause)
                    : Problem.persistent("configuration", false, cause, "Correct the container's settings.");
        }
        return exists
                ? Problem.waiting("starting")
                : Problem.persistent(cause, true, cause, advice).lacking(MissingObject.namedIn(cause));
    }

    /** A volume that cannot be mounted shows only in events, so its source is looked up instead. */
    Optional<Problem> ofVolumes() {
        return pod.object().items("/spec/volumes").stream()
                .flatMap(volume -> Stream.concat(Stream.of(volume), Json.items(volume, "/projected/sources").stream()))
                .flatMap(source -> Stream.concat(
                        missing("Secret", source.path("secret")).stream(),
                        missing("ConfigMap", source.path("configMap")).stream()))
                .findFirst();
    }

    private Optional<Problem> missing(String kind, JsonNode source) {
        String name = Json.text(source, source.has("secretName") ? "/secretName" : "/name");
        // Every pod mounts kube-root-ca.crt, which Kubernetes creates shortly after a new namespace.
        if (name.isEmpty() || name.equals("kube-root-ca.crt") || Json.flag(source, "/optional")) {
            return Optional.empty();
        }
        Lookup lookup = find(kind, name);

        if (lookup.isAbsent()) {
            return Optional.of(cannotMount(kind, name, "not found", CREATE_IT));
        }
        List<String> keys = Json.texts(source, "/items", "/key");
        return Lists.first(keys, key -> lookup.holds(found -> !hasKey(found, key)))
                .map(key -> cannotMount(kind, name, "it has no key " + key, ADD_KEY));
    }

    private static Problem cannotMount(String kind, String name, String why, String advice) {
        String cause = "cannot mount the " + kind + " \"" + name + "\": " + why;
        return Problem.persistent(cause, true, cause, advice).lacking(List.of(new MissingObject(kind, name)));
    }

    private Lookup find(String kind, String name) {
        ApiResource resource = kind.equalsIgnoreCase("secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS;
        return pod.snapshot().find(resource, name);
    }

    private static boolean hasKey(KubeObject object, String key) {
        return object.at("/data").has(key) || object.at("/binaryData").has(key);
    }
}
