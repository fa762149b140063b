package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView.Lookup;
import deploy.readiness.ClusterView.Past;
import deploy.util.Json;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Why a container cannot be started at all. */
final class StartProblems {
    private static final Pattern PULL_REFUSED = Pattern.compile(
            "(?i)not found|NotFound|manifest unknown|name unknown|does not exist|denied|unauthorized|forbidden"
                    + "|authentication required|authorization failed|no basic auth|no match(ing manifest)? for|no such host");
    private static final Pattern PASSES_BY_ITSELF =
            Pattern.compile("failed to sync|timed out|deadline exceeded|is reserved for|connection refused");
    private static final Pattern MISSING = Pattern.compile("(secret|configmap) \"([^\"]+)\" not found");
    private static final Pattern MISSING_KEY =
            Pattern.compile("couldn't find key (\\S+) in (Secret|ConfigMap) \\S+/(\\S+)");
    private static final String CREATE_IT = "Create it, or correct its name in the chart's values.";

    private StartProblems() {}

    static Optional<Problem> of(KubeObject pod, Container container, Past past, ClusterView around) {
        String reason = container.waitingReason();
        String cause = reason + ": " + container.waitingMessage();
        String image = Json.text(container.spec(), "/image");
        return Optional.ofNullable(
                switch (reason) {
                    case "InvalidImageName" ->
                        Problem.fatal(
                                reason + ": " + image + ": " + gist(container.waitingMessage(), image),
                                "Correct the image; is a value missing?");
                    case "ErrImageNeverPull" ->
                        Problem.fatal(cause, "Load the image on the node, or allow pulling it.");
                    case "ErrImagePull", "ImagePullBackOff" -> pull(image, pullError(pod, image, past, around));
                    case "CreateContainerConfigError", "CreateContainerError" -> configuration(pod, cause, around);
                    default -> null;
                });
    }

    /** Older kubelets leave the reason out of a back-off, and try again only minutes later. */
    private static String pullError(KubeObject pod, String image, Past past, ClusterView around) {
        if (!past.pullError().equals("Back-off pulling image \"" + image + "\"")) {
            return past.pullError();
        }
        return around.warningsAbout(pod).stream()
                .map(event -> event.text("/message"))
                .filter(message -> message.startsWith("Failed to pull image \"" + image + "\""))
                .reduce((older, newer) -> newer)
                .orElse("backing off");
    }

    /** Each layer of the runtime's error names the image again; the reason comes last. */
    private static String gist(String error, String image) {
        return error.replaceFirst("(?s)^.*\": ", "").replaceFirst("^\\S*" + Pattern.quote(image) + "\\S*: ", "");
    }

    private static Problem pull(String image, String error) {
        String cause = "cannot pull the image " + image + ": " + gist(error, image);
        String withoutNames = error.replace(image, "").replaceAll("https?://\\S+", "");
        return PULL_REFUSED.matcher(withoutNames).find()
                ? Problem.standing(
                        image, false, cause, "Check the image's name and tag, and the pod's imagePullSecrets.")
                : Problem.waiting(cause, "Check that the nodes can reach the registry.");
    }

    /** The kubelet repeats its complaint until its next try, so the object is looked up as well. */
    private static Problem configuration(KubeObject pod, String cause, ClusterView around) {
        Matcher object = MISSING.matcher(cause);
        Matcher key = MISSING_KEY.matcher(cause);
        boolean arrived;
        if (object.find()) {
            arrived =
                    find(object.group(1), object.group(2), pod, around).object().isPresent();
        } else if (key.find()) {
            arrived = find(key.group(2), key.group(3), pod, around)
                    .object()
                    .filter(found -> hasKey(found, key.group(1)))
                    .isPresent();
        } else {
            return PASSES_BY_ITSELF.matcher(cause).find()
                    ? Problem.waiting(cause)
                    : Problem.standing("configuration", false, cause, "Correct the container's settings.");
        }
        return arrived ? Problem.waiting("starting") : Problem.standing(cause, true, cause, CREATE_IT);
    }

    /** A volume that cannot be mounted shows only in events, so its source is looked up instead. */
    static Optional<Problem> ofVolumes(KubeObject pod, ClusterView around) {
        return pod.items("/spec/volumes").stream()
                .flatMap(volume -> Stream.concat(Stream.of(volume), Json.items(volume, "/projected/sources").stream()))
                .flatMap(source -> Stream.concat(
                        missing("Secret", source.path("secret"), pod, around).stream(),
                        missing("ConfigMap", source.path("configMap"), pod, around).stream()))
                .map(cause -> Problem.standing(cause, true, cause, CREATE_IT))
                .findFirst();
    }

    private static Optional<String> missing(String kind, JsonNode source, KubeObject pod, ClusterView around) {
        String name = Json.text(source, source.has("secretName") ? "/secretName" : "/name");
        // Every pod mounts the cluster's CA, which a new namespace gets by itself.
        if (name.isEmpty() || name.equals("kube-root-ca.crt") || Json.flag(source, "/optional")) {
            return Optional.empty();
        }
        Lookup lookup = find(kind, name, pod, around);
        String subject = "cannot mount the " + kind + " \"" + name + "\": ";
        if (lookup.isAbsent()) {
            return Optional.of(subject + "not found");
        }
        return lookup.object()
                .flatMap(found -> Json.items(source, "/items").stream()
                        .map(item -> Json.text(item, "/key"))
                        .filter(key -> !hasKey(found, key))
                        .findFirst())
                .map(key -> subject + "it has no key " + key);
    }

    private static Lookup find(String kind, String name, KubeObject pod, ClusterView around) {
        return around.find(
                kind.equalsIgnoreCase("secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS, pod.namespace(), name);
    }

    private static boolean hasKey(KubeObject object, String key) {
        return object.at("/data").has(key) || object.at("/binaryData").has(key);
    }
}
