package deploy.kube;

import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.report.Events;
import deploy.util.DeployException;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Sends requests within the rate limit, and retries transient errors until the timeout. */
record Api(
        Shared shared,
        StopSignal stop,
        WriteFence fence,
        Predicate<ApiException> notRetried,
        boolean priority,
        boolean warns) {
    /** The server's warning names the field, and not the object. */
    private static final Pattern ABOUT_A_FIELD = Pattern.compile("unknown field |spec\\.|metadata\\.");

    private static final Logger LOG = LoggerFactory.getLogger(Api.class);

    /** A cluster that has never answered is more likely mistyped than down. */
    private static final Duration FIRST_CONTACT_TIMEOUT = Duration.ofSeconds(4);

    private static final Duration STOP_GRACE = Duration.ofSeconds(5);
    private static final long MAX_BACKOFF_MILLIS = 2000;

    /** What all views of one connection share. */
    record Shared(
            Transport transport,
            Throttle throttle,
            Events events,
            Clock clock,
            Duration retryTimeout,
            StopSignal run,
            AtomicBoolean hasAnswered) {}

    private static final int MALFORMED_RETRIES = 1;

    private static final class MalformedBody extends DeployException {
        MalformedBody(String problem) {
            super(problem);
        }
    }

    static Api of(Shared shared, StopSignal stop) {
        return new Api(shared, stop, new WriteFence(), error -> false, false, true);
    }

    Api withoutRetryOn(Predicate<ApiException> errors) {
        return new Api(shared, stop, fence, notRetried.or(errors), priority, warns);
    }

    /** Its requests skip the queue and the write fence, and are retried for a few seconds after a stop signal. */
    Api withPriority() {
        return new Api(shared, stop, fence, notRetried, true, warns);
    }

    Api withoutWarnings() {
        return new Api(shared, stop, fence, notRetried, priority, false);
    }

    Api stoppedBy(StopSignal stop, WriteFence fence) {
        return new Api(shared, stop, fence, notRetried, priority, warns);
    }

    private static ObjectNode parse(byte[] body) {
        try {
            if (Json.parse(body) instanceof ObjectNode object) {
                return object;
            }
        } catch (JacksonException e) {
            throw new MalformedBody("is not JSON");
        }
        throw new MalformedBody(body.length == 0 ? "is empty" : "is not a JSON object");
    }

    /** A response that is not a JSON object gets one more try, as if it had never come. */
    ObjectNode json(Request request) {
        Instant began = shared.clock().instant();
        for (int attempt = 0; ; attempt++) {
            Duration retryAfter = Duration.ZERO;
            ApiException error;
            try {
                Response response = exchange(request);
                byte[] body = Streams.readBody(request, response.body());
                if (response.status() / 100 == 2) {
                    return parse(body);
                }
                retryAfter = response.retryAfter().orElse(Duration.ZERO);
                error = ApiException.of(request, response.status(), body);
            } catch (IOException e) {
                LOG.debug("{} {} failed: {}", request.method(), request.path(), e.toString());
                error = ApiException.unanswered(e);
            } catch (MalformedBody malformed) {
                error = ApiException.malformed(request, malformed.getMessage());
                if (attempt >= MALFORMED_RETRIES) {
                    throw error;
                }
            } catch (DeployException e) {
                throw e;
            } catch (RuntimeException bug) {
                // Nothing can undo a failure to write the release's record, so that gets one more try.
                if (!priority || attempt >= MALFORMED_RETRIES) {
                    throw bug;
                }
                error = ApiException.unanswered(new IOException(bug));
            }
            Duration waited = Duration.between(began, shared.clock().instant());
            Duration left = (shared.hasAnswered().get() ? shared.retryTimeout() : FIRST_CONTACT_TIMEOUT).minus(waited);
            if (!error.isTransient() || notRetried.test(error) || left.isNegative()) {
                throw error;
            }
            if (attempt == 3) {
                shared.events().warn("retrying: " + error.getMessage());
            }
            StopSignal interrupt = priority && waited.compareTo(STOP_GRACE) < 0 ? new StopSignal() : stop;
            Duration pause = Collections.max(List.of(retryAfter, backoff(attempt)));
            interrupt.sleep(Collections.min(List.of(pause, left.plusMillis(1))));
        }
    }

    /** Tries once. The caller closes the stream. */
    InputStream stream(Request request) throws IOException {
        awaitRateLimit();
        Response response = transmit(request, true);
        LOG.debug("{} {} {}", request.method(), request.path(), response.status());
        if (response.status() / 100 != 2) {
            throw ApiException.of(request, response.status(), Streams.readBody(request, response.body()));
        }
        return response.body();
    }

    private void awaitRateLimit() {
        if (priority) {
            new StopSignal().sleep(shared.throttle().reserveWithPriority());
        } else {
            stop.sleep(shared.throttle().reserve());
        }
    }

    private Response exchange(Request request) throws IOException {
        awaitRateLimit();
        if (priority) {
            return send(request);
        }
        boolean tooManyRequests = false;
        shared.throttle().acquire();
        try {
            if (!request.method().equals("GET") && !fence.isOpen()) {
                throw new IOException("the lock on the release could not be renewed");
            }
            Response response = send(request);
            tooManyRequests = response.status() == 429;
            return response;
        } finally {
            shared.throttle().release(tooManyRequests);
        }
    }

    /** Watches and the heartbeat try again for ever, so a lost login has to stop the run from here. */
    private Response transmit(Request request, boolean streaming) throws IOException {
        try {
            return streaming
                    ? shared.transport().stream(request)
                    : shared.transport().send(request);
        } catch (LoginException e) {
            shared.run().raise(e);
            throw e;
        }
    }

    private Response send(Request request) throws IOException {
        Response response = transmit(request, false);
        shared.hasAnswered().set(true);
        LOG.debug("{} {} {}", request.method(), request.path(), response.status());
        if (warns) {
            for (String warning : response.warnings()) {
                String subject = ABOUT_A_FIELD.matcher(warning).lookingAt() ? subject(request) + ": " : "";
                shared.events().warn(subject + warning);
            }
        }
        return response;
    }

    /** As "deployments/web". A create has the name in its body alone. */
    private static String subject(Request request) {
        boolean creates = request.method().equals("POST");
        String name = creates ? "/" + Json.text(Json.parse(request.body()), "/metadata/name") : "";
        String path = request.path().replaceFirst("\\?.*", "") + name;
        return path.replaceFirst(".*/([^/]+/[^/]*)$", "$1");
    }

    private static Duration backoff(int attempt) {
        long millis = Math.min(MAX_BACKOFF_MILLIS, 100L << Math.min(attempt, 5));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis));
    }
}
