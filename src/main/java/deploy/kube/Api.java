package deploy.kube;

import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Requests with the retry policy: a fault of the cluster is tried again until the patience ends, a refusal is not. */
public final class Api {
    /** A cluster that has never answered is more likely mistyped than down. */
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(4);

    private static final Duration AFTER_A_STOP = Duration.ofSeconds(5);
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    /** What all views of one connection share. */
    private static final class Link {
        volatile boolean answered;
    }

    private record Shared(
            Transport transport,
            Throttle throttle,
            Events events,
            StopSignal stop,
            Clock clock,
            Link link,
            WriteFence fence) {}

    private final Shared shared;
    private final Duration patience;
    private final Predicate<ApiException> retried;
    private final boolean urgent;

    public Api(Transport transport, Throttle throttle, Events events, StopSignal stop, Clock clock, Duration patience) {
        this(
                new Shared(transport, throttle, events, stop, clock, new Link(), new WriteFence()),
                patience,
                fault -> true,
                false);
    }

    private Api(Shared shared, Duration patience, Predicate<ApiException> retried, boolean urgent) {
        this.shared = shared;
        this.patience = patience;
        this.retried = retried;
        this.urgent = urgent;
    }

    /** Gives up at once on these faults. */
    Api impatientWith(Predicate<ApiException> faults) {
        return new Api(shared, patience, faults.negate(), urgent);
    }

    /** For the lock: skips the queue and the fence, and outlasts a stop by a few seconds. */
    Api urgent() {
        return new Api(shared, patience, retried, true);
    }

    Api forRelease(StopSignal stop, WriteFence fence) {
        Shared own = new Shared(
                shared.transport(), shared.throttle(), shared.events(), stop, shared.clock(), shared.link(), fence);
        return new Api(own, patience, retried, urgent);
    }

    JsonNode call(Request request) {
        byte[] body = bytes(request);
        try {
            return Json.parse(body);
        } catch (JacksonException e) {
            throw ApiException.unanswered(new IOException("the answer to " + request.path() + " is not JSON", e));
        }
    }

    byte[] bytes(Request request) {
        Instant began = shared.clock().instant();
        for (int attempt = 0; ; attempt++) {
            if (!urgent) {
                shared.stop().sleep(shared.throttle().book());
            }
            Duration asked = Duration.ZERO;
            ApiException fault;
            try {
                Response response = exchange(request);
                byte[] body = readAll(response);
                if (response.status() / 100 == 2) {
                    return body;
                }
                asked = response.retryAfter().orElse(Duration.ZERO);
                fault = ApiException.of(response.status(), body);
            } catch (IOException e) {
                fault = ApiException.unanswered(e);
            }
            Duration waited = Duration.between(began, shared.clock().instant());
            Duration left = (shared.link().answered ? patience : FIRST_CONTACT).minus(waited);
            if (!fault.isTransient() || !retried.test(fault) || left.isNegative()) {
                throw fault;
            }
            if (attempt == 3) {
                shared.events().warn("retrying: " + fault.getMessage());
            }
            StopSignal stop = urgent && waited.compareTo(AFTER_A_STOP) < 0 ? new StopSignal() : shared.stop();
            Duration pause = Collections.max(List.of(asked, pause(attempt)));
            stop.sleep(Collections.min(List.of(pause, left.plusMillis(1))));
        }
    }

    /** One try. The caller closes the stream. */
    InputStream stream(Request request) throws IOException {
        Response response = shared.transport().stream(request);
        shared.events().debug(request.method() + " " + request.path() + " " + response.status());
        if (response.status() / 100 != 2) {
            throw ApiException.of(response.status(), readAll(response));
        }
        return response.body();
    }

    private Response exchange(Request request) throws IOException {
        if (urgent) {
            return send(request);
        }
        boolean tooMany = false;
        shared.throttle().enter();
        try {
            if (!request.method().equals("GET") && !shared.fence().isOpen()) {
                throw new IOException("the lock on the release could not be renewed");
            }
            Response response = send(request);
            tooMany = response.status() == 429;
            return response;
        } finally {
            shared.throttle().leave(tooMany);
        }
    }

    private Response send(Request request) throws IOException {
        Response response = shared.transport().send(request);
        shared.link().answered = true;
        shared.events().debug(request.method() + " " + request.path() + " " + response.status());
        response.warnings().forEach(shared.events()::warn);
        return response;
    }

    private static byte[] readAll(Response response) throws IOException {
        try (InputStream body = response.body()) {
            return body.readAllBytes();
        }
    }

    private static Duration pause(int attempt) {
        long millis = Math.min(LONGEST_PAUSE_MILLIS, 100L << Math.min(attempt, 5));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis));
    }
}
