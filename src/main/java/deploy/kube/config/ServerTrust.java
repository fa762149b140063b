package deploy.kube.config;

import deploy.util.DeployException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Map;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Which servers' certificates are accepted. */
final class ServerTrust {
    private ServerTrust() {}

    static TrustManager[] of(ClusterConfig cluster, boolean verify, Map<String, String> environment) {
        try {
            if (verify && cluster.authority().isPresent()) {
                return only(cluster.authority().get());
            }
            Config config = Config.empty();
            config.setTrustCerts(!verify);
            // Go programs are given more authorities by this variable. fabric8 adds them to the JVM's.
            Path bundle = LocalFiles.path(environment.getOrDefault("SSL_CERT_FILE", ""));
            if (verify && Files.isRegularFile(bundle)) {
                config.setCaCertData(
                        Pem.read(bundle, "SSL_CERT_FILE").certificates().base64());
            }
            return SSLUtils.trustManagers(config);
        } catch (GeneralSecurityException | IOException e) {
            throw new DeployException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /**
     * fabric8 would trust the JVM's authorities too, which client-go does not. It also keeps just one of two authorities
     * with the same subject and serial number, as a kubeadm cluster may have while it rotates its CA.
     */
    private static TrustManager[] only(Pem authorities) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (X509Certificate authority : authorities.parseCertificates()) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory.getTrustManagers();
    }
}
