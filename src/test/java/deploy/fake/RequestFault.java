package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport.Response;
import deploy.util.StopSignal;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Supplier;

/** What happens to a request instead of its plain handling. */
public interface RequestFault {
    /** @param server carries the request out */
    Response handle(ApiCall call, Supplier<Response> server, FakeRun run) throws IOException;

    /** An admission webhook denies the request. */
    static RequestFault refuse(String why) {
        return status(400, "BadRequest", "admission webhook \"policy.example.com\" denied the request: " + why);
    }

    static RequestFault status(int code, String reason, String message) {
        return (call, server, run) -> new StatusError(code, reason, message).response();
    }

    /** RBAC denies the request. */
    static RequestFault forbid() {
        return (call, server, run) -> {
            ServedKind kind = call.served.orElseThrow();
            String scope =
                    call.namespace.isEmpty() ? "at the cluster scope" : "in the namespace \"" + call.namespace + "\"";
            return StatusError.forbidden(
                            kind,
                            call.verb().equals("create") ? "" : call.name(),
                            "User \"tester\" cannot %s resource \"%s\" in API group \"%s\" %s"
                                    .formatted(call.verb(), kind.plural(), kind.group(), scope))
                    .response();
        };
    }

    static RequestFault cut() {
        return (call, server, run) -> {
            throw new IOException("connection reset");
        };
    }

    /** The process dies: no later request of this run reaches the server. */
    static RequestFault kill() {
        return (call, server, run) -> {
            run.kill();
            throw new StopSignal.Cancelled("SIGKILL");
        };
    }

    static RequestFault answer(String body) {
        return (call, server, run) -> FakeApiServer.response(200, body.getBytes(UTF_8));
    }

    /** A 200 with no body, as a faulty proxy may send. */
    static RequestFault emptyBody() {
        return (call, server, run) -> FakeApiServer.response(200, new byte[0]);
    }

    /** The transport throws an unchecked exception. */
    static RequestFault crash() {
        return (call, server, run) -> {
            throw new IllegalStateException("a bug in the transport");
        };
    }

    /** A watch delivers its events late, as a busy API server does. */
    static RequestFault lag(Duration delay) {
        return (call, server, run) -> {
            Response response = server.get();
            InputStream late = new FilterInputStream(response.body()) {
                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    int count = super.read(buffer, offset, length);
                    new StopSignal().sleep(delay);
                    return count;
                }
            };
            return new Response(response.status(), late, response.warnings(), response.retryAfter());
        };
    }

    /** The run gets a SIGTERM, and the request goes through. */
    static RequestFault sigterm() {
        return (call, server, run) -> {
            run.signal("SIGTERM");
            return server.get();
        };
    }

    /** Something else happens first, and then the request goes through. */
    static RequestFault precededBy(Runnable action) {
        return (call, server, run) -> {
            action.run();
            return server.get();
        };
    }

    /** The request goes through, and something else happens before it is answered. */
    static RequestFault followedBy(Runnable action) {
        return (call, server, run) -> {
            Response response = server.get();
            action.run();
            return response;
        };
    }

    /** The same fault, but the server has carried the request out. */
    default RequestFault afterTakingEffect() {
        return (call, server, run) -> {
            server.get().body().close();
            return handle(call, server, run);
        };
    }
}
