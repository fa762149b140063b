package deploy.readiness;

import deploy.model.KubeObject;
import java.util.Optional;

/**
 * The result of reading one object.
 *
 * @param known false until the answer arrives, and when the request fails or is forbidden
 */
public record Lookup(boolean known, Optional<KubeObject> object) {
    public static final Lookup UNKNOWN = new Lookup(false, Optional.empty());

    public boolean isAbsent() {
        return known && object.isEmpty();
    }
}
