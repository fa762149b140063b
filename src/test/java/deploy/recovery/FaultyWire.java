package deploy.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport;
import deploy.util.StopSignal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/** Comes between one run and the cluster: notes each request, and spoils those that it is told to. */
final class FaultyWire implements Transport {
    /** Requests run side by side, so one is known by what it asks and how often that was asked before. */
    record Call(String line, long repeat) {
        boolean writes() {
            return !line.startsWith("GET") && !line.contains("dryRun");
        }
    }

    private interface Exchange {
        Response with(Request request) throws IOException;
    }

    private final Transport cluster;
    private final Map<Call, Fault> faults;
    private final Consumer<String> signals;
    private final List<Call> calls = new ArrayList<>();
    private final ReadWriteLock underWay = new ReentrantReadWriteLock();
    private volatile boolean dead;

    FaultyWire(Transport cluster, Map<Call, Fault> faults, Consumer<String> signals) {
        this.cluster = cluster;
        this.faults = faults;
        this.signals = signals;
    }

    synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    synchronized long looksAtRecords() {
        return calls.stream()
                .filter(call -> call.line().startsWith("GET /api/v1/secrets?"))
                .count();
    }

    @Override
    public Response send(Request request) throws IOException {
        return pass(request, cluster::send);
    }

    @Override
    public Response stream(Request request) throws IOException {
        return pass(request, cluster::stream);
    }

    private Response pass(Request request, Exchange exchange) throws IOException {
        Lock shared = underWay.readLock();
        shared.lock();
        try {
            if (dead) {
                throw new StopSignal.Cancelled("SIGKILL");
            }
            Fault fault = faults.get(note(request));
            if (fault == null) {
                return exchange.with(request);
            }
            if (fault == Fault.CANCELLED) {
                signals.accept("SIGTERM");
                return exchange.with(request);
            }
            if (fault.takesEffect()) {
                exchange.with(request).body().close();
            }
            return spoil(fault);
        } finally {
            shared.unlock();
        }
    }

    private Response spoil(Fault fault) throws IOException {
        if (fault.passes()) {
            throw new IOException("the sweep cut the connection");
        }
        if (fault == Fault.REFUSED) {
            byte[] status = "{\"message\":\"the sweep refuses this\"}".getBytes(UTF_8);
            return new Response(403, new ByteArrayInputStream(status), List.of(), Optional.empty());
        }
        dead = true;
        signals.accept("SIGKILL");
        throw new StopSignal.Cancelled("SIGKILL");
    }

    private synchronized Call note(Request request) {
        boolean dryDelete = request.method().equals("DELETE") && new String(request.body(), UTF_8).contains("dryRun");
        String line = request.method() + " "
                + request.path()
                        .replaceFirst("&resourceVersion=\\d+", "")
                        .replaceFirst("/namespaces/[^/]+", "")
                        .replaceFirst("(/pods/web)-[a-z0-9]{7,10}-[a-z0-9]{5}\\b", "$1")
                + (dryDelete ? "?dryRun" : "");
        Call call = new Call(
                line, calls.stream().filter(other -> other.line().equals(line)).count());
        calls.add(call);
        return call;
    }

    /** Waits for the requests under way, so that none lands during the next run. */
    @Override
    public void close() {
        Lock alone = underWay.writeLock();
        alone.lock();
        try {
            dead = true;
        } finally {
            alone.unlock();
        }
    }
}
