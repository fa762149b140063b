package deploy.diagnose;

import deploy.graph.Reference;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Parallel;
import java.util.List;

/** Makes sure that the Secrets which a pod reads are redacted before its log is shown, whoever made them and when. */
record PodSecrets(RunContext context) {
    /** Returns false, with a warning, if a Secret cannot be read, since the log may then hold an unmasked value. */
    boolean redact(KubeObject pod) {
        KubeClient client = context.cluster().withPriority().withoutRetry();
        List<ObjectId> secrets = Reference.readByPods(pod).stream()
                .map(Reference::target)
                .distinct()
                .filter(id -> id.is("Secret"))
                .toList();
        try {
            Parallel.each(
                    secrets,
                    id -> client.get(ApiResource.SECRETS, id.namespace(), id.name())
                            .ifPresent(secret -> context.events().redact(List.of(secret))));
            return true;
        } catch (ApiException e) {
            context.events()
                    .warn("the log of " + pod.id() + " is not shown, since its Secrets could not be read to mask them: "
                            + e.getMessage());
            return false;
        }
    }
}
