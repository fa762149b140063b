package deploy.plan.check;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the ValidatingAdmissionPolicy behind a denial. The server names it only in its message. */
public final class AdmissionPolicies {
    private static final Pattern POLICY = Pattern.compile("ValidatingAdmissionPolicy '([^']+)'");
    private static final ApiResource POLICIES = new ApiResource(
            "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false, true);

    private AdmissionPolicies() {}

    /** Empty for a webhook's denial, and without the right to read policies. */
    public static Optional<KubeObject> behind(KubeClient client, ApiException denial) {
        Matcher policy = POLICY.matcher(denial.messageWithoutSubject());
        try {
            return policy.lookingAt() ? client.get(POLICIES, "", policy.group(1)) : Optional.empty();
        } catch (ApiException cannotSee) {
            return Optional.empty();
        }
    }

    /** A policy, unlike a webhook, sees no other object than its parameters. */
    public static Optional<String> paramKind(KubeClient client, ApiException denial) {
        return behind(client, denial).map(policy -> policy.text("/spec/paramKind/kind"));
    }
}
