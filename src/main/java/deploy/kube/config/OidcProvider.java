package deploy.kube.config;

import deploy.kube.config.OidcTokenStore.Tokens;
import deploy.util.Json;
import io.fabric8.kubernetes.api.model.AuthProviderConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.time.Clock;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import tools.jackson.core.JacksonException;

/**
 * The oidc auth-provider. Like client-go, it refreshes an id-token that has expired and saves the new tokens.
 * https://github.com/kubernetes/client-go/blob/7d6fe0ac8bc2/plugin/pkg/client/auth/oidc/oidc.go
 */
final class OidcProvider implements CredentialProvider {
    private static final String ID_TOKEN = "id-token";
    private static final String REFRESH_TOKEN = "refresh-token";
    private static final String ISSUER = "idp-issuer-url";
    private static final int EXPIRY_MARGIN_SECONDS = 10;
    private static final int MAX_RESPONSE_BYTES = 1 << 20;

    private final KubeconfigSection config;
    private final OidcTokenStore store;
    private final Credentials base;
    private final Map<String, String> environment;
    private final Clock clock;
    private Tokens tokens;

    /** @param base holds the user's client certificate, if there is one */
    OidcProvider(
            KubeconfigSection config, String user, Credentials base, Map<String, String> environment, Clock clock) {
        this.config = config;

        this.base = base;
        this.environment = environment;
        this.clock = clock;
        this.tokens = Tokens.of(config.node());
        this.store = new OidcTokenStore(config.file(), user, tokens);
        if (isExpired()) {
            requireRefreshable();
        }
    }

    @Override
    public synchronized Credentials current() throws IOException {
        if (isExpired()) {
            // Helm or kubectl may have refreshed since, and many providers accept a refresh token only once.
            tokens = store.changedTokens().orElse(tokens);
        }
        if (isExpired()) {
            requireRefreshable();
            tokens = refresh();
            store.save(tokens);
        }
        return base.withToken(tokens.id(), config.place());
    }

    /** A token that is not a JWT has no known expiry, so it is sent as it is. */
    private boolean isExpired() {
        String[] parts = tokens.id().split("\\.", -1);
        if (parts.length != 3) {
            return tokens.id().isEmpty();
        }
        try {
            long expiry = Json.number(Json.parse(Base64.getUrlDecoder().decode(parts[1])), "/exp", Long.MAX_VALUE);
            return clock.instant().getEpochSecond() + EXPIRY_MARGIN_SECONDS >= expiry;
        } catch (IllegalArgumentException | JacksonException notJwt) {
            return false;
        }
    }

    private void requireRefreshable() {
        if (tokens.refresh().isEmpty()
                || config.text(ISSUER).isEmpty()
                || config.text("client-id").isEmpty()) {
            throw config.error("oidc has no id-token that is still valid, and a refresh needs refresh-token, " + ISSUER
                    + " and client-id. Log in again");
        }
    }

    /** The Config names no file, so fabric8 leaves the new tokens in the map and does not rewrite the kubeconfig. */
    private Tokens refresh() throws IOException {
        Map<String, String> settings = new HashMap<>();
        List.of(ISSUER, "client-id", "client-secret").forEach(key -> settings.put(key, config.text(key)));
        settings.put(REFRESH_TOKEN, tokens.refresh());
        settings.put("idp-certificate-authority-data", "");
        Config fabric8 = Config.empty();
        fabric8.setAuthProvider(new AuthProviderConfig(settings, "oidc"));
        try {
            OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(fabric8, settings, issuerClient())
                    .join();
        } catch (CompletionException e) {
            throw refreshFailure(e);
        }
        String id = Objects.requireNonNullElse(settings.get(ID_TOKEN), "");
        if (id.isEmpty()) {
            throw config.error("the oidc provider returned no id_token; log in again with the openid scope");
        }
        String refresh = Objects.requireNonNullElse(settings.get(REFRESH_TOKEN), "");
        return new Tokens(id, refresh.isEmpty() ? tokens.refresh() : refresh);
    }

    private IOException refreshFailure(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof IOException)) {
            cause = cause.getCause();
        }
        String message = "cannot refresh the oidc token: " + cause.getMessage();
        if (cause instanceof RefreshRejected
                || cause.getCause() instanceof CertificateException
                || cause instanceof SSLPeerUnverifiedException
                || !(cause instanceof IOException)) {
            throw config.error(message);
        }
        return new IOException(message, cause);
    }

    /** fabric8 would trust the cluster's authority for the issuer, so its TLS settings are replaced with client-go's. */
    private HttpClient.Builder issuerClient() {
        HttpUrl url = ClusterConfig.url(config.text(ISSUER), config.place() + ": " + ISSUER);
        Optional<Pem> authority = config.pem("idp-certificate-authority");
        ClusterConfig issuer = new ClusterConfig(url, authority, false, "", KubeconfigSection.empty(config.place()));
        OkHttpClient client = new HttpClients(issuer, environment, Timeouts.DEFAULT).create(Optional.empty());
        HttpClient.Factory factory = new OkHttpClientFactory() {
            @Override
            protected OkHttpClient.Builder newOkHttpClientBuilder() {
                return client.newBuilder();
            }

            @Override
            protected void additionalConfig(OkHttpClient.Builder builder) {
                builder.sslSocketFactory(client.sslSocketFactory(), Objects.requireNonNull(client.x509TrustManager()))
                        .followRedirects(true)
                        .callTimeout(Timeouts.DEFAULT.call())
                        .addInterceptor(OidcProvider::exchange);
            }
        };
        HttpClient.Builder builder = factory.newBuilder();
        builder.tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build());
        return builder;
    }

    /** Turns an error response into an exception, where fabric8 would log its body and go on with the expired token. */
    private static Response exchange(Interceptor.Chain chain) throws IOException {
        Request request = chain.request();
        Response response = chain.proceed(request);
        if (request.method().equals("POST") && (response.code() == 400 || response.code() == 401)) {
            // fabric8 sends the client's credentials both in a header and in the form. Some providers allow only one.
            response.close();
            response = chain.proceed(
                    request.newBuilder().removeHeader("Authorization").build());
        }
        try (Response received = response) {
            if (received.isSuccessful()) {
                ResponseBody body = received.peekBody(MAX_RESPONSE_BYTES);
                return received.newBuilder().body(body).build();
            }
            String answer = request.url().host() + " answered " + received.code();
            boolean temporary = received.code() >= 500 || received.code() == 429;
            throw temporary ? new IOException(answer) : new RefreshRejected(answer + ". Log in again");
        }
    }

    private static final class RefreshRejected extends IOException {
        RefreshRejected(String message) {
            super(message);
        }
    }
}
