package deploy.kube.config;

import deploy.kube.Transport;
import deploy.util.DeployException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * The cluster that Helm would reach, as the user that Helm would be. A fault that may pass is an IOException; one that
 * needs the user, such as an untrusted certificate or a failing credential plugin, is a DeployException.
 */
public final class Connection implements Transport {
    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");

    private interface Exchange {
        Response run(HttpClient client, HttpRequest.Builder request) throws IOException;
    }

    private final Target target;
    private final String server;
    private final Clients clients;
    private final Timeouts timeouts;

    Connection(Target target, Map<String, String> environment, Timeouts timeouts) {
        this.target = target;
        this.server = target.cluster().server();
        this.clients = new Clients(target, environment, timeouts);
        this.timeouts = timeouts;
    }

    /** Reads and checks the configuration. It uses no network and runs no plugin. */
    public static Connection open(KubeOptions options, Map<String, String> environment) {
        PodAccount pod = new PodAccount(PodAccount.MOUNT, environment);
        return new Connection(
                Target.resolve(options, environment, pod, Clock.systemUTC()), environment, Timeouts.DEFAULT);
    }

    public String namespace() {
        return target.namespace();
    }

    /** The API server's URL, fit to be shown. */
    public String server() {
        return server;
    }

    @Override
    public Response send(Request request) throws IOException {
        return authenticated(request, (client, http) -> {
            // OkHttp's own limit is what resets an exchange whose body has stalled.
            http.timeout(timeouts.call().toMillis(), TimeUnit.MILLISECONDS);
            HttpResponse<byte[]> response = await(client.sendAsync(http.build(), byte[].class));
            return response(response, new ByteArrayInputStream(response.body()));
        });
    }

    @Override
    public Response stream(Request request) throws IOException {
        return authenticated(request, (client, http) -> {
            StreamBody.Chunks chunks = new StreamBody.Chunks();
            HttpResponse<AsyncBody> response = await(client.consumeBytes(http.build(), chunks));
            return response(response, new StreamBody(chunks, response.body()));
        });
    }

    @Override
    public void close() {
        clients.close();
    }

    /** A request refused with 401 had no effect, so it is safe to send once more with new credentials. */
    private Response authenticated(Request request, Exchange exchange) throws IOException {
        Credentials credentials = target.login().current();
        Response response = attempt(request, credentials, exchange);
        if (response.status() != 401) {
            return response;
        }
        byte[] refusal;
        try (InputStream body = response.body()) {
            refusal = body.readAllBytes();
        }
        Credentials renewed = target.login().renew(credentials);
        return renewed.equals(credentials)
                ? new Response(401, new ByteArrayInputStream(refusal), response.warnings(), response.retryAfter())
                : attempt(request, renewed, exchange);
    }

    private Response attempt(Request request, Credentials credentials, Exchange exchange) throws IOException {
        HttpClient client = clients.presenting(credentials.certificate());
        HttpRequest.Builder http = client.newHttpRequestBuilder().uri(server + request.path());
        byte[] body = request.body();
        if (body.length == 0) {
            http.method(request.method(), request.contentType(), null);
        } else {
            http.method(request.method(), request.contentType(), new ByteArrayInputStream(body), body.length);
        }
        if (!request.accept().isEmpty()) {
            http.header("Accept", request.accept());
        }
        credentials.authorization().ifPresent(value -> http.header("Authorization", value));
        return exchange.run(client, http);
    }

    private <T> T await(Future<T> pending) throws IOException {
        try {
            return pending.get(timeouts.call().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            pending.cancel(true);
            throw new SocketTimeoutException(
                    "no answer within " + timeouts.call().toSeconds() + "s");
        } catch (InterruptedException e) {
            pending.cancel(true);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for " + server);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            Optional<String> rejection = clients.certificateRejection(cause);
            if (rejection.isPresent()) {
                throw new DeployException("Kubernetes cluster unreachable: " + server + ": " + rejection.get(), cause);
            }
            throw cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
        }
    }

    private static Response response(HttpResponse<?> response, InputStream body) {
        List<String> warnings = response.headers("Warning").stream()
                .flatMap(header -> WARNING.matcher(header).results())
                .map(warning -> warning.group(1).replaceAll("\\\\(.)", "$1"))
                .toList();
        Optional<Duration> retryAfter = response.headers("Retry-After").stream()
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .findFirst();
        return new Response(response.code(), body, warnings, retryAfter);
    }
}
