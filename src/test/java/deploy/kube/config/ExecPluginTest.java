package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.LoginException;
import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.util.DeployException;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ExecPluginTest extends Loopback {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final String EXEC =
            "exec: {apiVersion: " + V1 + ", interactiveMode: Never, command: ./bin/issue-token%s}";

    @Test
    void whatAPluginWritesToStderrIsShownAndDoesNotSpoilItsToken() throws Exception {
        plugin("echo 'open the login page' >&2; printf 'your code: 12' >&2; sleep 1", "\"token\": \"abc\"");

        assertThat(seen(connect()).authorization()).isEqualTo("Bearer abc");
        assertThat(reported)
                .map(Object::toString)
                .anyMatch(line -> line.contains("open the login page"))
                .anyMatch(line -> line.contains("your code: 12"));
    }

    @Test
    void aTokenThatAPluginLogsBeforeItAnswersIsMasked() throws Exception {
        plugin("echo 'got opaque-word' >&2; sleep 0.1", "\"token\": \"opaque-word\"");

        assertThat(seen(connect()).authorization()).isEqualTo("Bearer opaque-word");
        assertThat(reported).singleElement().asString().contains("got ***");
    }

    @Test
    void aPluginsStderrIsRedacted() throws Exception {
        plugin("echo \"$1 with $KEY_PASSWORD got access_token=a1b2c3d4e5\" >&2; exit 1", "");
        Connection connection = connect(
                cluster(),
                EXEC.formatted(", args: [--client-secret=first], env: [{name: KEY_PASSWORD, value: second}]"));

        assertThatThrownBy(() -> connection.send(GET)).satisfies(error -> events.step(error.getMessage()));

        assertThat(reported)
                .hasSize(2)
                .allSatisfy(event ->
                        assertThat(event.toString()).contains("--client-secret=*** with *** got access_token=***"));
    }

    @Test
    void aPluginGetsItsArgumentsItsVariablesAndTheCluster() throws IOException {
        environment.putAll(Map.of("KEPT", "outer", "REPLACED", "outer"));
        plugin("printf %s \"$KUBERNETES_EXEC_INFO\" > \"$HOME/info\"", "\"token\": \"$1-$KEPT-$REPLACED\"");
        String extension = ", extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: x}}]";

        Connection connection = connect(
                cluster() + extension,
                EXEC.formatted(", args: [arg], env: [{name: REPLACED, value: inner}], provideClusterInfo: true"));

        assertThat(seen(connection).authorization()).isEqualTo("Bearer arg-outer-inner");
        assertThat(Json.parse(Files.readString(folder.resolve("info"))))
                .isEqualTo(Json.parse("""
                {"kind": "ExecCredential", "apiVersion": "%s", "spec": {"interactive": false,
                 "cluster": {"server": "%s", "certificate-authority-data": "%s", "config": {"audience": "x"}}}}
                """.formatted(V1, url(), Identity.base64(Identity.AUTHORITY.certificate()))));
    }

    @Test
    void aPluginMayAnswerInYaml() throws IOException {
        script("bin/issue-token", """
                cat <<END
                apiVersion: %s
                kind: ExecCredential
                spec: {}
                status:
                  expirationTimestamp: 2999-01-01T00:00:00Z
                  token: k8s-aws-v1.abc
                END
                """.formatted(V1));
        Connection connection = connect();

        assertThat(seen(connection).authorization()).isEqualTo("Bearer k8s-aws-v1.abc");
        assertThat(Json.text(
                        Json.parse(connection.pluginLogin().orElseThrow().credential()), "/status/expirationTimestamp"))
                .isEqualTo("2999-01-01T00:00:00Z");
    }

    @Test
    void theLoginIsLentToHelmAsAnotherUserOfTheSameContext() throws IOException {
        plugin("", "\"token\": \"s3cret\"");
        PluginLogin login = connect().pluginLogin().orElseThrow();

        JsonNode overlay = login.overlay("CREDENTIAL");

        assertThat(Json.text(overlay, "/contexts/0/name")).isEqualTo(login.contextName());
        assertThat(Json.text(overlay, "/contexts/0/context/cluster")).isEqualTo(Json.text(login.context(), "/cluster"));
        assertThat(Json.text(overlay, "/contexts/0/context/user"))
                .isEqualTo(Json.text(overlay, "/users/0/name"))
                .isNotEqualTo(Json.text(login.context(), "/user"));
        assertThat(overlay.toString()).doesNotContain("s3cret");
    }

    @Test
    void aBareCommandIsSoughtOnThePath() throws IOException {
        plugin("", "\"token\": \"abc\"");
        String user = EXEC.formatted(", installHint: ask IT").replace("./bin/", "");
        assertThatThrownBy(() -> connect(cluster(), user))
                .hasMessageEndingWith("executable issue-token not found\nask IT");

        environment.put("PATH", folder.resolve("bin") + ":/usr/bin:/bin");
        assertThat(seen(open()).authorization()).isEqualTo("Bearer abc");
    }

    @Test
    void concurrentRequestsShareOneRun() throws Exception {
        plugin("sleep 0.3", "\"token\": \"t$run\", \"expirationTimestamp\": \"2999-01-01T00:00:00+02:00\"");
        Connection connection = connect();
        assertThat(folder.resolve("runs")).doesNotExist();

        atOnce(16, () -> connection.send(GET));

        assertThat(server.seen)
                .hasSize(16)
                .extracting(ApiServer.Seen::authorization)
                .containsOnly("Bearer t1");
        assertThat(runs()).isEqualTo(1);
    }

    @Test
    void anExpiredTokenIsReplaced() throws IOException {
        plugin("", "\"token\": \"t$run\", \"expirationTimestamp\": \"2001-01-01T00:00:00Z\"");
        Connection connection = connect();

        assertThat(seen(connection).authorization()).isEqualTo("Bearer t1");
        assertThat(seen(connection).authorization()).isEqualTo("Bearer t2");
    }

    @Test
    void aRefusedTokenIsReplacedOnceAndEachRequestIsSentAgain() throws Exception {
        plugin("", "\"token\": \"t$run\"");
        server.answer(request -> request.response()
                .setStatusCode(request.getHeader("Authorization").equals("Bearer t1") ? 401 : 201)
                .end("{}"));
        Connection connection = connect();
        Request post = new Request("POST", "/things", "", "application/json", "{}".getBytes(UTF_8));

        for (Future<Response> response : atOnce(8, () -> connection.send(post))) {
            assertThat(response.get().status()).isEqualTo(201);
        }

        assertThat(runs()).isEqualTo(2);
        assertThat(server.seen).extracting(ApiServer.Seen::body).containsOnly("{}");
    }

    @Test
    void aSecondRefusalIsTheAnswer() throws IOException {
        plugin("", "\"token\": \"t$run\"");
        server.answer(request -> request.response().setStatusCode(401).end("{}"));

        assertThat(connect().stream(GET).status()).isEqualTo(401);
        assertThat(server.seen).extracting(ApiServer.Seen::authorization).containsExactly("Bearer t1", "Bearer t2");
    }

    @Test
    void aNewCertificateFromAPluginTakesEffectAtOnce() throws IOException {
        for (String run : List.of("1", "2")) {
            Identity identity = Identity.AUTHORITY.issue("run" + run);
            var credential = Json.object().put("apiVersion", V1).put("kind", "ExecCredential");
            credential
                    .putObject("status")
                    .put("clientCertificateData", identity.certificate())
                    .put("clientKeyData", identity.traditionalKey())
                    .put("expirationTimestamp", "2001-01-01T00:00:00Z");
            write("answer" + run, credential.toString());
        }
        plugin("exec cat \"$HOME/answer$run\"", "");
        Connection connection = connect();

        assertThat(seen(connection).certificate()).isEqualTo("CN=run1");
        assertThat(seen(connection).certificate()).isEqualTo("CN=run2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo s3cret; echo session expired >&2; exit 3 | ``                  | exit code 3 session expired
            echo "{s3cret"                                | ``                  | expected an ExecCredential in JSON or YAML
            echo s3cret                                   | ``                  | credential plugin
            exec yes s3cret                               | ``                  | limit of 1 MiB
            exit 0                                        | ``                  | expected an ExecCredential of
            version=v0                                    | "token": "s3cret"   | expected an ExecCredential of
            :                                             | ``                  | neither a token nor a certificate
            :                                             | "clientKeyData": "s3cret" | expected a PEM certificate
            :                       | "token": "s3cret", "expirationTimestamp": "soon" | RFC 3339
            """)
    void aFailingPluginStopsTheRequest(String commands, String status, String message) throws IOException {
        plugin(commands, status);
        Connection connection = connect();

        assertThatThrownBy(() -> connection.send(GET))
                .isInstanceOf(DeployException.class)
                .hasMessageStartingWith("credential plugin ./bin/issue-token")
                .satisfies(e -> assertThat(e.getMessage().replace('\n', ' '))
                        .contains(message)
                        .doesNotContain("s3cret"));
        assertThat(server.seen).isEmpty();
    }

    @Test
    void aPluginThatKeepsFailingIsGivenUpOn() throws Exception {
        plugin("exit 1", "");
        Connection connection = connect();
        assertThatThrownBy(() -> connection.send(GET)).isNotInstanceOf(LoginException.class);

        skipped = ExecCredentialProvider.PATIENCE;

        assertThatThrownBy(() -> connection.send(GET))
                .isInstanceOf(LoginException.class)
                .hasMessageStartingWith("credential plugin");
    }

    @Test
    void aFailureOfLongAgoDoesNotCountTowardsGivingUp() throws Exception {
        plugin("exit 1", "");
        Connection connection = connect();
        assertThatThrownBy(() -> connection.send(GET)).isNotInstanceOf(LoginException.class);

        skipped = Duration.ofHours(1);

        assertThatThrownBy(() -> connection.send(GET)).isNotInstanceOf(LoginException.class);
    }

    @Test
    void concurrentRequestsShareAFailureAndALaterOneTriesAgain() throws Exception {
        plugin("if [ $run = 1 ]; then sleep 2; exit 1; fi", "\"token\": \"t$run\"");
        Connection connection = connect();

        for (Future<Response> response : atOnce(8, () -> connection.send(GET))) {
            assertThatThrownBy(response::get).hasCauseInstanceOf(DeployException.class);
        }

        assertThat(seen(connection).authorization()).isEqualTo("Bearer t2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apiVersion: client.authentication.k8s.io/v1alpha1, command: sh | apiVersion must be
            apiVersion: client.authentication.k8s.io/v1, command: sh       | interactiveMode must be
            apiVersion: client.authentication.k8s.io/v1beta1               | command must be specified
            apiVersion: client.authentication.k8s.io/v1beta1, env: [{value: x}] | needs a name
            """)
    void aBadExecSectionIsRefusedOnOpening(String exec, String message) {
        assertThatThrownBy(() -> connect(cluster(), "exec: {" + exec + "}")).hasMessageContaining(message);
    }

    /** The commands run first; both they and the status may use $run, which counts from 1. */
    private void plugin(String commands, String status) throws IOException {
        script("bin/issue-token", """
                echo >> "$HOME/runs"
                run=$(grep -c '' "$HOME/runs")
                version=%s
                %s
                cat <<END
                {"apiVersion": "$version", "kind": "ExecCredential", "status": {%s}}
                END
                """.formatted(V1, commands, status));
    }

    private Connection connect() throws IOException {
        return connect(cluster(), EXEC.formatted(""));
    }

    private int runs() throws IOException {
        return Files.readAllLines(folder.resolve("runs")).size();
    }
}
