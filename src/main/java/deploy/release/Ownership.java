package deploy.release;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Helm's marks of which release an object belongs to. */
public record Ownership(ReleaseId release) {
    public static final String SELECTOR = "app.kubernetes.io/managed-by=Helm";

    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String NAME = "meta.helm.sh/release-name";
    private static final String NAMESPACE = "meta.helm.sh/release-namespace";

    public KubeObject stamp(KubeObject declared) {
        ObjectNode json = Json.object().setAll(declared.json());
        json.set("metadata", declared.at("/metadata").deepCopy());
        json.withObject("/metadata/labels").put(MANAGED_BY, "Helm");
        json.withObject("/metadata/annotations").put(NAME, release.name()).put(NAMESPACE, release.namespace());
        return new KubeObject(json, declared.source());
    }

    public boolean owns(KubeObject live) {
        return live.annotation(NAME).equals(release.name())
                && live.annotation(NAMESPACE).equals(release.namespace());
    }

    /** To join a release, an object needs the label too. */
    public boolean mayAdopt(KubeObject live) {
        return owns(live) && live.label(MANAGED_BY).equals("Helm");
    }

    /** As "web in shop"; empty for an object that no release has marked. */
    public static String releaseOf(KubeObject object) {
        return isUnclaimed(object) ? "" : object.annotation(NAME) + " in " + object.annotation(NAMESPACE);
    }

    /** Throws for an object that no release has marked. */
    public static ReleaseId releaseIdOf(KubeObject object) {
        return new ReleaseId(object.annotation(NAME), object.annotation(NAMESPACE));
    }

    public static boolean isUnclaimed(KubeObject live) {
        return live.annotation(NAME).isEmpty();
    }

    /** Helm's annotation or werf's, as "helm.sh/resource-policy: keep"; empty if the object has none. */
    public static Optional<String> keepAnnotation(KubeObject object) {
        return Stream.of(
                        "helm.sh/resource-policy: keep",
                        "werf.io/resource-policy: keep",
                        "werf.io/resource-policy: skip-delete",
                        "werf.io/ownership: anyone")
                .filter(mark -> {
                    String[] parts = mark.split(": ");
                    return Stream.of(object.annotation(parts[0]).split(","))
                            .anyMatch(word -> word.strip().equalsIgnoreCase(parts[1]));
                })
                .findFirst();
    }

    public String refusal(KubeObject live) {
        String why = isUnclaimed(live)
                ? "it belongs to no release"
                : owns(live)
                        ? "its label " + MANAGED_BY + " is not Helm"
                        : "it belongs to the release " + releaseOf(live);
        return "exists and cannot be imported into the current release: invalid ownership metadata: " + why
                + "; --take-ownership adopts it";
    }
}
