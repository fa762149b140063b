package deploy.plan;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Live objects that were read while Helm rendered, on the guess that the next revision has them too. */
public record ReadAhead(Clock clock, Supplier<Result> result) {
    public static final ReadAhead NONE = new ReadAhead(Clock.systemUTC(), () -> new Result(List.of(), Instant.EPOCH));

    /** After a slower render, such as one that downloads or prompts, the objects are read again. */
    private static final Duration MAX_AGE = Duration.ofSeconds(2);

    record Result(Collection<KubeObject> objects, Instant readAt) {}

    static ReadAhead start(Clock clock, Supplier<LiveObjects> read) {
        return new ReadAhead(clock, Parallel.start(() -> {
            try {
                return new Result(read.get().found().values(), clock.instant());
            } catch (DeployException e) {
                // If the error lasts, the plan's own read reports it.
                LoggerFactory.getLogger(ReadAhead.class).debug("could not read ahead: {}", e.getMessage());
                return new Result(List.of(), clock.instant());
            }
        }));
    }

    /** Those that are wanted, in the version that is wanted. Waits for the reads to end. */
    List<KubeObject> among(Map<ObjectId, ApiResource> wanted) {
        Result read = result.get();
        if (clock.instant().isAfter(read.readAt().plus(MAX_AGE))) {
            return List.of();
        }
        return Lists.filter(read.objects(), object -> {
            ApiResource resource = wanted.get(object.id());
            return resource != null && resource.apiVersion().equals(object.apiVersion());
        });
    }
}
