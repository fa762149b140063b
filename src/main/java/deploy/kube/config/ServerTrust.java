package deploy.kube.config;

import deploy.util.DeployException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Builds the trust managers from the kubeconfig's CA, or else the system's CAs, or else the JVM's. */
final class ServerTrust {
    /** The CA bundles of Debian, Fedora, openSUSE, OpenELEC, RHEL, and Alpine or macOS. Only the first is read. */
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/pki/tls/cacert.pem",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final String FOLDERS = "/etc/ssl/certs:/etc/pki/tls/certs";

    private ServerTrust() {}

    static TrustManager[] of(ClusterConfig cluster, boolean verify, Map<String, String> environment) {
        try {
            List<X509Certificate> authorities = verify
                    ? cluster.authority().map(Pem::parseCertificates).orElseGet(() -> systemAuthorities(environment))
                    : List.of();
            if (!authorities.isEmpty()) {
                return trustOnly(authorities);
            }
            Config config = Config.empty();
            config.setTrustCerts(!verify);
            return HttpClients.tlsSettings(config).getTrustManagers();
        } catch (KubernetesClientException | GeneralSecurityException | IOException e) {
            Throwable cause = e instanceof KubernetesClientException ? Objects.requireNonNullElse(e.getCause(), e) : e;
            throw new DeployException("cannot set up TLS: " + cause.getMessage(), e);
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

    /**
     * The system's CA certificates, found as Go finds them, so that deploy trusts what Helm trusts.
     * https://github.com/golang/go/blob/a6ea8606f434/src/crypto/x509/root_linux.go
     */
    private static List<X509Certificate> systemAuthorities(Map<String, String> environment) {
        List<String> bundles =
                variable(environment, "SSL_CERT_FILE").map(List::of).orElse(BUNDLES);
        Stream<File> bundle =
                bundles.stream().map(File::new).filter(File::isFile).limit(1);
        String folders = variable(environment, "SSL_CERT_DIR").orElse(FOLDERS);
        Stream<File> inFolders = Stream.of(folders.split(":"))
                .flatMap(folder -> Stream.ofNullable(new File(folder).listFiles(File::isFile)))
                .flatMap(Stream::of);
        Stream<X509Certificate> inFiles = Stream.concat(bundle, inFolders)
                .flatMap(file -> unlessUnreadable(() -> certificatesIn(file.toPath())))
                .distinct()
                .flatMap(pem -> unlessUnreadable(() -> new Pem(pem, "").parseCertificates()));
        return Stream.concat(inFiles, keychainAuthorities().stream()).toList();
    }

    /**
     * On macOS Go asks the Keychain, which is where a company installs its CA. The JDK's view of the Keychain has the
     * certificates that are marked as trusted. Apple's own roots are in /etc/ssl/cert.pem.
     */
    private static List<X509Certificate> keychainAuthorities() {
        List<X509Certificate> authorities = new ArrayList<>();
        try {
            KeyStore keychain = KeyStore.getInstance("KeychainStore");
            keychain.load(null, null);
            for (String alias : Collections.list(keychain.aliases())) {
                if (keychain.isCertificateEntry(alias)
                        && keychain.getCertificate(alias) instanceof X509Certificate found) {
                    authorities.add(found);
                }
            }
        } catch (GeneralSecurityException | IOException noKeychain) {
            // Every system but macOS ends here.
        }
        return authorities;
    }

    private static List<String> certificatesIn(Path file) {
        return Pem.read(file, "the system's authorities").blocks("CERTIFICATE");
    }

    /** As in Go, a bad file or certificate does not spoil the others. */
    private static <T> Stream<T> unlessUnreadable(Supplier<List<T>> read) {
        try {
            return read.get().stream();
        } catch (DeployException e) {
            return Stream.empty();
        }
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }
}
