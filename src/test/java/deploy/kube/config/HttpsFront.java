package deploy.kube.config;

import deploy.kube.Transport;
import deploy.util.Parallel;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;

/** Serves an API server in memory over HTTP/2 and TLS, so that a process can reach it. */
public final class HttpsFront implements AutoCloseable {
    private final ApiServer server;
    private final Identity client;

    /** @param algorithm of the keys: RSA or EC */
    public HttpsFront(String algorithm, Function<Transport.Request, Transport.Response> cluster) {
        int bits = algorithm.equals("RSA") ? 2048 : 256;
        client = Identity.AUTHORITY.sign("user", Identity.generate(algorithm, bits));
        server = ApiServer.http2(Identity.AUTHORITY.sign("server", Identity.generate(algorithm, bits), "127.0.0.1"));
        server.answer(request -> {
            Transport.Request asked = of(server.last());
            Parallel.background(() -> relay(cluster.apply(asked), request.response()));
        });
    }

    public String kubeconfig(String namespace) throws IOException {
        return """
                apiVersion: v1
                kind: Config
                current-context: front
                contexts:
                  - {name: front, context: {cluster: front, user: front, namespace: %s}}
                clusters:
                  - {name: front, cluster: {server: "https://127.0.0.1:%d", certificate-authority-data: %s}}
                users:
                  - {name: front, user: {token: unchecked, client-certificate-data: %s, client-key-data: %s}}
                """.formatted(
                        namespace,
                        server.port(),
                        Identity.base64(Identity.AUTHORITY.certificate()),
                        Identity.base64(client.certificate()),
                        Identity.base64(client.traditionalKey()));
    }

    private static Transport.Request of(ApiServer.Seen seen) {
        return new Transport.Request(
                seen.method(),
                seen.uri(),
                Objects.toString(seen.headers().get("Accept"), ""),
                Objects.toString(seen.headers().get("Content-Type"), "").split(";")[0],
                seen.body().getBytes(StandardCharsets.UTF_8));
    }

    private static void relay(Transport.Response answer, HttpServerResponse response) {
        response.setStatusCode(answer.status()).write("");
        try (InputStream body = answer.body()) {
            byte[] chunk = new byte[8192];
            for (int length = body.read(chunk); length >= 0; length = body.read(chunk)) {
                response.write(Buffer.buffer(Arrays.copyOf(chunk, length)));
            }
            response.end();
        } catch (IOException e) {
            response.reset();
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
