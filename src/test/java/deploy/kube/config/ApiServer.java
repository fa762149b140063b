package deploy.kube.config;

import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLPeerUnverifiedException;

/** A loopback server that notes what each request looked like, and answers as the test says. */
final class ApiServer implements AutoCloseable {
    private static final Vertx VERTX = Vertx.vertx();
    private static final int WIDE_WINDOW = 1 << 30;

    record Seen(String method, String uri, MultiMap headers, String body, String certificate, String sni) {
        String authorization() {
            return headers.get("Authorization");
        }
    }

    final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Handler<HttpServerRequest> answer =
            request -> request.response().end("{}");

    private ApiServer(HttpServerOptions options) {
        server = VERTX.createHttpServer(options.setCompressionSupported(true))
                .connectionHandler(connection -> {
                    if (options.isUseAlpn()) {
                        connection.setWindowSize(WIDE_WINDOW);
                    }
                })
                .requestHandler(request -> request.body().onSuccess(body -> {
                    seen.add(describe(request, body));
                    answer.handle(request);
                }))
                .listen(0, "127.0.0.1")
                .await();
    }

    static ApiServer http2(Identity identity) {
        return new ApiServer(tls(identity)
                .setUseAlpn(true)
                .setInitialSettings(
                        new Http2Settings().setMaxConcurrentStreams(100).setInitialWindowSize(WIDE_WINDOW)));
    }

    static ApiServer plain() {
        return new ApiServer(new HttpServerOptions().setHttp2ClearTextEnabled(false));
    }

    private static HttpServerOptions tls(Identity identity) {
        return new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(keyOptions(identity))
                .setClientAuth(ClientAuth.REQUEST)
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(Identity.AUTHORITY.certificate())));
    }

    static PemKeyCertOptions keyOptions(Identity identity) {
        return new PemKeyCertOptions()
                .setKeyValue(Buffer.buffer(identity.key()))
                .setCertValue(Buffer.buffer(identity.certificate()));
    }

    static Vertx vertx() {
        return VERTX;
    }

    void answer(Handler<HttpServerRequest> handler) {
        answer = handler;
    }

    int port() {
        return server.actualPort();
    }

    Seen last() {
        return seen.get(seen.size() - 1);
    }

    @Override
    public void close() {
        server.close().await();
    }

    private static Seen describe(HttpServerRequest request, Buffer body) {
        String certificate = "";
        String sni = "";
        if (request.sslSession() instanceof ExtendedSSLSession session) {
            certificate = peer(session);
            sni = session.getRequestedServerNames().stream()
                    .map(name -> ((SNIHostName) name).getAsciiName())
                    .collect(Collectors.joining());
        }
        MultiMap headers = MultiMap.caseInsensitiveMultiMap().addAll(request.headers());
        return new Seen(request.method().name(), request.uri(), headers, body.toString(), certificate, sni);
    }

    private static String peer(ExtendedSSLSession session) {
        try {
            return session.getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException e) {
            return "";
        }
    }
}
