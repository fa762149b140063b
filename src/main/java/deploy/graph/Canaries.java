package deploy.graph;

import deploy.model.KubeObject;

/** The marks of a canary: a pod of a Deployment's next template, which no Service sends traffic to. */
public final class Canaries {
    /** On the pod, and on its copies of ConfigMaps and Secrets. Its value is the release's name. */
    public static final String LABEL = "deploy/canary";

    /** A readiness gate that nothing ever meets. */
    public static final String GATE = "deploy/canary";

    private Canaries() {}

    public static boolean isOf(String release, KubeObject object) {
        return object.label(LABEL).equals(release);
    }
}
