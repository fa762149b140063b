package deploy.apply;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Tolerance;
import java.util.Optional;

/** Changes and stale objects from a line such as {@code Service/web spec: {clusterIP: None}}. */
final class Declared {
    private Declared() {}

    static KubeObject object(String line) {
        String[] parts = (line + " ").split("[/ ]", 3);
        return Manifest.objects("{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: shop}, %s}"
                        .formatted(parts[0], parts[1], parts[2]))
                .get(0);
    }

    static Change created(String line) {
        KubeObject desired = object(line);
        Policy policy = new Policy(Tolerance.DEFAULT, false, PolicyFile.NONE);
        return new Change(resource(desired), desired, Optional.empty(), policy.of(desired));
    }

    static Change changed(String from, String to) {
        return created(to).withLive(Optional.of(object(from)));
    }

    static Stale stale(String line) {
        return new Stale(resource(object(line)), object(line));
    }

    private static Resource resource(KubeObject object) {
        return new Resource("v1", object.kind(), "things", true, false);
    }
}
