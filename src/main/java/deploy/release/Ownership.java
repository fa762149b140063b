package deploy.release;

import deploy.model.KubeObject;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** Helm's marks of which release an object belongs to. */
public record Ownership(ReleaseId release) {
    public static final String SELECTOR = "app.kubernetes.io/managed-by=Helm";

    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String NAME = "meta.helm.sh/release-name";
    private static final String NAMESPACE = "meta.helm.sh/release-namespace";

    public void stamp(ObjectNode json) {
        json.withObject("/metadata/labels").put(MANAGED_BY, "Helm");
        json.withObject("/metadata/annotations").put(NAME, release.name()).put(NAMESPACE, release.namespace());
    }

    public boolean owns(KubeObject live) {
        return live.annotation(NAME).equals(release.name())
                && live.annotation(NAMESPACE).equals(release.namespace());
    }

    /** To join a release, an object needs the label too. */
    public boolean mayAdopt(KubeObject live) {
        return owns(live) && live.label(MANAGED_BY).equals("Helm");
    }

    public static boolean isUnclaimed(KubeObject live) {
        return live.annotation(NAME).isEmpty();
    }

    public static boolean isKept(KubeObject object) {
        return object.annotation("helm.sh/resource-policy")
                .strip()
                .toLowerCase(Locale.ROOT)
                .equals("keep");
    }

    public String refusal(KubeObject live) {
        String why = isUnclaimed(live)
                ? "it belongs to no release"
                : owns(live)
                        ? "its label " + MANAGED_BY + " is not Helm"
                        : "it belongs to the release " + live.annotation(NAME) + " in " + live.annotation(NAMESPACE);
        return "exists and cannot be imported into the current release: invalid ownership metadata: " + why
                + "; --take-ownership adopts it";
    }
}
