package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.RunContext;
import deploy.kube.Streams;
import deploy.model.KubeObject;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the log of one run of one container in the background. It can measure the log, show it, and keep its end. */
final class LogReader {
    static final String INCOMPLETE = "(the rest of the log could not be read)";

    /** More than a person reads or a CI system keeps, and masking it takes time. */
    static final long MOST_SHOWN_CHARS = 4 << 20;

    /** Ends the reading of a log that is neither shown any more nor measured. */
    private static final class Enough extends RuntimeException {}

    interface Source {
        InputStream open() throws IOException;
    }

    private final RunContext context;
    private final KubeObject pod;
    private final LogMeter meter;
    private final long mostChars;
    private final LogTail tail = new LogTail();
    private volatile CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);
    private volatile Instant endedAt = Instant.MIN;
    private volatile boolean broken;
    private volatile boolean closed;
    private volatile boolean measured;
    private final AtomicLong shownChars = new AtomicLong();
    private volatile @Nullable InputStream body;
    /** A log is always read from its start, so a second reading skips the lines that the first has passed on. */
    private long linesRead;

    private volatile long linesPassedOn;

    /** @param mostChars the log is cut once this much of it has been passed on */
    LogReader(RunContext context, KubeObject pod, LogMeter meter, long mostChars) {
        this.mostChars = mostChars;
        this.context = context;
        this.pod = pod;
        this.meter = meter;
    }

    /** @param passOn shows a line, or says that it may not be shown; empty if the log is only measured */
    void start(Source source, Optional<Predicate<String>> passOn) {
        reading = CompletableFuture.runAsync(() -> read(source, passOn), Parallel::background);
    }

    private void read(Source source, Optional<Predicate<String>> wanted) {
        Optional<Predicate<String>> passOn = wanted.filter(unused -> new PodSecrets(context).redact(pod));
        linesRead = 0;
        try (InputStream opened = source.open()) {
            body = opened;
            broken = false;
            if (!closed) {
                Reader text = new BufferedReader(new InputStreamReader(meter.counting(opened), UTF_8));
                new LogLines(context.events()).read(text, line -> accept(line, passOn));
            }
        } catch (IOException | RuntimeException e) {
            broken = true;
            if (!closed) {
                LoggerFactory.getLogger(LogReader.class)
                        .debug("cannot read the log of {}: {}", pod.name(), e.toString());
            }
        } finally {
            endedAt = context.now();
        }
    }

    private void accept(String line, Optional<Predicate<String>> passOn) {
        meter.record(line);
        if (!wantsMore()) {
            throw new Enough();
        }
        if (++linesRead > linesPassedOn && passOn.isPresent() && !closed && !isCut()) {
            linesPassedOn = linesRead;
            if (passOn.get().test(line)) {
                tail.add(line);
                shownChars.addAndGet(line.length() + 1L);
            }
            if (isCut()) {
                context.events()
                        .step("The log of Pod/" + pod.name() + " is over " + (mostChars >> 20)
                                + " MiB, so the rest is skipped, but for its last lines");
            }
        }
    }

    /** Whether as much has been shown as ever will be. */
    boolean isCut() {
        return shownChars.get() > mostChars;
    }

    boolean wantsMore() {
        return measured || !isCut();
    }

    /** Reads on past what is shown, for --stall-timeout. */
    void measure() {
        measured = true;
    }

    long linesShown() {
        return linesPassedOn;
    }

    CompletableFuture<Void> reading() {
        return reading;
    }

    boolean hasEndedBefore(Instant time) {
        return reading.isDone() && endedAt.isBefore(time);
    }

    boolean isBroken() {
        return broken;
    }

    /** The lines of a log that broke off are marked, or they would be taken for the container's last. */
    List<String> lastLines() {
        List<String> lines = tail.lines();
        return (broken || isCut()) && !lines.isEmpty() ? Lists.concat(lines, List.of(INCOMPLETE)) : lines;
    }

    /** Gives up on a log that has not ended. */
    void close() {
        closed = true;
        broken |= !reading.isDone();
        Streams.closeQuietly(body);
    }
}
