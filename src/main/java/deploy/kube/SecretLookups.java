package deploy.kube;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.redact.Redactor;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.Collection;
import java.util.List;

/** Reads the Secrets that a chart's templates have read with lookup, so that their values are masked wherever they land. */
public final class SecretLookups {
    private static final Selector NO_RECORDS = Selector.byFields("type!=helm.sh/release.v1");

    private SecretLookups() {}

    /** @param secrets one without a name stands for all in its namespace, and without that too for all in the cluster */
    public static void redact(Collection<ObjectId> secrets, RunContext context) {
        Redactor redactor = context.events().redactor();
        Parallel.each(Lists.filter(secrets, id -> !redactor.hasRead(id)), id -> {
            try {
                read(id, context.cluster()).forEach(redactor::learnIfSecret);
            } catch (ApiException e) {
                context.events().warn("a value that the chart took from a Secret may not be masked: " + e.getMessage());
            }
        });
    }

    private static List<KubeObject> read(ObjectId id, KubeClient cluster) {
        if (!id.name().isEmpty()) {
            return cluster.get(ApiResource.SECRETS, id).stream().toList();
        }
        return id.namespace().isEmpty()
                ? cluster.listAllNamespaces(ApiResource.SECRETS, NO_RECORDS)
                : cluster.list(ApiResource.SECRETS, id.namespace(), NO_RECORDS);
    }
}
