package deploy.release;

import deploy.model.ObjectId;
import deploy.util.DeployException;

public record ReleaseId(String name, String namespace) {
    private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

    public ReleaseId {
        if (!isName(name)) {
            throw new DeployException(
                    "release name is invalid: \"" + name
                            + "\": expected at most 53 lower-case letters, digits, '-' and '.', starting and ending with a letter or digit");
        }
        if (namespace.length() > 63 || !namespace.matches(LABEL)) {
            throw new DeployException("namespace is invalid: \"" + namespace
                    + "\": expected at most 63 lower-case letters, digits and '-'");
        }
    }

    static boolean isName(String name) {
        return name.length() <= 53 && name.matches(LABEL + "(\\." + LABEL + ")*");
    }

    /** Stands for the release's records, where objects are named. */
    public ObjectId asObject() {
        return new ObjectId("helm.sh", "Release", namespace, name);
    }
}
