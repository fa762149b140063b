package deploy.release;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Explains an error that the release's own admission webhook or policy has caused. deploy never edits those itself. */
public record OwnWebhooks(KubeClient client, ReleaseId release, Commands commands) {
    private static final List<ApiResource> KINDS = List.of(
            kind("ValidatingWebhookConfiguration", "validatingwebhookconfigurations"),
            kind("MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
            kind("ValidatingAdmissionPolicy", "validatingadmissionpolicies"));

    private static ApiResource kind(String kind, String plural) {
        return new ApiResource("admissionregistration.k8s.io/v1", kind, plural, false, false);
    }

    /** Whether the object is the policy of this name, or configures the webhook of this name. */
    public static boolean defines(KubeObject config, String name) {
        return config.is("ValidatingAdmissionPolicy")
                ? config.name().equals(name)
                : config.id().isAdmissionConfig()
                        && config.items("/webhooks").stream()
                                .anyMatch(webhook -> Json.text(webhook, "/name").equals(name));
    }

    /** The error, with the command that gets past it if the release's own webhook or policy is the cause. */
    public ApiException explain(ApiException error) {
        return error.admissionName()
                .flatMap(name -> KINDS.stream()
                        .flatMap(this::list)
                        .filter(config -> new Ownership(release).owns(config) && defines(config, name))
                        .findFirst()
                        .map(config -> error.withAdvice(
                                ". The " + (config.is("ValidatingAdmissionPolicy") ? "policy " : "webhook ") + name
                                        + " is this release's own. To get past it, run `"
                                        + commands.kubectl("delete "
                                                + config.kind().toLowerCase(Locale.ROOT) + " " + config.name())
                                        + "`, and then this command again")))
                .orElse(error);
    }

    private Stream<KubeObject> list(ApiResource kind) {
        try {
            return client.withPriority().withoutRetry().list(kind, "", Selector.byLabels(Ownership.SELECTOR)).stream();
        } catch (ApiException cannotSee) {
            return Stream.empty();
        }
    }
}
