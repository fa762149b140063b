package deploy.kube.config;

import deploy.util.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a credential plugin answered, for other programs to use without running the plugin again.
 *
 * @param kubeconfigs the files that were merged, in order
 * @param user the user's entry in them
 * @param status the status of the plugin's ExecCredential, which is secret
 */
public record PluginLogin(List<Path> kubeconfigs, String userName, JsonNode user, JsonNode status) {
    private static final String API_VERSION = "client.authentication.k8s.io/v1";

    /** The ExecCredential, in JSON. */
    public String credential() {
        ObjectNode credential = Json.object().put("apiVersion", API_VERSION).put("kind", "ExecCredential");
        return credential.set("status", status).toString();
    }

    /**
     * A kubeconfig to merge ahead of the others. It holds no secret: the user's plugin becomes a command that prints
     * this environment variable, which must hold the {@link #credential}.
     */
    public JsonNode overlay(String variable) {
        ObjectNode entry = ((ObjectNode) user.deepCopy()).retain("as", "as-uid", "as-groups", "as-user-extra");
        ObjectNode exec = entry.putObject("exec").put("apiVersion", API_VERSION).put("interactiveMode", "Never");
        exec.put("command", "printenv").putArray("args").add(variable);
        ObjectNode kubeconfig = Json.object().put("apiVersion", "v1").put("kind", "Config");
        kubeconfig.putArray("users").addObject().put("name", userName).set("user", entry);
        return kubeconfig;
    }

    @Override
    public String toString() {
        return userName;
    }
}
