package deploy.track;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.RunContext;
import deploy.kube.Throttle;
import deploy.kube.Transport;
import deploy.report.Events;
import deploy.util.StopSignal;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An API server that is a function from a request's path to the body of a 200 response. */
public final class StubApi {
    private StubApi() {}

    public static RunContext context(Function<String, InputStream> bodies, Events events) {
        Transport transport = new Transport() {
            @Override
            public Response send(Request request) {
                return new Response(200, bodies.apply(request.path()), List.of(), Optional.empty());
            }

            @Override
            public Response stream(Request request) {
                return send(request);
            }

            @Override
            public void close() {}
        };
        return RunContext.of(
                transport, new Throttle(0, 0), events, new StopSignal(), Clock.systemUTC(), Duration.ofSeconds(30));
    }

    public static InputStream body(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
