package deploy.kube.config;

import deploy.util.DeployException;
import deploy.util.Json;
import java.util.Optional;
import okhttp3.HttpUrl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The API server's address and TLS settings: a kubeconfig's cluster, overridden by Helm's flags.
 * https://github.com/kubernetes/client-go/blob/d12329fb4d03/tools/clientcmd/client_config.go
 */
record ClusterConfig(
        HttpUrl url, Optional<Pem> authority, boolean insecure, String tlsServerName, KubeconfigSection section) {
    static ClusterConfig of(KubeconfigSection section, KubeOptions options) {
        boolean serverFlag = !options.apiServer().isEmpty();
        HttpUrl url = serverFlag
                ? url(options.apiServer(), "--kube-apiserver")
                : url(section.text("server"), section.place() + ": server");
        // Either trust flag overrides both of the kubeconfig's, and --kube-apiserver drops its tls-server-name.
        boolean trustFlag = options.insecure() || !options.caFile().isEmpty();
        Optional<Pem> authority = trustFlag ? authorityFlag(options) : section.pem("certificate-authority");
        boolean insecure = trustFlag ? options.insecure() : section.flag("insecure-skip-tls-verify");
        boolean byFlags = serverFlag || !options.tlsServerName().isEmpty();
        String name = byFlags ? options.tlsServerName() : section.text("tls-server-name");
        if (url.isHttps() && insecure && authority.isPresent()) {
            throw authority.get().error("a certificate authority is not allowed with insecure-skip-tls-verify");
        }
        return new ClusterConfig(url, authority, insecure, name, section);
    }

    static Optional<Pem> authorityFlag(KubeOptions options) {
        String file = options.caFile();
        return file.isEmpty() ? Optional.empty() : Optional.of(Pem.read(LocalFiles.path(file), "--kube-ca-file"));
    }

    /** As in client-go, an address without a scheme is plain HTTP, whatever certificates come with it. */
    static HttpUrl url(String server, String source) {
        HttpUrl url = HttpUrl.parse(server.contains("://") ? server : "http://" + server);
        if (url == null) {
            throw new DeployException(source + " must be an http or https URL, or host:port");
        }
        HttpUrl.Builder withoutLogin = url.newBuilder().username("").password("");
        return withoutLogin.query(null).fragment(null).build();
    }

    /** The URL with its path prefix and no final slash. */
    String server() {
        return url.toString().replaceFirst("/+$", "");
    }

    /** The name to send as SNI, and to expect in the certificate. */
    String serverName(String host) {
        return tlsServerName.isEmpty() ? host : tlsServerName;
    }

    boolean disableCompression() {
        return section.flag("disable-compression");
    }

    /** The spec.cluster of KUBERNETES_EXEC_INFO, for a plugin with provideClusterInfo. */
    JsonNode execClusterInfo() {
        ObjectNode info = Json.object()
                .put("server", server())
                .put("tls-server-name", tlsServerName)
                .put("insecure-skip-tls-verify", insecure)
                .put("certificate-authority-data", authority.map(Pem::base64).orElse(""))
                .put("proxy-url", section.text("proxy-url"))
                .put("disable-compression", disableCompression());
        // As in Go, a field that has its zero value is left out.
        info.removeIf(value ->
                value.isBoolean() ? !value.asBoolean() : value.asString().isEmpty());
        for (KubeconfigSection extension : section.sections("extensions")) {
            if (extension.text("name").equals("client.authentication.k8s.io/exec")) {
                info.set("config", extension.node().get("extension"));
            }
        }
        return info;
    }
}
