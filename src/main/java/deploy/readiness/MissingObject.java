package deploy.readiness;

import deploy.model.ObjectId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** An object that a pod needs, and that does not exist or lacks a key. Kubernetes may give the kind in lower case. */
public record MissingObject(String kind, String name) {
    /** Matches {@code secret "a" not found} and {@code couldn't find key b in Secret ns/a}. */
    private static final Pattern NAMED = Pattern.compile("(\\w+) (?:\"([^\"]+)\"(?::| not found)|\\S+/(\\S+)$)");

    /** The objects that a message of the kubelet, the scheduler or the API server calls missing. */
    public static List<MissingObject> namedIn(String message) {
        return NAMED.matcher(message)
                .results()
                .map(found ->
                        new MissingObject(found.group(1), Objects.requireNonNullElse(found.group(2), found.group(3))))
                .toList();
    }

    public boolean isSecret() {
        return kind.equalsIgnoreCase("Secret");
    }

    /** Whether it is a Secret or a ConfigMap. */
    public boolean isConfig() {
        return isSecret() || kind.equalsIgnoreCase("ConfigMap");
    }

    public boolean is(ObjectId id) {
        return kind.equalsIgnoreCase(id.kind()) && name.equals(id.name());
    }
}
