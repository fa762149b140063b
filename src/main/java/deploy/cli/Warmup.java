package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.yaml.Yaml;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.crypto.Cipher;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import okhttp3.HttpUrl;

/** Initialises the libraries on another core while picocli parses, in the order in which the first request needs them. */
final class Warmup {

    private Warmup() {}

    /** Returns an executor for work that should start only after the warm-up, when the cores are free. */
    @SuppressWarnings("FutureReturnValueIgnored") // The work is only a head start; the run repeats any that fails.
    static Executor start() {
        CompletableFuture<Void> done = CompletableFuture.runAsync(
                () -> {
                    Yaml.read("a: [b]".getBytes(UTF_8), "");
                    // The JVM generates records' equals and hashCode, and is slow to do so the first time.
                    new HashSet<>(List.of(new ObjectId("", "", "", ""), new ObjectId("", "", "", ""))).clear();
                    HttpUrl.get("https://example.com");
                    tls();
                    Json.parse(Json.bytes(Json.object().put("a", "b")));
                    HelmText.time(Instant.EPOCH, ZoneOffset.UTC);
                },
                Parallel::background);
        return done::thenRun;
    }

    /** Writes a ClientHello to memory, which loads the protocol and makes its keys. */
    private static void tls() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[0], null);
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(true);
            ByteBuffer packet = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
            engine.wrap(ByteBuffer.allocate(0), packet);
            Cipher.getInstance("ChaCha20-Poly1305");
        } catch (GeneralSecurityException | SSLException e) {
            // If the connection needs what is missing, it reports the error itself.
        }
    }
}
