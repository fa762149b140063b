package deploy.track;

import deploy.kube.ApiException;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import java.util.HashSet;
import java.util.Set;

/** The one change that tracking makes: it deletes, once, a pod that its StatefulSet will never replace. */
final class AbandonedPods {
    private final Context context;
    private final Set<String> deleted = new HashSet<>();

    AbandonedPods(Context context) {
        this.context = context;
    }

    void delete(KubeObject pod) {
        if (!deleted.add(pod.uid())) {
            return;
        }
        context.events()
                .step("Deleting Pod/" + pod.name()
                        + ": it belongs to an abandoned revision, and its StatefulSet would wait for it for ever");
        try {
            context.cluster().delete(Resource.PODS, pod, Cascade.BACKGROUND);
        } catch (ApiException e) {
            context.events().warn(e.getMessage());
        }
    }
}
