package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OidcTest extends Loopback {
    private static final Identity ISSUER_AUTHORITY = Identity.authority("issuer-ca");
    private static final String EXPIRED = jwt(1);
    private static final String VALID = jwt(99_999_999_999L);

    private ApiServer issuer;
    private volatile int status = 200;
    private volatile String tokens = "{\"id_token\": \"" + VALID + "\", \"refresh_token\": \"second-refresh\"}";
    private volatile boolean rejectsTwoCredentials;

    @BeforeEach
    void startIssuer() {
        issuer = closing(ApiServer.http2(ISSUER_AUTHORITY.issue("issuer", "127.0.0.1")));
        issuer.answer(request -> {
            if (request.path().equals("/.well-known/openid-configuration")) {
                request.response().end("{\"token_endpoint\": \"" + issuerUrl() + "/token\"}");
            } else {
                boolean rejected = rejectsTwoCredentials && request.getHeader("Authorization") != null;
                request.response().setStatusCode(rejected ? 400 : status).end(tokens);
            }
        });
    }

    @Test
    void aValidTokenIsUsedAsItIs() throws IOException {
        assertThat(seen(connect(cluster(), user(VALID))).authorization()).isEqualTo("Bearer " + VALID);
        assertThat(issuer.seen).isEmpty();
    }

    @Test
    void anExpiredTokenIsRefreshedOnceAndOnlyTheTokensChangeInTheFile() throws Exception {
        String before = "# my notes\n" + kubeconfig(cluster(), user(EXPIRED)) + "unknown: [kept]\n";
        Path real = Files.setPosixFilePermissions(
                write("real/config", before), PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), real);
        Connection connection = open("--kubeconfig=" + link);

        for (Future<Integer> call : atOnce(8, () -> connection.send(GET).status())) {
            assertThat(call.get()).isEqualTo(200);
        }

        assertThat(server.seen).extracting(ApiServer.Seen::authorization).containsOnly("Bearer " + VALID);
        assertThat(refreshRequests())
                .singleElement()
                .asString()
                .contains("refresh_token=first-refresh", "client_id=app");
        assertThat(link).isSymbolicLink();
        assertThat(real).content().isEqualTo(before.replace(EXPIRED, VALID).replace("first-refresh", "second-refresh"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
        assertThat(real.getParent().toFile().list()).containsExactly("config");
        assertThat(folder.resolve("link.lock")).doesNotExist();
    }

    @Test
    void aMissingIdTokenIsAddedAndARefreshTokenThatIsNotRotatedIsKept() throws IOException {
        tokens = "{\"id_token\": \"" + VALID + "\"}";

        connect(cluster(), user("")).send(GET);

        assertThat(Yaml.read(Files.readAllBytes(folder.resolve("config")), "saved"))
                .isEqualTo(Yaml.read(kubeconfig(cluster(), user(VALID)).getBytes(UTF_8), "expected"));
    }

    @Test
    void anotherUserWithTheSameTokensIsLeftAlone() throws IOException {
        String other = "users: [{name: other, user: {" + user(EXPIRED) + "}}, ";
        Path file = write("config", kubeconfig(cluster(), user(EXPIRED)).replace("users: [", other));

        open("--kubeconfig=" + file).send(GET);

        assertThat(Json.items(Yaml.read(Files.readAllBytes(file), "saved"), "/users"))
                .extracting(user -> Json.text(user, "/user/auth-provider/config/id-token"))
                .containsExactly(EXPIRED, VALID);
    }

    @Test
    void tokensThatHelmHasRefreshedMeanwhileAreUsed() throws IOException {
        Connection connection = connect(cluster(), user(EXPIRED));
        write("config", kubeconfig(cluster(), user(VALID)));

        assertThat(seen(connection).authorization()).isEqualTo("Bearer " + VALID);
        assertThat(issuer.seen).isEmpty();
    }

    @Test
    void aKubeconfigThatKubectlHasLockedIsNotWritten() throws IOException {
        Path lock = write("config.lock", "");

        assertThat(seen(connect(cluster(), user(EXPIRED))).authorization()).isEqualTo("Bearer " + VALID);
        assertThat(folder.resolve("config")).hasContent(kubeconfig(cluster(), user(EXPIRED)));
        assertThat(lock).exists();
    }

    @Test
    void aProviderThatAllowsOneFormOfClientCredentialsWorks() throws IOException {
        rejectsTwoCredentials = true;

        assertThat(seen(connect(cluster(), user(EXPIRED))).authorization()).isEqualTo("Bearer " + VALID);
    }

    @Test
    void aRejectedRefreshIsPermanentAndAnOutageIsNot() throws IOException {
        Connection connection = connect(cluster(), user(EXPIRED));

        status = 503;
        assertThatThrownBy(() -> connection.send(GET)).isInstanceOf(IOException.class);
        assertThat(refreshRequests()).hasSize(1);
        status = 400;
        assertThatThrownBy(() -> connection.send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageEndingWith("answered 400. Log in again");
        status = 200;
        tokens = "{}";
        assertThatThrownBy(() -> connection.send(GET)).hasMessageContaining("returned no id_token");
        assertThat(server.seen).isEmpty();
        assertThat(folder.resolve("config")).hasContent(kubeconfig(cluster(), user(EXPIRED)));
    }

    @Test
    void theClustersAuthorityIsNotTrustedForTheIssuer() throws IOException {
        issuer = server;
        Connection connection =
                connect(cluster(), user(EXPIRED).replaceFirst(", idp-certificate-authority-data: [^}]*", ""));

        assertThatThrownBy(() -> connection.send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageContaining("cannot refresh");
        assertThat(server.seen).isEmpty();
    }

    private List<String> refreshRequests() {
        return issuer.seen.stream()
                .filter(seen -> seen.method().equals("POST"))
                .map(ApiServer.Seen::body)
                .toList();
    }

    private String issuerUrl() {
        return "https://127.0.0.1:" + issuer.port();
    }

    private String user(String idToken) {
        return "auth-provider: {name: oidc, config: {id-token: '%s', refresh-token: first-refresh, client-id: app, idp-issuer-url: '%s', idp-certificate-authority-data: %s}}"
                .formatted(idToken, issuerUrl(), Identity.base64(ISSUER_AUTHORITY.certificate()));
    }

    private static String jwt(long expiry) {
        byte[] claims = ("{\"sub\":\"???>>>\",\"exp\":" + expiry + "}").getBytes(UTF_8);
        return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".signature";
    }
}
