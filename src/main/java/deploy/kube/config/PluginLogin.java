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
 * @param context the entry of the context in use
 * @param user the entry of its user
 * @param status the status of the plugin's ExecCredential, which is secret
 */
public record PluginLogin(
        List<Path> kubeconfigs, String contextName, JsonNode context, JsonNode user, JsonNode status) {
    /** A name of its own keeps an older client-go from mixing this user's fields with those of the real one. */
    private static final String USER = "deploy-shared-login";

    private static final String API_VERSION = "client.authentication.k8s.io/v1";

    /** The ExecCredential, in JSON. */
    public String credential() {
        ObjectNode credential = Json.object().put("apiVersion", API_VERSION).put("kind", "ExecCredential");
        return credential.set("status", status).toString();
    }

    /**
     * A kubeconfig that gives the context another user. It holds no secret: that user's plugin is a command that prints
     * this environment variable, which must hold the {@link #credential}.
     */
    public JsonNode overlay(String variable) {
        ObjectNode entry = ((ObjectNode) user.deepCopy()).retain("as", "as-uid", "as-groups", "as-user-extra");
        ObjectNode exec = entry.putObject("exec").put("apiVersion", API_VERSION).put("interactiveMode", "Never");
        exec.put("command", "printenv").putArray("args").add(variable);
        ObjectNode kubeconfig = Json.object().put("apiVersion", "v1").put("kind", "Config");
        kubeconfig.putArray("users").addObject().put("name", USER).set("user", entry);
        kubeconfig
                .putArray("contexts")
                .addObject()
                .put("name", contextName)
                .set("context", ((ObjectNode) context.deepCopy()).put("user", USER));
        return kubeconfig;
    }

    @Override
    public String toString() {
        return contextName;
    }
}
