package deploy.kube.config;

import deploy.util.DeployException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** An HTTP, HTTPS or SOCKS5 proxy, with the password that its URL may hold. */
record ProxyServer(String scheme, String host, int port, String username, String password) {
    private static final String AUTHORIZATION = "Proxy-Authorization";

    static ProxyServer parse(String url, String source) {
        String[] parts = url.split("://", 2);
        String scheme = parts[0].toLowerCase(Locale.ROOT).replace("socks5h", "socks5");
        HttpUrl parsed = parts.length == 2 && scheme.matches("https?|socks5")
                ? HttpUrl.parse((scheme.equals("https") ? "https://" : "http://") + parts[1])
                : null;
        if (parsed == null) {
            throw new DeployException(source + " must be an http, https or socks5 URL");
        }
        int port = scheme.equals("socks5") && !parts[1].matches(".*:\\d+/?") ? 1080 : parsed.port();
        return new ProxyServer(scheme, parsed.host(), port, parsed.username(), parsed.password());
    }

    void configure(OkHttpClient.Builder client) {
        boolean socks = scheme.equals("socks5");
        client.proxy(
                new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port)));
        client.proxyAuthenticator((route, challenge) -> answer(challenge));
        if (socks && !username.isEmpty()) {
            // The JDK's SOCKS client has no other way to be given a password.
            Authenticator.setDefault(new SocksPassword(this));
        }
    }

    /** OkHttp asks before it opens a tunnel, so the password normally goes with the first request. */
    private @Nullable Request answer(Response challenge) {
        Request request = challenge.request();
        if (username.isEmpty() || request.header(AUTHORIZATION) != null) {
            return null;
        }
        return request.newBuilder()
                .header(AUTHORIZATION, okhttp3.Credentials.basic(username, password, StandardCharsets.UTF_8))
                .build();
    }

    @Override
    public String toString() {
        return scheme + "://" + host + ":" + port;
    }

    private static final class SocksPassword extends Authenticator {
        private final ProxyServer proxy;

        SocksPassword(ProxyServer proxy) {
            this.proxy = proxy;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            boolean ours = "SOCKS5".equals(getRequestingProtocol())
                    && proxy.host.equals(getRequestingHost())
                    && proxy.port == getRequestingPort();
            return ours ? new PasswordAuthentication(proxy.username, proxy.password.toCharArray()) : null;
        }
    }
}
