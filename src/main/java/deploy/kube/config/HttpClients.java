package deploy.kube.config;

import deploy.util.Lists;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpClient.ProxyType;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * Has fabric8 build the HTTP client for a server, and corrects it where it differs from client-go.
 * Requests go straight to its OkHttp client, since fabric8's own request path retries every verb.
 */
final class HttpClients {

    private final ClusterConfig cluster;
    private final Optional<ProxyServer> proxy;
    private final TrustManager[] trust;
    private final Timeouts timeouts;

    HttpClients(ClusterConfig cluster, Map<String, String> environment, Timeouts timeouts) {
        this.cluster = cluster;
        this.proxy = ProxyEnvironment.choose(cluster, environment);
        this.timeouts = timeouts;
        this.trust = ServerTrust.of(cluster, verifiesCertificates(), environment);
    }

    OkHttpClient create(Optional<ClientCertificate> certificate) {
        OkHttpClient.Builder okhttp = new OkHttpClient.Builder();
        HttpClient.Factory factory = new OkHttpClientFactory() {
            @Override
            protected OkHttpClient.Builder newOkHttpClientBuilder() {
                return okhttp;
            }
        };
        HttpClient.Builder builder = factory.newBuilder()
                .sslContext(certificate.stream().map(SingleKeyManager::new).toArray(KeyManager[]::new), trust)
                .connectTimeout(timeouts.connect().toMillis(), TimeUnit.MILLISECONDS)
                .proxyType(ProxyType.DIRECT);
        proxy.ifPresent(server -> server.configure(builder));
        // Building applies fabric8's TLS and proxy settings to OkHttp's builder.
        builder.build();
        return likeClientGo(okhttp.build());
    }

    /** The key managers and trust managers that fabric8 makes for this configuration. No client is built. */
    static StandardHttpClientBuilder<?, ?, ?> tlsSettings(Config config) {
        HttpClient.Factory factory = new OkHttpClientFactory();
        return (StandardHttpClientBuilder<?, ?, ?>) factory.newBuilder(config);
    }

    private OkHttpClient likeClientGo(OkHttpClient client) {
        SniSocketFactory tls = new SniSocketFactory(client.sslSocketFactory(), cluster::serverName, timeouts.connect());
        return client.newBuilder()
                .socketFactory(new UnconnectedSocketFactory(() -> socket(client)))
                .sslSocketFactory(tls, Objects.requireNonNull(client.x509TrustManager()))
                .hostnameVerifier((host, session) ->
                        cluster.insecure() || client.hostnameVerifier().verify(cluster.serverName(host), session))
                .connectionSpecs(Lists.map(client.connectionSpecs(), HttpClients::preferringChaCha))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .pingInterval(timeouts.pingInterval())
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .addNetworkInterceptor(HttpClients::preventResend)
                .build();
    }

    /** Without the optimising compiler the JVM has no AES instructions, and ChaCha20 is then four times as fast. AES stays on offer. */
    private static ConnectionSpec preferringChaCha(ConnectionSpec spec) {
        List<CipherSuite> suites = spec.cipherSuites();
        if (suites == null) {
            return spec;
        }
        Comparator<CipherSuite> chaChaFirst =
                Comparator.comparing(suite -> !suite.javaName().contains("CHACHA20"));
        return new ConnectionSpec.Builder(spec)
                .cipherSuites(Lists.sorted(suites, chaChaFirst).toArray(CipherSuite[]::new))
                .build();
    }

    private Socket socket(OkHttpClient client) throws IOException {
        Socket socket = hasTlsProxy()
                ? ProxyServer.tlsSocket(client.sslSocketFactory(), verifiesCertificates())
                : new WriteTimeoutSocket(timeouts.write());
        // HTTP/2 writes many small frames, and each would otherwise wait for the last one's acknowledgement.
        socket.setTcpNoDelay(true);
        return socket;
    }

    /** Plain HTTP needs no trust store. Go verifies an HTTPS proxy with the cluster's TLS settings. */
    private boolean verifiesCertificates() {
        return !cluster.insecure() && (cluster.url().isHttps() || hasTlsProxy());
    }

    private boolean hasTlsProxy() {
        return proxy.filter(server -> server.scheme().equals("https")).isPresent();
    }

    /** OkHttp repeats a request after a 503 with "Retry-After: 0", and has no setting against it. */
    private static Response preventResend(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        boolean resent = response.code() == 503 && "0".equals(response.header("Retry-After"));
        return resent ? response.newBuilder().removeHeader("Retry-After").build() : response;
    }

    /** Closes itself when a write stalls. Pings cannot detect that, because they queue behind the write. */
    private static final class WriteTimeoutSocket extends Socket {
        private final Duration timeout;

        WriteTimeoutSocket(Duration timeout) {
            // A socket made without a proxy argument would obey the JVM's socksProxyHost property.
            super(Proxy.NO_PROXY);
            this.timeout = timeout;
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            return new FilterOutputStream(super.getOutputStream()) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    Watchdog watchdog = Watchdog.start(timeout, WriteTimeoutSocket.this);
                    try {
                        out.write(bytes, offset, length);
                    } finally {
                        watchdog.exit();
                    }
                }
            };
        }
    }
}
