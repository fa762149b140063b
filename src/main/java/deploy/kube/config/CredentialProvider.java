package deploy.kube.config;

import deploy.report.Events;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A source of credentials, which may change over a long run. */
interface CredentialProvider {
    Credentials current() throws IOException;

    /** Renews the credentials after a 401. Returns equal credentials if there are no newer ones. */
    default Credentials renew(Credentials refused) throws IOException {
        return current();
    }

    /** Picks among a kubeconfig user's ways to log in, in client-go's order. */
    static CredentialProvider of(
            String userName,
            KubeconfigSection user,
            String tokenFlag,
            ClusterConfig cluster,
            Map<String, String> environment,
            Clock clock,
            Events events) {
        String token = tokenFlag.isEmpty() ? user.text("token") : tokenFlag;
        Credentials fixed = new Credentials(basic(user), certificate(user))
                .withToken(token, tokenFlag.isEmpty() ? user.place() : "--kube-token");
        Optional<Path> tokenFile = user.path("tokenFile");
        if (basic(user).isPresent() && (!token.isEmpty() || tokenFile.isPresent())) {
            throw user.error("a token and a username may not both be set");
        }
        if (user.has("exec") && user.has("auth-provider")) {
            throw user.error("exec and auth-provider may not both be set");
        }
        // tokenFile overrides even --kube-token, as it does in Helm.
        if (tokenFile.isPresent() && (token.isEmpty() || Files.exists(tokenFile.get()))) {
            return new TokenFileProvider(tokenFile.get(), fixed);
        }
        if (user.has("exec") && fixed.equals(Credentials.NONE)) {
            return new ExecCredentialProvider(ExecPlugin.of(user.section("exec"), cluster, environment, events), clock);
        }
        if (user.has("auth-provider") && fixed.authorization().isEmpty()) {
            return new OidcProvider(oidcConfig(user.section("auth-provider")), userName, fixed, environment, clock);
        }
        return () -> fixed;
    }

    private static Optional<String> basic(KubeconfigSection user) {
        String name = user.text("username");
        return name.isEmpty()
                ? Optional.empty()
                : Optional.of(HttpClientUtils.basicCredentials(name, user.text("password")));
    }

    private static Optional<ClientCertificate> certificate(KubeconfigSection user) {
        String noKey = "a client certificate needs client-key or client-key-data";
        Supplier<Pem> key = () -> user.pem("client-key").orElseThrow(() -> user.error(noKey));
        return user.pem("client-certificate").map(certificate -> ClientCertificate.of(certificate, key.get()));
    }

    private static KubeconfigSection oidcConfig(KubeconfigSection provider) {
        String name = provider.text("name");
        if (!name.equals("oidc")) {
            throw provider.error("\"" + name + "\" is not supported; use an exec plugin");
        }
        return provider.section("config");
    }
}
