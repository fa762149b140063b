package deploy.kube.config;

import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * The HTTP clients for one cluster. A certificate is bound to a connection, so each one that a plugin issues gets its
 * own client, and streams opened with the last one run on.
 */
final class Clients implements AutoCloseable {
    private final Headers headers;
    private final Optional<ProxyServer> proxy;
    private final Optional<Tls> tls;
    private final Timeouts timeouts;
    private final Map<Optional<ClientCertificate>, HttpClient> clients = new HashMap<>();
    private final OpenBodies openBodies = new OpenBodies();
    private boolean closed;

    Clients(Target target, Map<String, String> environment, Timeouts timeouts) {
        Cluster cluster = target.cluster();
        Headers.Builder common = target.impersonation().newBuilder().add("User-Agent", "deploy");
        if (cluster.section().flag("disable-compression")) {
            common.add("Accept-Encoding", "identity");
        }
        this.headers = common.build();
        this.proxy = Proxies.choose(cluster, environment);
        this.tls = cluster.url().isHttps() || hasTlsProxy()
                ? Optional.of(new Tls(cluster, environment))
                : Optional.empty();
        this.timeouts = timeouts;
    }

    synchronized HttpClient presenting(Optional<ClientCertificate> certificate) throws IOException {
        if (closed) {
            throw new IOException("the connection is closed");
        }
        return clients.computeIfAbsent(certificate, this::build);
    }

    Optional<String> certificateRejection(Throwable failure) {
        return tls.flatMap(present -> present.rejection(failure));
    }

    @Override
    public synchronized void close() {
        closed = true;
        openBodies.cancelAll();
        clients.values().forEach(HttpClient::close);
    }

    /** Given no Config, fabric8 reads nothing from the environment or from system properties. */
    private HttpClient build(Optional<ClientCertificate> certificate) {
        HttpClient.Factory factory = new OkHttpClientFactory() {
            @Override
            protected OkHttpClient.Builder newOkHttpClientBuilder() {
                return okHttp(certificate);
            }
        };
        return factory.newBuilder()
                .tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build())
                .build();
    }

    private OkHttpClient.Builder okHttp(Optional<ClientCertificate> certificate) {
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .dispatcher(dispatcher())
                .proxy(Proxy.NO_PROXY)
                .socketFactory(
                        hasTlsProxy()
                                ? tls.orElseThrow().toProxy(certificate)
                                : new Sockets(() -> new WatchedSocket(timeouts.silence())))
                .connectTimeout(timeouts.connect())
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .pingInterval(timeouts.pingInterval())
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .addInterceptor(this::addHeaders)
                .addInterceptor(openBodies)
                .addNetworkInterceptor(Clients::preventResend);
        new SharedDial().configure(client);
        proxy.ifPresent(server -> server.configure(client));
        // Unless told that there is no TLS, OkHttp loads the system's trust store.
        tls.ifPresentOrElse(
                present -> present.configure(client, certificate, timeouts.connect()),
                () -> client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)));
        return client;
    }

    private boolean hasTlsProxy() {
        return proxy.filter(server -> server.scheme().equals("https")).isPresent();
    }

    /** Added here because fabric8's requests take ASCII only, and a user's name need not be. */
    private Response addHeaders(Interceptor.Chain chain) throws IOException {
        Headers all = chain.request().headers().newBuilder().addAll(headers).build();
        return chain.proceed(chain.request().newBuilder().headers(all).build());
    }

    /** OkHttp repeats a request after a 503 with "Retry-After: 0", and has no setting against it. */
    private static Response preventResend(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        return response.code() == 503 && "0".equals(response.header("Retry-After"))
                ? response.newBuilder().removeHeader("Retry-After").build()
                : response;
    }

    private static Dispatcher dispatcher() {
        Dispatcher dispatcher = new Dispatcher(Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, "kube-http");
            thread.setDaemon(true);
            return thread;
        }));
        dispatcher.setMaxRequests(Integer.MAX_VALUE);
        dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
        return dispatcher;
    }
}
