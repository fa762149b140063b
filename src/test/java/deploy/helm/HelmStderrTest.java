package deploy.helm;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Event;
import deploy.report.Event.Level;
import deploy.report.Event.Message;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelmStderrTest {
    private static final String GET = "Get \"https://10.0.0.1/version?timeout=32s\": ";
    private static final String LOOKUP =
            "template: app/templates/timeout.yaml:3:4: executing \"app/templates/timeout.yaml\""
                    + " at <lookup \"v1\" \"Secret\" .Values.timeout \"EOF\">: error calling lookup: ";

    @Test
    void warningsAreRelayedWithoutTheirLevelExceptTheOneAboutCrds() {
        List<Event> emitted = new ArrayList<>();
        HelmStderr.relay("""
                Pulled: registry/app:1
                WARNING: This chart is deprecated
                level=WARN msg="skipping a value" key=a
                level=WARN msg="This chart or one of its subcharts contains CRDs. Rendering may fail."
                """, new Events(List.of(emitted::add)));
        assertThat(emitted)
                .containsExactly(
                        new Message(Level.STEP, "Pulled: registry/app:1"),
                        new Message(Level.WARNING, "helm: This chart is deprecated"),
                        new Message(Level.WARNING, "helm: skipping a value key=a"));
    }

    @Test
    void anErrorLosesItsPrefixAndWhatCameBefore() {
        assertThat(HelmStderr.error("WARNING: old\nError: UPGRADE FAILED: parse error\n  at line 3\n"))
                .isEqualTo("parse error\n  at line 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Kubernetes cluster unreachable: " + GET + "dial tcp 10.0.0.1:443: connect: connection refused",
                "could not get server version from Kubernetes: " + GET + "net/http: TLS handshake timeout",
                "could not get apiVersions from Kubernetes: the server is currently unable to handle the request",
                LOOKUP + GET + "unexpected EOF",
                LOOKUP + "unable to get apiresource from unstructured: /v1, Kind=Secret: " + GET + "EOF",
                LOOKUP + "etcdserver: leader changed",
                "app/templates/a.yaml:3:4\n  executing \"a\" at <lookup>:\n    error calling lookup: " + GET + "EOF"
            })
    void anOutageIsRetried(String error) {
        assertThat(HelmStderr.isClusterOutage("Error: from a plugin\nError: UPGRADE FAILED: " + error))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parse error at (app/templates/a.yaml:3): unexpected EOF",
                LOOKUP + "secrets \"timeout\" is forbidden: User \"geoff\" cannot get resource \"secrets\"",
                LOOKUP + "timeouts.example.com is forbidden: User \"ci\" cannot list resource \"timeouts\"",
                LOOKUP + "conversion webhook for a/v1, Kind=A failed: Post \"https://a?timeout=30s\": EOF",
                LOOKUP + "Internal error occurred: failed to decrypt",
                "Kubernetes cluster unreachable: " + GET + "getting credentials: exec: executable timeout failed",
                "could not get server version from Kubernetes: " + GET + "tls: failed to verify certificate",
                "could not get server version from Kubernetes: " + GET + "dial tcp: lookup timeout.test: no such host",
                "execution error at (app/templates/a.yaml:1:3): <a>: error calling lookup: etcdserver: down"
            })
    void aPermanentErrorIsNotRetriedWhateverNamesItHolds(String error) {
        assertThat(HelmStderr.isClusterOutage("WARNING: timeout is deprecated\nError: " + error))
                .isFalse();
    }
}
