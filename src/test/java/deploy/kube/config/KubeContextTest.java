package deploy.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.Transport.Request;
import deploy.report.Events;
import deploy.util.DeployException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeContextTest extends Loopback {
    @Test
    void theFlagBeatsTheVariableWhichBeatsTheHomeFolder() throws IOException {
        write(".kube/config", kubeconfig(cluster(url() + "/home"), ""));
        assertThat(open().server()).endsWith("/home");

        assertThat(connect(cluster(url() + "/variable"), "").server()).endsWith("/variable");

        Path flag = write("flag", kubeconfig(cluster(url() + "/flag"), ""));
        assertThat(open("--kubeconfig=" + flag).server()).endsWith("/flag");
    }

    @Test
    void openingUsesNoNetwork() throws IOException {
        Relay relay = closing(new Relay(server.port(), Relay.NONE));
        Path file = write("config", kubeconfig(cluster("https://127.0.0.1:" + relay.port()), ""));

        Connection connection = closing(
                Connection.open(options("--kubeconfig=" + file, "--namespace=web"), Map.of(), new Events(List.of())));

        assertThat(connection.namespace()).isEqualTo("web");
        assertThat(relay.greetings).isEmpty();
    }

    @Test
    void anUnknownContextIsRefused() {
        assertThatThrownBy(() -> connect(cluster(), "", "--kube-context=prod"))
                .isInstanceOf(DeployException.class)
                .hasMessageContaining("context \"prod\" does not exist in " + folder.resolve("config"));
    }

    @Test
    void withoutAKubeconfigNoServerIsGuessed() {
        environment.put("KUBERNETES_MASTER", url());

        assertThatThrownBy(this::open)
                .isInstanceOf(DeployException.class)
                .hasMessageContainingAll("Kubernetes cluster unreachable", ".kube/config");
    }

    @Test
    void aKubeconfigNamedByTheFlagMustExist() {
        assertThatThrownBy(() -> open("--kubeconfig=" + folder.resolve("absent")))
                .hasMessage("cannot read kubeconfig " + folder.resolve("absent") + ": no such file or directory");
    }

    @Test
    void inAMergeTheFirstEntryWinsWholeAndPathsStartAtItsOwnFile() throws IOException {
        write("a/token", "first");
        write("b/token", "second");
        write("b/ca.crt", Identity.AUTHORITY.certificate());
        Path first = write("a/config", """
                current-context: team
                contexts: [{name: team, context: {cluster: main, user: main, namespace: shop}}]
                users: [{name: main, user: {tokenFile: token}}]
                """);
        Path second = write(
                "b/config",
                kubeconfig("server: '" + url() + "', certificate-authority: ca.crt", "tokenFile: token, as: other"));
        environment.put(
                "KUBECONFIG", folder.resolve("absent") + "::" + write("empty", "") + ":" + first + ":" + second);

        Connection connection = open();

        assertThat(connection.namespace()).isEqualTo("shop");
        assertThat(seen(connection).authorization()).isEqualTo("Bearer first");
        assertThat(server.last().headers().get("Impersonate-User")).isNull();
        assertThat(open("--kube-context=main").namespace()).isEqualTo("default");
        assertThat(open("--namespace=flag").namespace()).isEqualTo("flag");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            users: [{name: a, user: {token: "s3cret}}]                   | config
            s3cret                                                       | expected a mapping
            kind: Pod                                                    | kind must be Config
            clusters: {a: b}                                             | clusters must be a list
            users: [{name: a}, {name: a}]                                | duplicate name "a" in users
            current-context: gone                                        | context "gone" does not exist
            {current-context: a, contexts: [{name: a, context: {cluster: b}}]} | cluster "b", which has no server
            """)
    void aBadKubeconfigIsExplainedWithoutQuotingIt(String content, String message) throws IOException {
        Path file = write("config", content);

        assertThatThrownBy(() -> open("--kubeconfig=" + file))
                .isInstanceOf(DeployException.class)
                .hasMessageContainingAll(message, file.toString())
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aPathPrefixIsKeptAndAPasswordInTheUrlIsNotShown() throws IOException {
        Connection connection = connect(cluster(url().replace("//", "//me:s3cret@") + "/k8s/clusters/c-1/"), "");

        connection.send(new Request("GET", "/api/v1/pods?labelSelector=a%3Db%2Cc", "", "", new byte[0]));

        assertThat(server.last().uri()).isEqualTo("/k8s/clusters/c-1/api/v1/pods?labelSelector=a%3Db%2Cc");
        assertThat(connection.server()).isEqualTo(url() + "/k8s/clusters/c-1");
    }

    @Test
    void aServerWithoutASchemeIsPlainHttpAndGetsNoCredentials() throws IOException {
        server = closing(ApiServer.plain());

        Connection connection = connect(cluster("127.0.0.1:" + server.port()), "token: s3cret");

        assertThat(connection.server()).startsWith("http://");
        assertThat(seen(connection).authorization()).isNull();
    }

    @Test
    void aServerThatIsNoUrlIsRefused() {
        assertThatThrownBy(() -> connect(cluster("ftp://127.0.0.1"), ""))
                .hasMessageContaining("server must be an http or https URL");
    }

    @Test
    void flagsAloneAreEnough() throws IOException {
        Path authority = write("ca.crt", Identity.AUTHORITY.certificate());

        Connection connection = open("--kube-apiserver=" + url(), "--kube-token=abc", "--kube-ca-file=" + authority);

        assertThat(seen(connection).authorization()).isEqualTo("Bearer abc");
    }

    @Test
    void settingsMeantForFabric8OrTheJvmChangeNothing() throws IOException {
        Relay decoy = closing(new Relay(server.port(), Relay::connect));
        String port = String.valueOf(decoy.port());
        Map<String, String> properties = Map.of(
                "kubernetes.master", "https://127.0.0.1:" + port,
                "kubernetes.auth.token", "decoy",
                "https.proxyHost", "127.0.0.1",
                "https.proxyPort", port,
                "socksProxyHost", "127.0.0.1",
                "socksProxyPort", port,
                "http.nonProxyHosts", "");
        environment.putAll(Map.of("KUBERNETES_MASTER", "https://127.0.0.1:" + port, "KUBERNETES_NAMESPACE", "decoy"));
        Properties before = (Properties) System.getProperties().clone();
        closing(() -> System.setProperties(before));
        properties.forEach(System::setProperty);

        Connection connection = connect(cluster(), "token: real");

        assertThat(seen(connection).authorization()).isEqualTo("Bearer real");
        assertThat(connection.namespace()).isEqualTo("default");
        assertThat(decoy.greetings).isEmpty();
    }

    @Test
    void aPodUsesItsServiceAccount() throws IOException {
        enterPod();

        assertThat(seen(open()).authorization()).isEqualTo("Bearer pod-token");
        assertThat(seen(open("--kube-token=flag")).authorization()).isEqualTo("Bearer flag");
        assertThat(open().namespace()).isEqualTo("runners");
        environment.put("POD_NAMESPACE", "downward");
        assertThat(open().namespace()).isEqualTo("downward");
    }

    @Test
    void inAPodAKubeconfigWinsButThePodStillGivesTheDefaultNamespace() throws IOException {
        enterPod();

        Connection connection = connect(cluster(), "token: mine");

        assertThat(seen(connection).authorization()).isEqualTo("Bearer mine");
        assertThat(connection.namespace()).isEqualTo("runners");
    }

    @Test
    void aPodsAccountNeverStandsInForWhatWasAskedFor() throws IOException {
        enterPod();

        assertThatThrownBy(() -> open("--kube-context=prod")).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> open("--kube-as-user=jane")).hasMessageContaining("cannot impersonate");
        Connection other = open("--kube-apiserver=" + url(), "--kube-insecure-skip-tls-verify=true");
        assertThat(seen(other).authorization()).isNull();
    }

    private void enterPod() throws IOException {
        write("pod/token", "pod-token\n");
        write("pod/namespace", "runners\n");
        write("pod/ca.crt", Identity.AUTHORITY.certificate());
        environment.put("KUBERNETES_SERVICE_HOST", "127.0.0.1");
        environment.put("KUBERNETES_SERVICE_PORT", String.valueOf(server.port()));
    }
}
