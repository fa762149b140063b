package deploy.kube.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/** The service account of the pod that this process runs in. */
record InClusterConfig(Path mount, Map<String, String> environment) {
    static final Path MOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    boolean exists() {
        return !variable("KUBERNETES_SERVICE_HOST").isEmpty()
                && !variable("KUBERNETES_SERVICE_PORT").isEmpty()
                && Files.isRegularFile(mount.resolve("token"));
    }

    /** With in-cluster configuration, client-go honours --kube-ca-file but none of Helm's other TLS flags. */
    ClusterConfig cluster(KubeOptions options) {
        String host = variable("KUBERNETES_SERVICE_HOST");
        HttpUrl url = ClusterConfig.url(
                "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + variable("KUBERNETES_SERVICE_PORT"),
                "KUBERNETES_SERVICE_HOST with KUBERNETES_SERVICE_PORT");
        Optional<Pem> authority = ClusterConfig.authorityFlag(options)
                .or(() -> Optional.of(mount.resolve("ca.crt"))
                        .filter(Files::exists)
                        .map(file -> Pem.read(file, "the service account's authority")));
        return new ClusterConfig(url, authority, false, "", KubeconfigSection.empty("the pod's cluster"));
    }

    CredentialProvider credentials(KubeOptions options) {
        if (options.token().isEmpty()) {
            return new TokenFileProvider(mount.resolve("token"), Credentials.NONE);
        }
        Credentials credentials = Credentials.NONE.withToken(options.token(), "--kube-token");
        return () -> credentials;
    }

    /** The pod's namespace, from POD_NAMESPACE or the service account's mount. Empty if neither has it. */
    String namespace() {
        Path file = mount.resolve("namespace");
        String named = variable("POD_NAMESPACE");
        return named.isEmpty() && Files.isReadable(file) ? LocalFiles.readTrimmed(file, "the pod's namespace") : named;
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "");
    }
}
