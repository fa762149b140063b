package deploy.kube.config;

import deploy.util.DeployException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Builds the trust managers from the kubeconfig's CA, or else the system's CAs, or else the JVM's. */
final class ServerTrust {
    private ServerTrust() {}

    static TrustManager[] of(ClusterConfig cluster, boolean verify, Map<String, String> environment) {
        try {
            List<X509Certificate> authorities = verify
                    ? cluster.authority()
                            .map(Pem::parseCertificates)
                            .orElseGet(() -> SystemCaCertificates.find(environment))
                    : List.of();
            if (!authorities.isEmpty()) {
                return trustOnly(authorities);
            }
            Config config = Config.empty();
            config.setTrustCerts(!verify);
            return HttpClients.tlsSettings(config).getTrustManagers();
        } catch (KubernetesClientException e) {
            throw new DeployException(
                    "cannot set up TLS: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        } catch (GeneralSecurityException | IOException e) {
            throw new DeployException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /**
     * fabric8 would trust the JVM's authorities too, which client-go does not. It also keeps just one of two authorities
     * with the same subject and serial number, as a kubeadm cluster may have while it rotates its CA.
     */
    private static TrustManager[] trustOnly(List<X509Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory.getTrustManagers();
    }
}
