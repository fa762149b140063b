package deploy.kube.config;

import deploy.util.DeployException;
import java.io.InterruptedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.Headers;
import tools.jackson.databind.JsonNode;

/** The cluster, identity and namespace that Helm would use, given the same flags and environment. */
record KubeContext(
        ClusterConfig cluster,
        CredentialProvider credentials,
        Headers impersonation,
        String namespace,
        Kubeconfig config,
        String contextName) {
    static KubeContext resolve(KubeOptions options, Map<String, String> environment, InClusterConfig pod, Clock clock) {
        Kubeconfig config = Kubeconfig.load(options.kubeconfig(), environment);
        String name = options.context().isEmpty() ? config.currentContext() : options.context();
        KubeconfigSection context = context(config, name);
        KubeconfigSection server =
                config.find("cluster", context.text("cluster")).orElse(KubeconfigSection.empty("the cluster"));
        KubeconfigSection user = config.find("user", context.text("user")).orElse(KubeconfigSection.empty("the user"));
        Headers impersonation = impersonationHeaders(user, options);
        String namespace = namespace(options, context, pod);

        if (!options.apiServer().isEmpty() || !server.text("server").isEmpty()) {
            ClusterConfig cluster = ClusterConfig.of(server, options);
            // client-go keeps credentials off plain HTTP.
            CredentialProvider credentials = cluster.url().isHttps()
                    ? CredentialProvider.of(context.text("user"), user, options.token(), cluster, environment, clock)
                    : () -> Credentials.NONE;
            return new KubeContext(cluster, credentials, impersonation, namespace, config, name);
        }
        // Helm would fall back to localhost:8080 here. deploy does not, since that may be the wrong cluster.
        if (!pod.exists()) {
            throw new DeployException("Kubernetes cluster unreachable: " + whyNoServer(config, context));
        }
        if (impersonation.size() > 0) {
            throw new DeployException("Helm cannot impersonate with a pod's service account alone: give a kubeconfig");
        }
        return new KubeContext(pod.cluster(options), pod.credentials(options), impersonation, namespace, config, name);
    }

    Optional<PluginLogin> pluginLogin() throws InterruptedIOException {
        if (!(credentials instanceof ExecCredentialProvider plugin)) {
            return Optional.empty();
        }
        // A context is missing only if the kubeconfig has no current one, and its user has no name.
        Optional<KubeconfigSection> context = config.find("context", contextName);
        if (context.isEmpty()) {
            return Optional.empty();
        }
        JsonNode user =
                config.find("user", context.get().text("user")).orElseThrow().node();
        return Optional.of(
                new PluginLogin(config.files(), contextName, context.get().node(), user, plugin.status()));
    }

    private static KubeconfigSection context(Kubeconfig config, String name) {
        Optional<KubeconfigSection> context = config.find("context", name);
        if (context.isEmpty() && !name.isEmpty()) {
            throw new DeployException(
                    "Kubernetes cluster unreachable: context \"" + name + "\" does not exist in " + config.origin());
        }
        return context.orElse(KubeconfigSection.empty("no context"));
    }

    /** In a pod, the pod's namespace is the default even for a cluster that a kubeconfig names. */
    private static String namespace(KubeOptions options, KubeconfigSection context, InClusterConfig pod) {
        String namespace = options.namespace().isEmpty() ? context.text("namespace") : options.namespace();
        if (namespace.isEmpty() && pod.exists()) {
            namespace = pod.namespace();
        }
        return namespace.isEmpty() ? "default" : namespace;
    }

    private static String whyNoServer(Kubeconfig config, KubeconfigSection context) {
        return context.has("cluster")
                ? context.place() + " names cluster \"" + context.text("cluster") + "\", which has no server"
                : "no current context with a cluster in " + config.origin() + "; set KUBECONFIG or --kube-context";
    }

    /** The headers that ask the server to act as another user. Each flag replaces its own field of the kubeconfig. */
    private static Headers impersonationHeaders(KubeconfigSection user, KubeOptions options) {
        String name = options.asUser().isEmpty() ? user.text("as") : options.asUser();
        List<String> groups = options.asGroups().isEmpty() ? user.texts("as-groups") : options.asGroups();
        Headers.Builder headers = new Headers.Builder();
        groups.forEach(group -> addHeader(headers, "Impersonate-Group", group));
        if (!user.text("as-uid").isEmpty()) {
            addHeader(headers, "Impersonate-Uid", user.text("as-uid"));
        }
        KubeconfigSection extra = user.section("as-user-extra");
        for (String key : extra.node().propertyNames()) {
            String escaped = URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20");
            extra.texts(key).forEach(value -> addHeader(headers, "Impersonate-Extra-" + escaped, value));
        }
        if (!name.isEmpty()) {
            addHeader(headers, "Impersonate-User", name);
        } else if (headers.build().size() > 0) {
            throw new DeployException("impersonating groups, a uid or extras needs a user: set --kube-as-user");
        }
        return headers.build();
    }

    private static void addHeader(Headers.Builder headers, String name, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new DeployException("the value for " + name + " has a line break or another control character");
        }
        headers.addUnsafeNonAscii(name, value);
    }
}
