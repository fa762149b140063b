package deploy.kube.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.Transport.Response;
import deploy.util.DeployException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest extends Loopback {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token: abc                                           | Bearer abc
            username: jane, password: pw                         | Basic amFuZTpwdw==
            auth-provider: {name: oidc, config: {id-token: jwt}} | Bearer jwt
            token: abc, tokenFile: absent                        | Bearer abc
            token: abc, exec: {command: absent}                  | Bearer abc
            """)
    void eachKindOfUserSendsItsHeader(String user, String authorization) throws IOException {
        assertThat(seen(connect(cluster(), user)).authorization()).isEqualTo(authorization);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token: "s3cret\\nmore"                                      | line break
            token: [s3cret]                                             | token must be a string
            token: s3cret, username: jane                               | may not both be set
            tokenFile: "a\\0b"                                           | as a file name
            tokenFile: absent                                           | cannot read token file
            tokenFile: /dev/zero                                        | limit of 32 MiB
            auth-provider: {name: gcp, config: {access-token: s3cret}}  | "gcp" is not supported
            auth-provider: {name: oidc, config: {refresh-token: s3cret}} | oidc has no id-token
            auth-provider: {name: oidc}, exec: {command: x}             | may not both be set
            client-certificate: absent                                  | cannot read client-certificate
            client-certificate-data: s3cret!                            | must be base64
            client-certificate-data: YQ==                               | needs client-key
            client-certificate-data: YQ==, client-certificate: file     | are both specified
            client-certificate-data: YQ==, client-key-data: YQ==        | expected a PEM certificate
            as-groups: [admins]                                         | needs a user
            as: "a\\nb"                                                 | line break
            """)
    void aBadUserIsExplainedWithoutItsSecret(String user, String message) {
        assertThatThrownBy(() -> connect(cluster(), user))
                .isInstanceOf(DeployException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aTokenFileIsFollowedAsItRotates() throws IOException {
        Path file = write("token", "one\n");
        Connection connection = connect(cluster(), "tokenFile: token");
        assertThat(seen(connection).authorization()).isEqualTo("Bearer one");

        Files.delete(file);
        assertThat(seen(connection).authorization()).isEqualTo("Bearer one");

        write("token", "two\n");
        assertThat(seen(connection).authorization()).isEqualTo("Bearer two");
    }

    @Test
    void aRefusedFixedTokenIsNotSentAgain() throws IOException {
        server.answer(request -> request.response().setStatusCode(401).end("Unauthorized"));

        Response response = connect(cluster(), "token: abc").send(GET);

        assertThat(response.status()).isEqualTo(401);
        assertThat(text(response)).isEqualTo("Unauthorized");
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void theKubeconfigMayImpersonate() throws IOException {
        String user = "as: jane, as-uid: '7', as-groups: [a, b], as-user-extra: {acme.io/scope: [x, z]}";

        var headers = seen(connect(cluster(), user)).headers();

        assertThat(headers.get("Impersonate-User")).isEqualTo("jane");
        assertThat(headers.get("Impersonate-Uid")).isEqualTo("7");
        assertThat(headers.getAll("Impersonate-Group")).containsExactly("a", "b");
        assertThat(headers.getAll("Impersonate-Extra-acme.io%2Fscope")).containsExactly("x", "z");
    }

    @Test
    void flagsReplaceTheKubeconfigsImpersonationAndNamesTravelAsUtf8() throws IOException {
        Connection connection =
                connect(cluster(), "as: jane, as-groups: [a]", "--kube-as-user=zoë", "--kube-as-group=c");

        var headers = seen(connection).headers();

        assertThat(headers.get("Impersonate-User").getBytes(ISO_8859_1)).isEqualTo("zoë".getBytes(UTF_8));
        assertThat(headers.getAll("Impersonate-Group")).containsExactly("c");
    }
}
