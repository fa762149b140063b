package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.Transport.Request;
import deploy.report.Events;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs a connection in a JVM of its own, on a terminal that util-linux's script provides. */
class InteractivePluginIT extends Loopback {
    @Test
    void aPluginCanPromptOnTheTerminal() throws Exception {
        script("login", """
                [ -t 0 ] && [ -t 2 ] || exit 1
                printf 'PIN: ' >&2
                read -r pin
                printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
                         "status": {"token": "%s"}}' "$pin"
                """);
        String user = "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./login, interactiveMode: Always}";
        Path kubeconfig = write("config", kubeconfig(cluster(), user));
        ProcessBuilder terminal = new ProcessBuilder("script", "-qec", "\"$JAVA\" \"$MAIN\"", "/dev/null");
        terminal.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
        terminal.environment().put("MAIN", OneRequest.class.getName());
        terminal.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        terminal.environment().put("KUBECONFIG", kubeconfig.toString());

        Process process = terminal.redirectErrorStream(true).start();
        closing(process::destroy);
        process.getOutputStream().write("1234\n".getBytes(UTF_8));
        process.getOutputStream().flush();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("PIN: ");
        assertThat(server.seen).extracting(ApiServer.Seen::authorization).containsExactly("Bearer 1234");
    }

    static final class OneRequest {
        private OneRequest() {}

        public static void main(String[] arguments) throws IOException {
            KubeOptions options = new KubeOptions("", "", "", "", "", "", "", List.of(), "", false);
            try (Connection connection = Connection.open(options, System.getenv(), new Events(List.of()))) {
                connection.send(new Request("GET", "/version", "", "", new byte[0]));
            }
        }
    }
}
