package deploy.helm;

import deploy.kube.config.PluginLogin;
import deploy.util.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Passes an exec plugin's credential to Helm, so that the plugin runs, and prompts, once however often Helm runs. */
final class SharedLogin {
    private static final String VARIABLE = "DEPLOY_EXEC_CREDENTIAL";

    private SharedLogin() {}

    /** The variables for one Helm command. Helm must not get --kubeconfig, which would override them. */
    static Map<String, String> variables(PluginLogin login, NamedPipes pipes) {
        try {
            Path overlay = pipes.plainFile(Json.bytesForYamlReader(login.overlay(VARIABLE)));
            String kubeconfigs = Stream.concat(Stream.of(overlay), login.kubeconfigs().stream())
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
            return Map.of("KUBECONFIG", kubeconfigs, VARIABLE, login.credential());
        } catch (IOException noTemporaryFolder) {
            // Helm then runs the plugin itself, which works unless the plugin prompts.
            return Map.of();
        }
    }
}
