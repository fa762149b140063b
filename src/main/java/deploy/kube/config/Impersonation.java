package deploy.kube.config;

import deploy.util.DeployException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import okhttp3.Headers;

/** The headers that ask the server to act as another user. Each flag replaces its own field of the kubeconfig. */
final class Impersonation {
    private Impersonation() {}

    static Headers headers(KubeconfigSection user, KubeOptions options) {
        String name = options.asUser().isEmpty() ? user.text("as") : options.asUser();
        List<String> groups = options.asGroups().isEmpty() ? user.texts("as-groups") : options.asGroups();
        Headers.Builder headers = new Headers.Builder();
        groups.forEach(group -> add(headers, "Impersonate-Group", group));
        if (!user.text("as-uid").isEmpty()) {
            add(headers, "Impersonate-Uid", user.text("as-uid"));
        }
        KubeconfigSection extra = user.section("as-user-extra");
        for (String key : extra.node().propertyNames()) {
            String escaped = URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20");
            extra.texts(key).forEach(value -> add(headers, "Impersonate-Extra-" + escaped, value));
        }
        if (!name.isEmpty()) {
            add(headers, "Impersonate-User", name);
        } else if (headers.build().size() > 0) {
            throw new DeployException("impersonating groups, a uid or extras needs a user: set --kube-as-user");
        }
        return headers.build();
    }

    private static void add(Headers.Builder headers, String name, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new DeployException("the value for " + name + " has a line break or another control character");
        }
        headers.addUnsafeNonAscii(name, value);
    }
}
