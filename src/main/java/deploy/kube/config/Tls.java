package deploy.kube.config;

import deploy.util.DeployException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import okhttp3.internal.tls.OkHostnameVerifier;
import org.jspecify.annotations.Nullable;

/** Decides which server to believe, and shows it the client's certificate. */
final class Tls {
    private final X509TrustManager trust;
    private final boolean insecure;
    private final String serverName;

    Tls(Cluster cluster, Map<String, String> environment) {
        this.insecure = cluster.insecure();
        this.serverName = cluster.tlsServerName().isEmpty() ? cluster.url().host() : cluster.tlsServerName();
        this.trust = insecure
                ? new TrustAnyServer()
                : cluster.authority()
                        .map(pem -> trusting(pem.certificates()))
                        .orElseGet(() -> systemTrust(environment));
    }

    void configure(OkHttpClient.Builder client, Optional<ClientCertificate> certificate, Duration handshakeTimeout) {
        client.sslSocketFactory(new NamedTlsSockets(sockets(certificate), serverName, handshakeTimeout), trust)
                .hostnameVerifier(
                        (host, session) -> insecure || OkHostnameVerifier.INSTANCE.verify(serverName, session));
    }

    /** Go checks an HTTPS proxy against the same authorities as the cluster. */
    Sockets toProxy(Optional<ClientCertificate> certificate) {
        SSLSocketFactory sockets = sockets(certificate);
        return new Sockets(() -> {
            SSLSocket socket = (SSLSocket) sockets.createSocket();
            if (!insecure) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
            }
            return socket;
        });
    }

    /** Why the certificate was rejected, if that is what the failure was. No retry would change it. */
    Optional<String> rejection(Throwable failure) {
        if (failure instanceof SSLPeerUnverifiedException) {
            return Optional.of("its certificate is not valid for " + serverName);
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
        return related.stream().flatMap(other -> rejection(other).stream()).findFirst();
    }

    private SSLSocketFactory sockets(Optional<ClientCertificate> certificate) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            KeyManager[] keys = certificate.stream().map(SingleKeyManager::new).toArray(KeyManager[]::new);
            context.init(keys, new TrustManager[] {trust}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new DeployException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** The JVM's authorities, and those of the variable by which Go programs are given more. */
    private static X509TrustManager systemTrust(Map<String, String> environment) {
        X509TrustManager system = trustManager(null);
        Path file = LocalFiles.path(environment.getOrDefault("SSL_CERT_FILE", ""));
        if (!Files.isRegularFile(file)) {
            return system;
        }
        List<X509Certificate> authorities = new ArrayList<>(List.of(system.getAcceptedIssuers()));
        authorities.addAll(Pem.read(file, "SSL_CERT_FILE").certificates());
        return trusting(authorities);
    }

    private static X509TrustManager trusting(List<X509Certificate> authorities) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            return trustManager(store);
        } catch (GeneralSecurityException | IOException e) {
            throw new DeployException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private static X509TrustManager trustManager(@Nullable KeyStore store) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException e) {
            throw new DeployException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** Only for insecure-skip-tls-verify. */
    private static final class TrustAnyServer implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("not a server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
