package deploy.readiness;

import deploy.model.KubeObject;
import java.time.Instant;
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
}
