package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.cli.Cli;
import deploy.cli.Host;
import deploy.release.lock.LockTiming;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One command, run in a thread of this JVM against the fake cluster. */
public final class FakeRun {
    /** How the run keeps and waits for the lock. */
    enum Locking {
        /** No heartbeat falls within the run, so it always makes the same requests. */
        ALONE(new LockTiming(Duration.ofHours(1), Duration.ofHours(4))),
        /** Beats and polls quickly, and never takes a slow holder for dead. */
        CONTESTED(new LockTiming(Duration.ofMillis(25), Duration.ofHours(4))),
        TAKEOVER(TakeoverClock.TIMING);

        @SuppressWarnings("ImmutableEnumChecker") // a record of two durations
        private final LockTiming timing;

        Locking(LockTiming timing) {
            this.timing = timing;
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    private final List<String> words;
    private final FakeTransport transport;
    private final Cli cli;
    private final FutureTask<Integer> exitCode;
    private volatile boolean killed;

    FakeRun(FakeCluster cluster, FakeChart chart, List<String> words, Locking locking) {
        this.words = words;
        transport = new FakeTransport(cluster.server, cluster::faultFor, this);
        cli = new Cli(new Host(
                new FakeHelm(chart),
                cluster.environment(),
                InputStream.nullInputStream(),
                new Host.Outlet(new PrintStream(stdout, true, UTF_8), false),
                new Host.Outlet(new PrintStream(stderr, true, UTF_8), false),
                locking == Locking.TAKEOVER ? new TakeoverClock(transport::requests) : Clock.systemUTC(),
                locking.timing,
                unused -> {
                    unused.close();
                    return transport;
                }));
        exitCode = new FutureTask<>(() -> cli.run(words));
    }

    void start() {
        Thread thread = new Thread(exitCode, "deploy " + words.get(0));
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits for the end. */
    public int exitCode() {
        try {
            return exitCode.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("The run did not end in good order:\n" + this, e);
        }
    }

    public FakeRun succeeds() {
        assertThat(exitCode()).as("exit code of %s", this).isZero();
        return this;
    }

    public FakeRun fails() {
        assertThat(exitCode()).as("exit code of %s", this).isOne();
        return this;
    }

    /** Expects each text on stderr. */
    public FakeRun says(String... texts) {
        assertThat(stderr()).contains(texts);
        return this;
    }

    /** Waits, while the run goes on, until the condition holds. */
    public FakeRun await(BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            boolean inTime = isRunning() && Instant.now().isBefore(deadline);
            if (condition.getAsBoolean()) {
                return this;
            }
            assertThat(inTime)
                    .withFailMessage(() -> "The condition never held:\n" + this)
                    .isTrue();
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        }
    }

    public FakeRun awaitOutput(String text) {
        return await(() -> stderr().contains(text));
    }

    /** Asserts what stdout holds. */
    public FakeRun prints(String... texts) {
        exitCode();
        assertThat(stdout()).contains(texts);
        return this;
    }

    public boolean isRunning() {
        return !exitCode.isDone();
    }

    public void signal(String name) {
        cli.signal(name);
    }

    /** Cuts the run off from the cluster for good, and then tells it to end. */
    public void kill() {
        killed = true;
        transport.close();
        cli.signal("SIGKILL");
    }

    public boolean wasKilled() {
        return killed;
    }

    public String stdout() {
        return stdout.toString(UTF_8);
    }

    public String stderr() {
        return stderr.toString(UTF_8);
    }

    /** Every request, with reads, dry runs and refused ones. */
    public List<ApiCall> requests() {
        return transport.requests();
    }

    /** What the run changed, in order and without its records: "write ConfigMap/a", "delete Job/b". */
    public List<String> changes() {
        return transport.accepted().stream()
                .filter(call -> !call.isRecord())
                .map(call -> (call.verb().equals("delete") ? "delete " : "write ") + call.ref())
                .toList();
    }

    /** The objects that the run created, replaced or patched, in the order of their first write. */
    public List<String> written() {
        return changed("write ").distinct().toList();
    }

    /** The objects that the run itself deleted, in order. */
    public List<String> deleted() {
        return changed("delete ").toList();
    }

    private Stream<String> changed(String prefix) {
        return changes().stream()
                .filter(change -> change.startsWith(prefix))
                .map(change -> change.substring(prefix.length()));
    }

    @Override
    public String toString() {
        return "$ deploy " + String.join(" ", words) + "\n" + stdout() + stderr() + "Changes: " + changes() + "\n";
    }
}
