package deploy.kube.config;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;

/** Picks among a kubeconfig user's ways to log in, in client-go's order. */
final class Logins {
    private Logins() {}

    static Login of(Section user, String tokenFlag, Cluster cluster, Map<String, String> environment, Clock clock) {
        String token = tokenFlag.isEmpty() ? user.text("token") : tokenFlag;
        Credentials fixed = new Credentials(basic(user), certificate(user))
                .withToken(token, tokenFlag.isEmpty() ? user.place() : "--kube-token");
        Optional<Path> tokenFile = user.path("tokenFile");
        if (basic(user).isPresent() && (!token.isEmpty() || tokenFile.isPresent())) {
            throw user.fault("a token and a username may not both be set");
        }
        if (user.has("exec") && user.has("auth-provider")) {
            throw user.fault("exec and auth-provider may not both be set");
        }
        // The file beats even --kube-token, as it does in Helm.
        if (tokenFile.isPresent() && (token.isEmpty() || Files.exists(tokenFile.get()))) {
            return new TokenFile(tokenFile.get(), fixed);
        }
        if (user.has("exec") && fixed.equals(Credentials.NONE)) {
            return new ExecLogin(ExecPlugin.of(user.section("exec"), cluster, environment), clock);
        }
        Credentials credentials =
                user.has("auth-provider") && fixed.authorization().isEmpty()
                        ? fixed.withToken(idToken(user.section("auth-provider")), user.place())
                        : fixed;
        return () -> credentials;
    }

    private static Optional<String> basic(Section user) {
        String name = user.text("username");
        return name.isEmpty()
                ? Optional.empty()
                : Optional.of(okhttp3.Credentials.basic(name, user.text("password"), StandardCharsets.UTF_8));
    }

    private static Optional<ClientCertificate> certificate(Section user) {
        return user.pem("client-certificate")
                .map(certificate -> ClientCertificate.of(
                        certificate,
                        user.pem("client-key")
                                .orElseThrow(
                                        () -> user.fault("a client certificate needs client-key or client-key-data"))));
    }

    private static String idToken(Section provider) {
        String name = provider.text("name");
        if (!name.equals("oidc")) {
            throw provider.fault("\"" + name + "\" is not supported; use an exec plugin");
        }
        String token = provider.section("config").text("id-token");
        if (token.isEmpty()) {
            throw provider.fault("oidc has no id-token; run any kubectl command to get one, or use an exec plugin");
        }
        return token;
    }
}
