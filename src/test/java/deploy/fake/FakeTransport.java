package deploy.fake;

import deploy.kube.Transport;
import deploy.util.StopSignal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** One run's connection to the server. It logs each request and injects the faults. */
final class FakeTransport implements Transport {
    private final FakeApiServer server;
    private final Function<ApiCall, Optional<RequestFault>> faults;
    private final FakeRun run;
    private final List<ApiCall> requests = new CopyOnWriteArrayList<>();
    private final List<ApiCall> accepted = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    FakeTransport(FakeApiServer server, Function<ApiCall, Optional<RequestFault>> faults, FakeRun run) {
        this.server = server;
        this.faults = faults;
        this.run = run;
    }

    List<ApiCall> requests() {
        return List.copyOf(requests);
    }

    /** The writes and deletions that the server carried out, in its order. */
    List<ApiCall> accepted() {
        return List.copyOf(accepted);
    }

    @Override
    public Response send(Request request) throws IOException {
        requireOpen();
        ApiCall call = server.parse(request);
        requests.add(call);
        Optional<RequestFault> fault = faults.apply(call);
        return fault.isPresent() ? fault.get().handle(call, () -> forward(call), run) : forward(call);
    }

    @Override
    public Response stream(Request request) throws IOException {
        return send(request);
    }

    private Response forward(ApiCall call) {
        synchronized (server) {
            requireOpen();
            Response response = server.handle(call);
            if (call.isWrite() && response.status() / 100 == 2) {
                accepted.add(call);
            }
            return response;
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new StopSignal.Cancelled("SIGKILL");
        }
    }

    @Override
    public void close() {
        synchronized (server) {
            closed = true;
        }
    }
}
