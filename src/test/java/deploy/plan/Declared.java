package deploy.plan;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.fields.ObjectChange;
import deploy.policy.DefaultFlags;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import java.util.Optional;

/** Changes and stale objects from a line such as {@code Service/web spec: {clusterIP: None}}. */
public final class Declared {
    private Declared() {}

    public static KubeObject object(String line) {
        String[] parts = (line + " ").split("[/ ]", 3);
        return Manifest.objects("{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: shop}, %s}"
                        .formatted(parts[0], parts[1], parts[2]))
                .get(0);
    }

    public static ObjectChange created(String line) {
        KubeObject desired = object(line);
        Policy policy = DefaultFlags.with(PolicyFile.NONE);
        return new ObjectChange(resource(desired), desired, policy.of(desired));
    }

    public static ObjectChange changed(String from, String to) {
        return created(to).withLive(Optional.of(object(from)));
    }

    private static ApiResource resource(KubeObject object) {
        return new ApiResource("v1", object.kind(), "things", true, false);
    }
}
