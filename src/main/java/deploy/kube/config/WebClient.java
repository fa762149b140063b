package deploy.kube.config;

import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** HTTP clients for servers other than the cluster, with the system's certificate authorities and proxy variables. */
public final class WebClient {
    private WebClient() {}

    /** A client that uses no proxy and accepts any certificate, as the kubelet's probes do. */
    public static OkHttpClient unverified() {
        ClusterConfig server = new ClusterConfig(
                HttpUrl.get("https://localhost"), Optional.empty(), true, "", KubeconfigSection.empty("a pod"));
        return new HttpClients(server, Map.of(), Timeouts.DEFAULT).create(Optional.empty());
    }

    public static OkHttpClient of(String url, Map<String, String> environment) {
        ClusterConfig server = new ClusterConfig(
                ClusterConfig.url(url, url), Optional.empty(), false, "", KubeconfigSection.empty(url));
        return new HttpClients(server, environment, Timeouts.DEFAULT).create(Optional.empty());
    }
}
