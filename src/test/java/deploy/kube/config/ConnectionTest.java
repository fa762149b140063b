package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends Loopback {
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final Duration LONG = Duration.ofMinutes(5);

    @Test
    void aRequestTravelsAsItIsGiven() throws IOException {
        Connection connection = connect(cluster(), "");

        connection.send(new Request("PATCH", "/a?b=c", "text/x", "application/apply-patch+yaml", "é".getBytes(UTF_8)));

        ApiServer.Seen seen = server.last();
        assertThat(List.of(seen.method(), seen.uri(), seen.body())).containsExactly("PATCH", "/a?b=c", "é");
        assertThat(Stream.of("Accept", "Content-Type", "User-Agent", "Accept-Encoding")
                        .map(seen.headers()::get))
                .containsExactly("text/x", "application/apply-patch+yaml", "deploy", "gzip");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST", "DELETE"})
    void anEmptyBodyIsNotSent(String method) throws IOException {
        connect(cluster(), "").send(new Request(method, "/", "", "application/json", new byte[0]));

        assertThat(server.last().method()).isEqualTo(method);
        assertThat(server.last().headers().get("Content-Type")).isNull();
    }

    @Test
    void aResponseIsUnzippedAndCarriesItsWarningsAndItsDelay() throws IOException {
        String body = "x".repeat(500_000);
        server.answer(request -> request.response()
                .setStatusCode(429)
                .putHeader("Retry-After", "3")
                .putHeader(
                        "Warning",
                        List.<String>of("299 - \"unknown field \\\"a\\\"\", 299 - \"b, c\"", "110 - \"stale\""))
                .end(body));
        Connection connection = connect(cluster(), "");

        Response response = connection.send(GET);

        assertThat(text(response)).isEqualTo(body);
        assertThat(response.warnings()).containsExactly("unknown field \"a\"", "b, c");
        assertThat(response.retryAfter()).contains(Duration.ofSeconds(3));
        assertThat(text(connection.stream(GET))).isEqualTo(body);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 408, 429, 500, 503})
    void nothingIsRetriedOrFollowed(int status) throws IOException {
        server.answer(request -> request.response()
                .setStatusCode(status)
                .putHeader("Retry-After", "0")
                .putHeader("Location", "/moved")
                .end("{}"));

        assertThat(connect(cluster(), "").send(GET).status()).isEqualTo(status);
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void aRequestWhoseConnectionIsCutIsNotSentAgain() throws IOException {
        Connection connection = connect(cluster(), "");
        connection.send(GET);
        server.answer(request -> request.connection().close());

        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);
        assertThat(server.seen).hasSize(2);
    }

    @Test
    void callsAndStreamsRunTogetherOverOneHandshake() throws Exception {
        Relay relay = relay();
        List<HttpServerRequest> waiting = new CopyOnWriteArrayList<>();
        server.answer(request -> {
            waiting.add(request);
            if (waiting.size() == 72) {
                waiting.forEach(each -> each.response().end("done"));
            }
        });
        Connection connection = through(relay);
        List<Future<String>> answers = new ArrayList<>();

        for (int i = 0; i < 72; i++) {
            boolean stream = i >= 32;
            answers.add(threads.submit(() -> text(stream ? connection.stream(GET) : connection.send(GET))));
        }

        for (Future<String> answer : answers) {
            assertThat(answer.get()).isEqualTo("done");
        }
        assertThat(relay.greetings).hasSize(1);
    }

    @Test
    void aSendTimesOutButAStreamMayStaySilent() throws Exception {
        timeouts = new Timeouts(SHORT.multipliedBy(2), SHORT.multipliedBy(3), SHORT);
        List<HttpServerRequest> open = holdAfterFirstByte();
        Connection connection = connect(cluster(), "");
        InputStream stream = connection.stream(GET).body();

        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);

        open.get(0).response().end("b");
        assertThat(stream).hasContent("ab");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void closingWakesTheReaderAndTellsTheServer(boolean http2, boolean wholeConnection) throws Exception {
        if (!http2) {
            server = closing(ApiServer.plain());
        }
        CountDownLatch ended = new CountDownLatch(1);
        server.answer(request -> request.response()
                .setChunked(true)
                .closeHandler(nothing -> ended.countDown())
                .write("a"));
        Connection connection = connect(cluster(http2 ? url() : "127.0.0.1:" + server.port()), "");
        InputStream stream = connection.stream(GET).body();
        assertThat(stream.read()).isEqualTo('a');
        Future<Integer> reader = threads.submit(() -> stream.read());
        assertThatThrownBy(() -> reader.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        (wholeConnection ? connection : stream).close();

        assertThatThrownBy(reader::get).hasCauseInstanceOf(IOException.class);
        assertThat(ended.await(20, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void closingOneStreamSparesTheOthers() throws IOException {
        List<HttpServerRequest> open = holdAfterFirstByte();
        Connection connection = connect(cluster(), "");
        InputStream kept = connection.stream(GET).body();

        connection.stream(GET).body().close();

        open.get(0).response().end("b");
        assertThat(kept).hasContent("ab");
    }

    @Test
    void aStreamFirstReadAfterTheConnectionClosedFails() throws IOException {
        holdAfterFirstByte();
        Connection connection = connect(cluster(), "");
        InputStream stream = connection.stream(GET).body();

        connection.close();

        assertThatThrownBy(stream::readAllBytes).isInstanceOf(IOException.class).hasMessageNotContaining("interrupted");
    }

    @Test
    void aCutStreamFailsRatherThanEnds() throws IOException {
        holdAfterFirstByte();
        Relay relay = relay();
        InputStream stream = through(relay).stream(GET).body();

        relay.cut();

        assertThatThrownBy(stream::readAllBytes).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 32 << 20})
    void aSilentlyDeadConnectionIsFoundEvenDuringAnUploadAndThenReplaced(int uploadBytes) throws IOException {
        timeouts = new Timeouts(LONG, LONG, SHORT);
        holdAfterFirstByte();
        Relay relay = relay();
        Connection connection = through(relay);
        InputStream stream = connection.stream(GET).body();

        relay.freeze();

        Request upload = new Request("PUT", "/", "", "application/json", new byte[uploadBytes]);
        assertThatThrownBy(() -> connection.send(upload)).isInstanceOf(IOException.class);
        assertThatThrownBy(stream::readAllBytes).isInstanceOf(IOException.class);
        assertThat(connection.stream(GET).status()).isEqualTo(200);
    }

    @Test
    void aHandshakeThatStallsIsCutOrIsRefusedMayPass() throws IOException {
        timeouts = new Timeouts(SHORT, LONG, LONG);
        Relay stalling = closing(new Relay(server.port(), (in, out) -> new String(in.readAllBytes(), UTF_8)));
        assertThatThrownBy(() -> through(stalling).stream(GET)).isInstanceOf(IOException.class);

        Relay cutting = closing(new Relay(server.port(), (in, out) -> {
            in.skipNBytes(5);
            in.close();
            return "";
        }));
        assertThatThrownBy(() -> through(cutting).send(GET)).isInstanceOf(IOException.class);

        cutting.close();
        assertThatThrownBy(() -> through(cutting).send(GET)).isInstanceOf(IOException.class);
    }

    @Test
    void noThreadKeepsTheJvmAliveAndAClosedConnectionRefusesCalls() throws IOException {
        holdAfterFirstByte();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Connection connection = connect(cluster(), "");
        assertThat(connection.stream(GET).body().read()).isEqualTo('a');

        connection.close();

        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(
                        thread -> !before.contains(thread) && !thread.getName().startsWith("vert"))
                .allMatch(Thread::isDaemon);
        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);
    }

    private List<HttpServerRequest> holdAfterFirstByte() {
        List<HttpServerRequest> open = new CopyOnWriteArrayList<>();
        server.answer(request -> {
            open.add(request);
            request.response().setChunked(true).write("a");
        });
        return open;
    }

    private Relay relay() throws IOException {
        return closing(new Relay(server.port(), Relay.NONE));
    }

    private Connection through(Relay relay) throws IOException {
        return connect(cluster("https://127.0.0.1:" + relay.port()), "");
    }
}
