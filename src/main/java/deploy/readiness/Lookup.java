package deploy.readiness;

import deploy.model.KubeObject;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The result of reading one object.
 *
 * @param known false until the answer arrives, and when the request fails or is forbidden
 */
public record Lookup(boolean known, Optional<KubeObject> object) {
    public static final Lookup UNKNOWN = new Lookup(false, Optional.empty());

    /** Whether the object was found, and passes the test. */
    public boolean holds(Predicate<KubeObject> test) {
        return object.filter(test).isPresent();
    }

    public boolean isAbsent() {
        return known && object.isEmpty();
    }
}
