package deploy.health;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.kube.Tunnel;
import deploy.kube.config.WebClient;
import deploy.model.KubeObject;
import deploy.policy.Check;
import deploy.util.GoDuration;
import deploy.util.Words;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okio.BufferedSource;

/** Sends one GET, and judges the answer. It follows no redirect. */
record HttpCheck(RunContext context, Duration timeout, boolean showsBody) {
    private static final int LONGEST_BODY = 1 << 20;
    private static final int LONGEST_QUOTE = 200;

    Answer ask(Check.OfUrl check, Map<String, String> environment) {
        return get(
                WebClient.of(check.url(), environment).newBuilder(), HttpUrl.get(check.url()), check.request(), "GET");
    }

    /** The request is addressed as a client in the namespace would address it. As for a probe, no certificate is verified. */
    Answer ask(Check.OfService check, ServiceBackend backend, KubeObject pod) {
        long port = backend.portOf(pod).orElseThrow();
        HttpUrl url = HttpUrl.get(
                (backend.https() ? "https://" : "http://") + check.service() + ":" + backend.port() + check.path());
        try (Tunnel tunnel = context.cluster().forward(pod, port)) {
            OkHttpClient.Builder client = WebClient.unverified()
                    .newBuilder()
                    .dns(name -> List.of(InetAddress.getLoopbackAddress()))
                    .socketFactory(TunnelSocket.factoryOf(tunnel));
            return get(client, url, check.request(), "GET " + check.path() + " on port " + port);
        } catch (ApiException e) {
            return new Answer(
                    e.isForbidden() ? Answer.Kind.FINAL : Answer.Kind.NOT_ASKED,
                    "cannot forward port " + port + ": " + e.getMessage());
        } catch (IOException e) {
            return new Answer(Answer.Kind.NOT_ASKED, "cannot forward port " + port + ": " + e.getMessage());
        }
    }

    private Answer get(OkHttpClient.Builder builder, HttpUrl url, Check.Request request, String asked) {
        okhttp3.Request.Builder get = new okhttp3.Request.Builder()
                .url(url)
                .header("User-Agent", "deploy")
                .header("Connection", "close");
        if (!url.username().isEmpty()) {
            get.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
        }
        request.headers().forEach(get::header);
        OkHttpClient client = builder.connectionPool(new ConnectionPool())
                .callTimeout(timeout)
                .build();
        try (Response response = client.newCall(get.build()).execute()) {
            return judge(response, request, asked);
        } catch (IOException e) {
            String why =
                    e instanceof InterruptedIOException ? " within " + GoDuration.format(timeout) : ": " + rootCause(e);
            return new Answer(Answer.Kind.UNAVAILABLE, asked + " got no answer" + why);
        } finally {
            client.connectionPool().evictAll();
        }
    }

    private Answer judge(Response response, Check.Request request, String asked) {
        boolean accepted = request.accepts(response.code());
        String body = accepted && request.contains().isEmpty() ? "" : body(response);
        if (accepted && body.contains(request.contains())) {
            return Answer.PASSED;
        }
        String wrong = accepted
                ? " without \"" + request.contains() + "\""
                : request.statuses().isEmpty() ? "" : ", not " + Words.some(request.statuses());
        // The body is masked before its spaces are joined and it is cut, either of which could hide a secret from the
        // redactor.
        String start = context.events()
                .redactor()
                .content(Words.clip(body, 20 * LONGEST_QUOTE))
                .toString();
        String quote = Words.clip(start.strip().replaceAll("\\s+", " "), LONGEST_QUOTE);
        boolean noServer = !accepted && response.code() >= 502 && response.code() <= 504;
        return new Answer(
                noServer ? Answer.Kind.UNAVAILABLE : Answer.Kind.WRONG,
                asked + " answered " + response.code() + wrong + (quote.isEmpty() || !showsBody ? "" : ": " + quote));
    }

    /** As much of the body as comes in time. */
    private static String body(Response response) {
        BufferedSource source = response.body().source();
        try {
            source.request(LONGEST_BODY);
        } catch (IOException cutShort) {
            // What has come so far is in the buffer.
        }
        return source.getBuffer().readUtf8();
    }

    /** The kubelet wraps "connection refused" in a long sentence about the pod's network namespace. */
    private static String rootCause(IOException error) {
        String messages = Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .map(String::valueOf)
                .collect(Collectors.joining());
        return messages.toLowerCase(Locale.ROOT).contains("connection refused")
                ? "connection refused"
                : String.valueOf(error.getMessage());
    }
}
