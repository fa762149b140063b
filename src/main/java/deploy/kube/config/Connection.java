package deploy.kube.config;

import deploy.kube.Streams;
import deploy.kube.Transport;
import deploy.kube.Tunnel;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the API server with the same address and credentials as Helm's. A transient error is an IOException.
 * One that the user must fix, such as an untrusted certificate or a failing exec plugin, is a DeployException.
 */
public final class Connection implements Transport {
    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");
    private static final Set<String> METHODS_WITH_BODY = Set.of("POST", "PUT", "PATCH");

    private final KubeContext context;
    private final HttpClients factory;
    private final Timeouts timeouts;
    private final Set<Call> openCalls = ConcurrentHashMap.newKeySet();

    /** A client certificate is bound to a TLS connection, so each one that a plugin issues needs its own client. */
    private final Map<Optional<ClientCertificate>, OkHttpClient> clients = new HashMap<>();

    private boolean closed;

    Connection(KubeContext context, Map<String, String> environment, Timeouts timeouts) {
        this.context = context;
        this.factory = new HttpClients(context.cluster(), environment, timeouts);
        this.timeouts = timeouts;
    }

    /** Reads and checks the configuration. It uses no network and runs no plugin. */
    public static Connection open(KubeOptions options, Map<String, String> environment, Events events) {
        InClusterConfig pod = new InClusterConfig(InClusterConfig.MOUNT, environment);
        return new Connection(
                KubeContext.resolve(options, environment, pod, Clock.systemUTC(), events),
                environment,
                Timeouts.DEFAULT);
    }

    /** Empty unless the user logs in through a credential plugin. Runs the plugin if its last answer has expired. */
    public Optional<PluginLogin> pluginLogin() {
        try {
            return context.pluginLogin();
        } catch (InterruptedIOException e) {
            throw new StopSignal.Cancelled("an interrupt");
        }
    }

    public String namespace() {
        return context.namespace();
    }

    /** The API server's URL, without any password. */
    public String server() {
        return context.cluster().server();
    }

    @Override
    public Response send(Request request) throws IOException {
        return authenticated(request, false);
    }

    @Override
    public Response stream(Request request) throws IOException {
        return authenticated(request, true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        openCalls.forEach(Call::cancel);
        clients.values().forEach(client -> client.connectionPool().evictAll());
    }

    /** A request refused with 401 had no effect, so it is safe to send once more with new credentials. */
    private Response authenticated(Request request, boolean streaming) throws IOException {
        Credentials credentials = context.credentials().current();
        Response response = execute(request, credentials, streaming);
        if (response.status() != 401) {
            return response;
        }
        Credentials renewed = context.credentials().renew(credentials);
        return renewed.equals(credentials) ? response : execute(request, renewed, streaming);
    }

    /** The timeout covers the whole response, except for a successful stream, where it covers only the headers. */
    private Response execute(Request request, Credentials credentials, boolean streaming) throws IOException {
        if (request.accept().equals(Tunnel.PROTOCOL)) {
            okhttp3.Request upgrade = toOkHttp(request, credentials)
                    .newBuilder()
                    .removeHeader("Accept")
                    .build();
            return WebSocketTunnel.open(client(credentials), upgrade, timeouts.connect());
        }
        Call call = newCall(request, credentials);
        Watchdog timeout = Watchdog.start(timeouts.call(), call::cancel);
        try {
            okhttp3.Response response = call.execute();
            InputStream body = new CallBody(call, response.body().byteStream());
            if (!streaming || !response.isSuccessful()) {
                body = new ByteArrayInputStream(Streams.readBody(request, body));
            }
            return new Response(response.code(), body, warnings(response), retryAfter(response));
        } catch (IOException e) {
            openCalls.remove(call);
            Optional<String> rejection =
                    certificateRejection(e, call.request().url().host());
            if (rejection.isPresent()) {
                throw new DeployException("Kubernetes cluster unreachable: " + server() + ": " + rejection.get(), e);
            }
            long seconds = timeouts.call().toSeconds();
            throw timeout.exit() ? new SocketTimeoutException("no answer within " + seconds + "s") : e;
        } finally {
            timeout.exit();
        }
    }

    private synchronized Call newCall(Request request, Credentials credentials) throws IOException {
        Call call = client(credentials).newCall(toOkHttp(request, credentials));
        openCalls.add(call);
        return call;
    }

    private synchronized OkHttpClient client(Credentials credentials) throws IOException {
        if (closed) {
            throw new IOException("the connection is closed");
        }
        return clients.computeIfAbsent(
                credentials.certificate(), certificate -> SharedDial.addTo(factory.create(certificate)));
    }

    private okhttp3.Request toOkHttp(Request request, Credentials credentials) {
        return new okhttp3.Request.Builder()
                .url(server() + request.path())
                .headers(headers(request, credentials))
                .method(request.method(), body(request))
                .build();
    }

    private Headers headers(Request request, Credentials credentials) {
        Headers.Builder headers = context.impersonation().newBuilder().add("User-Agent", "deploy");
        if (!request.accept().isEmpty()) {
            headers.add("Accept", request.accept());
        }
        if (context.cluster().disableCompression()) {
            headers.add("Accept-Encoding", "identity");
        }
        credentials.authorization().ifPresent(value -> headers.add("Authorization", value));
        return headers.build();
    }

    private static @Nullable RequestBody body(Request request) {
        if (request.body().length > 0) {
            return RequestBody.create(request.body(), MediaType.parse(request.contentType()));
        }
        return METHODS_WITH_BODY.contains(request.method()) ? RequestBody.EMPTY : null;
    }

    /** Why the server's certificate was rejected, which no retry would change. Empty for any other failure. */
    private Optional<String> certificateRejection(Throwable failure, String host) {
        if (failure instanceof SSLPeerUnverifiedException) {
            return Optional.of(
                    "its certificate is not valid for " + context.cluster().serverName(host));
        }
        if (failure instanceof CertificateException) {
            Throwable root = failure;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            return Optional.of("its certificate is not trusted: " + root.getMessage());
        }
        // With several addresses for one name, OkHttp throws the first failure and attaches the others.
        List<Throwable> related = new ArrayList<>(List.of(failure.getSuppressed()));
        Optional.ofNullable(failure.getCause()).ifPresent(related::add);
        return related.stream()
                .flatMap(other -> certificateRejection(other, host).stream())
                .findFirst();
    }

    private static List<String> warnings(okhttp3.Response response) {
        return response.headers("Warning").stream()
                .flatMap(header -> WARNING.matcher(header).results())
                .map(warning -> warning.group(1).replaceAll("\\\\(.)", "$1"))
                .toList();
    }

    private static Optional<Duration> retryAfter(okhttp3.Response response) {
        return Optional.ofNullable(response.header("Retry-After"))
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
    }

    /** A response body that any thread may close. Only cancelling the call wakes a blocked read. */
    private final class CallBody extends FilterInputStream {
        private final Call call;

        CallBody(Call call, InputStream body) {
            super(body);
            this.call = call;
        }

        @Override
        public synchronized int read() throws IOException {
            return super.read();
        }

        @Override
        public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
            return super.read(buffer, offset, length);
        }

        /** Cancelling does nothing to a call that is complete. */
        @Override
        public void close() throws IOException {
            openCalls.remove(call);
            call.cancel();
            synchronized (this) {
                super.close();
            }
        }
    }
}
