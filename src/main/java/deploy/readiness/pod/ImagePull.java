package deploy.readiness.pod;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.EventTime;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.util.Lists;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Explains a failed image pull. Only the runtime's message tells a refusal from a registry outage. The kubelet's errors
 * and events come from https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/images/image_manager.go
 */
record ImagePull(Pod pod, Container container) {
    private static final Pattern DENIED = Pattern.compile(
            "(?i)denied|unauthorized|forbidden|authentication required|authorization failed|no basic auth");
    private static final Pattern NOT_FOUND = Pattern.compile(
            "(?i)not found|NotFound|manifest unknown|name unknown|does not exist|no match(ing manifest)? for|no such host");

    /** With several credentials, the error is a list in brackets, with one entry for each. */
    private static final Pattern ATTEMPTS = Pattern.compile("(?s)(?:^|: )\\[(.*)]$");

    private static final Pattern NEXT_ATTEMPT = Pattern.compile(
            ", (?=rpc error|failed to |unable to pull|initializing source|copying system image|reading manifest|Error response)");

    /** CRI-O lists its mirrors before the registry itself, as in: (Mirrors also failed: [a] [b]): c. */
    private static final Pattern NEXT_SOURCE = Pattern.compile("]\\s\\[|]\\): ");

    Problem problem() {
        String error = decisiveAttempt(lastError());
        String cause = "cannot pull the image " + image() + ": " + rootCause(error, image());
        if (!mentions(DENIED, error) && !mentions(NOT_FOUND, error)) {
            return Problem.waiting(cause, "Check that the nodes can reach the registry.");
        }
        boolean secretMayCome = mentions(DENIED, error)
                && !pod.object().items("/spec/imagePullSecrets").isEmpty();
        String advice = "Check the image's name and tag, and the pod's imagePullSecrets.";
        Problem refused =
                Problem.persistent(image(), secretMayCome, cause, advice).with(Reason.PULL_REFUSED);
        return whyOutdated().map(refused::unconfirmed).orElse(refused);
    }

    /** Why the error may no longer hold. A pod's status keeps it through the back-off and the next pull. */
    private Optional<String> whyOutdated() {
        List<KubeObject> failures =
                Lists.filter(pod.warnings(), event -> event.text("/reason").equals("Failed"));
        List<KubeObject> pulls = pod.events("Pulling");
        Instant lastPull = EventTime.latest(container.own(pulls));
        Instant lastFailedPull = EventTime.latest(container.own(failures).filter(this::isFailedPull));
        // The kubelet drops events that repeat too often, so any later sign of a back-off ends the pull too.
        // It pulls a pod's images one by one, so another container's pull holds up this one's next try.
        if (!failures.isEmpty() && EventTime.latest(pulls.stream()).isAfter(EventTime.latest(failures.stream()))) {
            return Optional.of("a new pull is under way");
        }
        ContainerHistory history = pod.history(container);
        if (!history.podIsNew() && !history.pullFailedAgain() && pod.snapshot().predatesApply(lastFailedPull)) {
            return Optional.of("that was before the apply, and the kubelet has not tried again yet");
        }
        Instant lastTry = lastPull.isAfter(Instant.EPOCH) ? lastPull : lastFailedPull;
        List<String> secrets = new Workload(pod.object()).imagePullSecrets();
        return secrets.stream()
                .filter(name -> lastTry.isAfter(Instant.EPOCH))
                .flatMap(name -> pod.snapshot().find(ApiResource.SECRETS, name).object().stream())
                .filter(secret -> EventTime.ofLastWrite(secret).isAfter(lastTry))
                .map(secret -> secret.id() + " has been written since, and the kubelet has not tried again yet")
                .findFirst();
    }

    /** Older kubelets leave the reason out of a back-off, and try again only minutes later. */
    private String lastError() {
        String error = pod.history(container).pullError();
        if (!error.equals("Back-off pulling image \"" + image() + "\"")) {
            return error;
        }
        Optional<KubeObject> failure = Lists.last(pod.warnings(), this::isFailedPull);
        return failure.map(event -> event.text("/message")).orElse("backing off");
    }

    /** Picks the attempt that came closest to succeeding, since one working credential or mirror would be enough. */
    private String decisiveAttempt(String error) {
        Matcher list = ATTEMPTS.matcher(error);
        List<String> tries = list.find() ? List.of(NEXT_ATTEMPT.split(list.group(1), -1)) : List.of(error);
        return tries.stream()
                // CRI-O tries a failed image again as an OCI artifact, which says nothing about the image.
                .map(each -> each.replaceFirst("(?s); artifact err: .*", ""))
                .flatMap(NEXT_SOURCE::splitAsStream)
                .min(Comparator.comparingInt(each -> mentions(DENIED, each) ? 2 : mentions(NOT_FOUND, each) ? 1 : 0))
                .orElse(error);
    }

    /** Each layer of the runtime's error names the image again; the reason comes last. */
    static String rootCause(String error, String image) {
        return error.replaceFirst("(?s)^.*\": ", "").replaceFirst("^\\S*" + Pattern.quote(image) + "\\S*: ", "");
    }

    /** Searches the error without the image's name, registry and repository, which may contain the words too. */
    private boolean mentions(Pattern words, String error) {
        String repository = image().replaceFirst("(:[^/@]*)?(@.*)?$", "");
        String names = Stream.concat(Stream.of(image(), repository), Stream.of(repository.split("(:\\d+)?/", 2)))
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        String rest = error.replaceAll("https?://\\S+", "").replaceAll("(?<![\\w-])(" + names + ")(?![\\w-])", "");
        return words.matcher(rest).find();
    }

    private boolean isFailedPull(KubeObject event) {
        return event.text("/message").startsWith("Failed to pull image \"" + image() + "\"");
    }

    private String image() {
        return container.image();
    }
}
