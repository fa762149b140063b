package deploy.diagnose;

import deploy.graph.Reference;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Makes sure that the Secrets which a pod reads are redacted before its log is shown, whoever made them and when. */
public record PodSecrets(RunContext context) {
    /** Returns false, with a warning, if a Secret cannot be read, since the log may then hold an unmasked value. */
    public boolean redact(KubeObject pod) {
        KubeClient client = context.cluster().withPriority().withoutRetry();
        Set<ObjectId> read = new LinkedHashSet<>(Lists.map(Reference.readByPods(pod), Reference::target));
        List<ObjectId> secrets = Lists.filter(read, id -> id.is("Secret"));
        // An operator's pod, or an injected sidecar, may have a password in a variable that no manifest declares.
        context.events().redactor().learnSupplied(pod.at("/spec"));
        try {
            Consumer<KubeObject> redact = context.events().redactor()::learnIfSecret;
            Parallel.each(
                    secrets,
                    id -> client.get(ApiResource.SECRETS, id.namespace(), id.name())
                            .ifPresent(redact));
            return true;
        } catch (ApiException e) {
            String why = "its Secrets could not be read to mask them: " + e.getMessage();
            context.events().warn("the log of " + pod.id() + " is not shown, since " + why);
            return false;
        }
    }
}
