package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.Transport.Request;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real Helms and a Connection are given one kubeconfig, and must look the same to the test's server. */
class SameAsHelmIT extends Loopback {
    private static final String EXEC = "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./login}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server: URL, TRUST               | token: a                           | --kube-token=b
            server: URL/prefix/, TRUST       | token: a, tokenFile: token         | --namespace=web
            server: URL, TRUST               | tokenFile: token                   | --kube-token=b
            server: URL, TRUST               | username: jane, password: pw       | --namespace=web
            server: URL, TRUST               | CERT                               | --kube-token=b
            server: URL, TRUST               | EXEC                               | --namespace=web
            server: URL, TRUST               | EXEC                               | --kube-token=b
            server: URL, TRUST               | EXEC, CERT                         | --namespace=web
            server: URL, TRUST               | token: a, as: jane, as-groups: [g] | --kube-as-user=joe
            server: URL, TRUST               | token: a, as: jane, as-groups: [g] | --kube-as-group=h
            server: URL, TRUST | token: a, as: jane, as-uid: u, as-user-extra: {a.io/b c: [x]} | --namespace=web
            server: URL, TRUST, tls-server-name: kubernetes | token: a            | --namespace=web
            server: URL, TRUST, tls-server-name: wrong.test | token: a            | --kube-apiserver=URL/other
            server: URL, TRUST               | token: a                           | --kube-insecure-skip-tls-verify=true
            server: PLAIN, TRUST             | token: a, as: jane                 | --namespace=web
            """)
    void helmReachesTheSamePlaceAsTheSameUser(String cluster, String user, String flag) throws Exception {
        if (cluster.contains("PLAIN")) {
            server = closing(ApiServer.plain());
        }
        server.answer(request ->
                request.response().putHeader("Content-Type", "application/json").end("{}"));
        Identity jane = Identity.AUTHORITY.issue("jane");
        write("jane.pem", jane.certificate() + jane.key());
        write("token", "from-file\n");
        script("login", """
                echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential",
                       "status": {"token": "from-plugin"}}'
                """);

        Connection connection = connect(fill(cluster), fill(user), fill(flag));
        String secrets = "/api/v1/namespaces/" + connection.namespace() + "/secrets";
        connection.send(new Request("GET", secrets, "", "", new byte[0]));
        List<Object> ours = essentials(server.last());

        for (String helm : List.of("HELM3", "HELM4")) {
            server.seen.clear();
            ProcessBuilder list = new ProcessBuilder(System.getenv(helm), "list", fill(flag)).redirectErrorStream(true);
            list.environment().clear();
            list.environment().putAll(environment);
            String output = new String(list.start().getInputStream().readAllBytes(), UTF_8);
            assertThat(server.seen).as(helm + ": " + output).isNotEmpty();
            assertThat(ours).as(helm + ": " + output).isEqualTo(essentials(server.last()));
        }
    }

    private String fill(String template) {
        return template.replace("URL", url())
                .replace("PLAIN", "127.0.0.1:" + server.port())
                .replace("EXEC", EXEC)
                .replace("CERT", "client-certificate: jane.pem, client-key: jane.pem")
                .replace("TRUST", TRUST);
    }

    private static List<Object> essentials(ApiServer.Seen seen) {
        List<String> identity = seen.headers().entries().stream()
                .map(header -> header.getKey().toLowerCase(Locale.ROOT) + ": " + header.getValue())
                .filter(header -> header.startsWith("authorization") || header.startsWith("impersonate"))
                .distinct() // Helm parses its flags twice, and so repeats each group
                .sorted()
                .toList();
        return List.of(seen.uri().replaceFirst("\\?.*", ""), seen.certificate(), seen.sni(), identity);
    }
}
