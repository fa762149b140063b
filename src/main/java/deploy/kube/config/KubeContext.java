package deploy.kube.config;

import deploy.util.DeployException;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import okhttp3.Headers;

/** The cluster, identity and namespace that Helm would use, given the same flags and environment. */
record KubeContext(
        ClusterConfig cluster,
        CredentialProvider credentials,
        Headers impersonation,
        String namespace,
        Kubeconfig config,
        String userName) {
    static KubeContext resolve(KubeOptions options, Map<String, String> environment, InClusterConfig pod, Clock clock) {
        Kubeconfig config = Kubeconfig.load(options.kubeconfig(), environment);
        KubeconfigSection context = context(config, options);
        KubeconfigSection server =
                config.find("cluster", context.text("cluster")).orElse(KubeconfigSection.empty("the cluster"));
        KubeconfigSection user = config.find("user", context.text("user")).orElse(KubeconfigSection.empty("the user"));
        Headers impersonation = Impersonation.headers(user, options);
        String namespace = namespace(options, context, pod);

        if (!options.apiServer().isEmpty() || !server.text("server").isEmpty()) {
            ClusterConfig cluster = ClusterConfig.of(server, options);
            // client-go keeps credentials off plain HTTP.
            CredentialProvider credentials = cluster.url().isHttps()
                    ? CredentialProviders.of(context.text("user"), user, options.token(), cluster, environment, clock)
                    : () -> Credentials.NONE;
            return new KubeContext(cluster, credentials, impersonation, namespace, config, context.text("user"));
        }
        // Helm would fall back to localhost:8080 here. deploy does not, since that may be the wrong cluster.
        if (!pod.exists()) {
            throw new DeployException("Kubernetes cluster unreachable: " + whyNoServer(config, context));
        }
        if (impersonation.size() > 0) {
            throw new DeployException("Helm cannot impersonate with a pod's service account alone: give a kubeconfig");
        }
        return new KubeContext(
                pod.cluster(options), pod.credentials(options), impersonation, namespace, config, context.text("user"));
    }

    Optional<PluginLogin> pluginLogin() throws InterruptedIOException {
        return credentials instanceof ExecCredentialProvider plugin
                ? Optional.of(new PluginLogin(
                        config.files(),
                        userName,
                        config.find("user", userName).orElseThrow().node(),
                        plugin.status()))
                : Optional.empty();
    }

    private static KubeconfigSection context(Kubeconfig config, KubeOptions options) {
        String name = options.context().isEmpty() ? config.currentContext() : options.context();
        return config.find("context", name).orElseGet(() -> {
            if (!name.isEmpty()) {
                throw new DeployException("Kubernetes cluster unreachable: context \"" + name + "\" does not exist in "
                        + config.origin());
            }
            return KubeconfigSection.empty("no context");
        });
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
}
