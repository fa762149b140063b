package deploy.cli;

import deploy.util.Json;
import deploy.util.Parallel;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Initialises TLS and Jackson on another core while picocli parses, so that the first request need not. */
final class Warmup {
    private Warmup() {}

    static void start() {
        Parallel.background(() -> {
            tls();
            Json.parse(Json.bytes(Json.object().put("warm", true)));
        });
    }

    private static void tls() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[0], null);
            context.createSSLEngine();
            KeyPair keys = KeyPairGenerator.getInstance("X25519").generateKeyPair();
            KeyAgreement agreement = KeyAgreement.getInstance("X25519");
            agreement.init(keys.getPrivate());
            agreement.doPhase(keys.getPublic(), true);
            KeyPairGenerator.getInstance("EC").generateKeyPair();
            Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            // The connection reports it, if it needs what is missing.
        }
    }
}
