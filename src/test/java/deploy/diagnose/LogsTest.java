package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.policy.DefaultFlags;
import deploy.policy.ObjectPolicy;
import deploy.policy.PolicyFile;
import deploy.readiness.Advice;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Log;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.pod.Container;
import deploy.report.Event;
import deploy.report.Events;
import deploy.track.Kubelet;
import deploy.track.StubApi;
import deploy.track.TestObject;
import deploy.util.Lists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogsTest {
    private static final String PASSWORD = "S3CRET-PASSWORD";

    private static final int LINES_BEFORE_THE_CUT = (int) (LogReader.MOST_SHOWN_CHARS / 10_000 + 1);
    private static final String HUGE = ("x".repeat(9_999) + "\n").repeat(LINES_BEFORE_THE_CUT + 20);

    private final Events events = new Events(List.of());
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final KubeObject pod = Kubelet.ended(Kubelet.pod("task"), 1).object();
    private final ObjectPolicy policy = DefaultFlags.with(PolicyFile.NONE).of(pod);

    LogsTest() {
        events.redactor()
                .learn(List.of(TestObject.of("v1", "Secret", "login")
                        .with("stringData: {key: " + PASSWORD + "}")
                        .object()));
    }

    @Test
    void linesEndAtAnyLineBreak() throws IOException {
        new LogLines(events).read(new StringReader("a\r\nb\rc\n\nd"), lines::add);
        assertThat(lines).containsExactly("a", "b", "c", "", "d");
    }

    @Test
    void theLinesOfAPrivateKeyAreMasked() throws IOException {
        String log = "key: -----BEGIN EC PRIVATE KEY-----\nMHcCAQEE\nAwEH+Q==\n-----END EC PRIVATE KEY-----\nstarted";
        new LogLines(events).read(new StringReader(log), lines::add);
        assertThat(lines).endsWith("***", "***", "-----END EC PRIVATE KEY-----", "started");
    }

    @Test
    void aLongLineIsShownBeforeItEndsAndItsRestIsSkipped() throws IOException {
        Reader log = new StringReader("x".repeat(3 * LogLines.MAX_LENGTH) + "\nnext") {
            private int position;

            @Override
            public int read() throws IOException {
                if (++position == 2 * LogLines.MAX_LENGTH) {
                    assertThat(lines).hasSize(1);
                }
                return super.read();
            }
        };
        new LogLines(events).read(log, lines::add);
        assertThat(lines).hasSize(2).endsWith("next");
        assertThat(lines.get(0)).hasSizeLessThan(LogLines.MAX_LENGTH).endsWith("x…");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 14, 15, 16, 18})
    void aCutShowsNoPartOfASecret(int beforeTheCut) throws IOException {
        String line = "x".repeat(LogLines.MAX_LENGTH - beforeTheCut) + PASSWORD + "x".repeat(9);
        new LogLines(events).read(new StringReader(line), lines::add);
        assertThat(lines).singleElement().asString().matches("[x*]+…");
    }

    @Test
    void theTrueLastLinesAreShownHoweverLongTheOnesBeforeThem() {
        String log = ("x".repeat(50_000) + "\n").repeat(20) + "the cause\n";
        try (PodLogs logs = new PodLogs(serving(new ByteArrayInputStream(log.getBytes(UTF_8))))) {
            assertThat(logs.lastLines(pod, "main", false, policy.logs()))
                    .hasSize(LogTail.LINES)
                    .endsWith("the cause");
        }
    }

    @Test
    void aLogThatIsShownAndMeasuredIsReadOnceAndNotRepeatedAfterAReconnection() {
        AtomicInteger opened = new AtomicInteger();
        Events shown = new Events(List.of(event -> lines.add(((Event.LogLine) event).text())));
        Function<String, InputStream> server =
                path -> StubApi.body(opened.incrementAndGet() == 1 ? "one\n" : "one\ntwo\n");
        KubeObject running = Kubelet.unready(Kubelet.pod("task")).object();
        try (PodLogs logs = new PodLogs(StubApi.context(server, shown))) {
            logs.show(List.of(running), policy.logs());
            logs.volume(running, Container.of(running).get(0));
            awaitLines(logs, running, 1);
            assertThat(opened).hasValue(1);
            awaitLines(logs, running, 2);
        }
        assertThat(lines).containsExactly("one", "two");
    }

    private void awaitLines(PodLogs logs, KubeObject running, int count) {
        for (int tries = 0; tries < 1000 && lines.size() < count; tries++) {
            logs.show(List.of(running), policy.logs());
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Test
    void theLastLinesOfAFailureAreNotCutAsAShownLogIs() {
        try (PodLogs logs = new PodLogs(serving(StubApi.body(HUGE + "the cause\n")))) {
            assertThat(logs.lastLines(pod, "main", false, policy.logs())).endsWith("the cause");
        }
    }

    @Test
    void theEndOfACutLogShowsNoPartOfAPrivateKey() {
        List<String> end = Lists.concat(
                List.of("-----BEGIN PRIVATE KEY-----"),
                Collections.nCopies(25, "MHcCAQEE"),
                List.of("-----END PRIVATE KEY-----"));
        Function<String, InputStream> server = path -> {
            String asked = path.replaceFirst(".*tailLines=(\\d+).*", "$1");
            return StubApi.body(
                    path.contains("follow=true")
                            ? HUGE
                            : String.join(
                                    "\n", end.subList(Math.max(0, end.size() - Integer.parseInt(asked)), end.size())));
        };
        try (PodLogs logs = new PodLogs(showing(server))) {
            logs.show(List.of(pod), policy.logs());
            serving(InputStream.nullInputStream()).await("the cut", () -> lines.size() >= LINES_BEFORE_THE_CUT);
            logs.drain();
        }
        assertThat(lines.subList(LINES_BEFORE_THE_CUT, lines.size()))
                .contains("***")
                .doesNotContain("MHcCAQEE")
                .endsWith("-----END PRIVATE KEY-----");
    }

    @Test
    void aCutLogIsStillMeasuredAfterADrainAndAReconnection() {
        AtomicReference<String> log = new AtomicReference<>(HUGE);
        RunContext context = showing(path -> StubApi.body(path.contains("follow=true") ? log.get() : "end\n"));
        KubeObject running = Kubelet.unready(Kubelet.pod("task")).object();
        try (PodLogs logs = new PodLogs(context)) {
            BooleanSupplier measuredWhole = () -> {
                logs.show(List.of(running), policy.logs());
                Optional<LogMeter.LogVolume> volume =
                        logs.volume(running, Container.of(running).get(0));
                logs.dropUnmeasured();
                return volume.filter(found -> found.bytes() == log.get().length())
                        .isPresent();
            };
            context.await("the first reading", measuredWhole);
            logs.drain();
            log.set(HUGE + "more\n");
            context.await("the second reading", measuredWhole);
        }
        assertThat(lines).hasSize(LINES_BEFORE_THE_CUT + 1).endsWith("end");
    }

    private RunContext showing(Function<String, InputStream> server) {
        return StubApi.context(server, new Events(List.of(event -> {
            if (event instanceof Event.LogLine line) {
                lines.add(line.text());
            }
        })));
    }

    @Test
    void theAdviceDoesNotPointAtAnEmptyLog() {
        RunContext context = serving(InputStream.nullInputStream());
        Problem exit = Problem.of(new Problem.Final(), "exited", Advice.SEE_LOG).at(pod, "main", Log.THIS_RUN);
        TrackedResource tracked = new TrackedResource(ApiResource.PODS, pod, Origin.HOOK, policy);

        assertThat(new Evidence(context, new PodLogs(context))
                        .of(tracked, List.of(exit))
                        .get(0)
                        .advice())
                .startsWith("There is no log to show.");
    }

    @Test
    void aLogThatBreaksOffIsMarkedIncomplete() {
        InputStream broken = new ByteArrayInputStream(new byte[0]) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                throw new IllegalStateException("unexpected");
            }
        };
        try (PodLogs logs = new PodLogs(
                serving(new SequenceInputStream(new ByteArrayInputStream("starting\n".getBytes(UTF_8)), broken)))) {
            logs.show(List.of(pod), policy.logs());
            logs.drain();
            assertThat(logs.lastLines(pod, "main", false, policy.logs()))
                    .containsExactly("starting", LogReader.INCOMPLETE);
        }
    }

    private RunContext serving(InputStream log) {
        return StubApi.context(path -> path.contains("/log?") ? log : StubApi.body("{}"), events);
    }
}
