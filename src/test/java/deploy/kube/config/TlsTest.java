package deploy.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.util.DeployException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends Loopback {
    private static final Identity STRANGER = Identity.authority("stranger");

    @ParameterizedTest
    @CsvSource({
        "RSA, 2048, true",
        "RSA, 2048, false",
        "EC, 256, true",
        "EC, 256, false",
        "EC, 521, false",
        "Ed25519, 255, true"
    })
    void keysWorkInPkcs8AndInTheOlderForms(String algorithm, int bits, boolean pkcs8) throws IOException {
        Identity jane = Identity.AUTHORITY.sign("jane", Identity.generate(algorithm, bits));

        Connection connection =
                connect(cluster(), user(jane.certificate(), pkcs8 ? jane.key() : jane.traditionalKey()));

        assertThat(seen(connection).certificate()).isEqualTo("CN=jane");
    }

    @Test
    void oneFileMayHoldTheCertificateTheKeyAndOtherText() throws IOException {
        Identity jane = Identity.AUTHORITY.issue("jane");
        String all =
                "notes\n" + Identity.pem("EC PARAMETERS", new byte[3]) + jane.traditionalKey() + jane.certificate();
        write("jane.pem", all.replace("\n", "\r\n"));

        Connection connection = connect(cluster(), "client-certificate: jane.pem, client-key: jane.pem");

        assertThat(seen(connection).certificate()).isEqualTo("CN=jane");
    }

    @Test
    void anUnusableKeyIsRefusedBeforeConnecting() {
        String certificate = Identity.AUTHORITY.issue("jane").certificate();

        assertThatThrownBy(() -> connect(cluster(), user(certificate, STRANGER.key())))
                .hasMessageEndingWith("client-key-data: the private key does not match the client certificate");
        assertThatThrownBy(() ->
                        connect(cluster(), user(certificate, Identity.pem("ENCRYPTED PRIVATE KEY", new byte[9]))))
                .hasMessageContaining("is encrypted");
        assertThatThrownBy(() -> connect(cluster(), user(certificate, Identity.pem("EC PRIVATE KEY", new byte[9]))))
                .hasMessageContaining("expected the EC private key");
    }

    @Test
    void anUntrustedServerIsAPermanentError() throws IOException {
        server = closing(ApiServer.http2(STRANGER.issue("server", "127.0.0.1")));
        Connection connection = connect(cluster(), "token: abc");

        assertThatThrownBy(() -> connection.send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageContainingAll(url(), "certificate is not trusted");
        assertThatThrownBy(() -> connection.stream(GET)).isInstanceOf(DeployException.class);
        assertThat(server.seen).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"api.example.test", "kubernetes"})
    void theServerNameIsAnnouncedAndVerifiedInPlaceOfTheHost(String name) throws IOException {
        server = closing(ApiServer.http2(Identity.AUTHORITY.issue("server", name)));

        assertThat(seen(connect(cluster() + ", tls-server-name: " + name, "")).sni())
                .isEqualTo(name);
        assertThatThrownBy(() -> open("--kube-apiserver=" + url()).send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageEndingWith("certificate is not valid for 127.0.0.1");
    }

    @Test
    void aServerNameWithALabelOfOver63CharactersIsSentToo() throws IOException {
        List<String> hellos = new CopyOnWriteArrayList<>();
        String name = "6b".repeat(40) + ".teleport.example.test";
        Relay listener = closing(new Relay(server.port(), (in, out) -> {
            in.skipNBytes(3);
            String clientHello = new String(in.readNBytes(in.readUnsignedShort()), StandardCharsets.ISO_8859_1);
            hellos.add(clientHello);
            in.close();
            return "";
        }));
        Connection connection =
                connect(cluster("https://127.0.0.1:" + listener.port()) + ", tls-server-name: " + name, "");

        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);
        assertThat(hellos).singleElement().asString().contains(name);
    }

    @Test
    void theCertificateIsOfferedThoughTheServerListsAnotherIssuer() throws IOException {
        Identity jane = STRANGER.issue("jane");
        Connection connection = connect(cluster(), user(jane.certificate(), jane.key()));

        // The server accepts a client without a certificate, so it fails only if it is shown this one.
        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);
        assertThat(server.seen).isEmpty();
    }

    @Test
    void aKubeconfigsAuthorityIsTrustedAlone() {
        Pem authority = new Pem(STRANGER.certificate(), "test");
        ClusterConfig cluster = new ClusterConfig(
                ClusterConfig.url(url(), "test"), Optional.of(authority), false, "", KubeconfigSection.empty("test"));

        var trust = new HttpClients(cluster, environment, timeouts)
                .create(Optional.empty())
                .x509TrustManager();

        assertThat(trust.getAcceptedIssuers())
                .extracting(each -> each.getSubjectX500Principal().getName())
                .containsExactly("CN=stranger");
    }

    @Test
    void aMalformedAuthorityIsRefused() {
        String authority = Identity.base64(Identity.pem("CERTIFICATE", new byte[9]));

        assertThatThrownBy(() -> connect("server: '" + url() + "', certificate-authority-data: " + authority, ""))
                .isInstanceOf(DeployException.class)
                .hasMessageEndingWith("certificate-authority-data: the certificate is malformed");
    }

    @Test
    void aWrongServerNameFailsThoughTheHostWouldMatch() {
        assertThatThrownBy(() -> connect(cluster(), "", "--kube-tls-server-name=other.test")
                        .send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageEndingWith("certificate is not valid for other.test");
    }

    @Test
    void eachTrustFlagReplacesTheKubeconfigsTrust() throws IOException {
        server = closing(ApiServer.http2(STRANGER.issue("server", "elsewhere.test")));
        assertThat(connect(cluster(), "", "--kube-insecure-skip-tls-verify=true")
                        .send(GET)
                        .status())
                .isEqualTo(200);

        String insecure = "server: '" + url() + "', insecure-skip-tls-verify: true";
        assertThat(connect(insecure, "").send(GET).status()).isEqualTo(200);
        Path authority = write("ca.crt", Identity.AUTHORITY.certificate());
        assertThatThrownBy(() -> open("--kube-ca-file=" + authority).send(GET)).hasMessageContaining("not trusted");
    }

    @Test
    void anAuthorityTogetherWithInsecureIsRefused() {
        assertThatThrownBy(() -> connect(cluster() + ", insecure-skip-tls-verify: true", ""))
                .hasMessageContaining("not allowed with insecure-skip-tls-verify");
    }

    @Test
    void withoutAnAuthorityTheSystemsAreTrusted() throws IOException {
        assertThatThrownBy(() -> connect("server: '" + url() + "'", "").send(GET))
                .hasMessageContaining("not trusted");

        Path bundle = write("bundle.crt", STRANGER.certificate() + Identity.AUTHORITY.certificate());
        environment.put("SSL_CERT_FILE", bundle.toString());
        assertThat(open().send(GET).status()).isEqualTo(200);

        write("bundle.crt", Identity.pem("CERTIFICATE", new byte[3]) + Identity.AUTHORITY.certificate());
        environment.remove("SSL_CERT_FILE");
        environment.put("SSL_CERT_DIR", "/nowhere:" + bundle.getParent());
        assertThat(open().send(GET).status()).isEqualTo(200);
    }

    /** A key store of the same name stands in for the one that the JDK has on macOS. */
    @Test
    void anAuthorityInTheKeychainIsTrusted() throws Exception {
        Provider keychain = new FixedKeychain(new Pem(Identity.AUTHORITY.certificate(), "")
                .parseCertificates()
                .get(0));
        Security.insertProviderAt(keychain, 1);
        closing(() -> Security.removeProvider(keychain.getName()));

        assertThat(connect("server: '" + url() + "'", "").send(GET).status()).isEqualTo(200);
    }

    private static String user(String certificate, String key) {
        return "client-certificate-data: " + Identity.base64(certificate) + ", client-key-data: "
                + Identity.base64(key);
    }
}
