package deploy.readiness;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

public final class EventTime {
    private EventTime() {}

    /** When the event last occurred. Each version of the events API keeps that in another field. */
    public static Instant of(KubeObject event) {
        return Stream.of("/series/lastObservedTime", "/lastTimestamp", "/eventTime", "/metadata/creationTimestamp")
                .flatMap(field -> event.time(field).stream())
                .findFirst()
                .orElse(Instant.EPOCH);
    }

    /** When the newest of the events occurred; the epoch if there is none. */
    public static Instant latest(Stream<KubeObject> events) {
        return events.map(EventTime::of).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    }

    /** When anything but the object's status was last written, by the API server's clock. */
    public static Instant ofLastWrite(KubeObject object) {
        return object.items("/metadata/managedFields").stream()
                .filter(entry -> Json.text(entry, "/subresource").isEmpty())
                .flatMap(entry -> Json.time(entry, "/time").stream())
                .max(Comparator.naturalOrder())
                .orElse(object.created());
    }
}
