package deploy.kube.config;

import deploy.util.DeployException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpClient.ProxyType;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Socket;
import java.util.Locale;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An HTTP, HTTPS or SOCKS5 proxy, with the password that its URL may hold. */
record ProxyServer(String scheme, String host, int port, String username, String password) {

    static ProxyServer parse(String url, String source) {
        String[] parts = url.split("://", 2);
        String scheme = parts[0].toLowerCase(Locale.ROOT).replace("socks5h", "socks5");
        boolean known = parts.length == 2 && scheme.matches("https?|socks5");
        HttpUrl parsed = known ? HttpUrl.parse((scheme.equals("https") ? "https://" : "http://") + parts[1]) : null;
        if (parsed == null) {
            throw new DeployException(source + " must be an http, https or socks5 URL");
        }
        int port = scheme.equals("socks5") && !parts[1].matches(".*:\\d+/?") ? 1080 : parsed.port();
        return new ProxyServer(scheme, parsed.host(), port, parsed.username(), parsed.password());
    }

    /** The address stays unresolved, since an HTTPS proxy's certificate is checked against its name. */
    void configure(HttpClient.Builder client) {
        boolean socks = scheme.equals("socks5");
        client.proxyType(socks ? ProxyType.SOCKS5 : ProxyType.HTTP)
                .proxyAddress(InetSocketAddress.createUnresolved(host, port));
        if (username.isEmpty()) {
            return;
        }
        if (socks) {
            // The JDK's SOCKS client has no other way to be given a password.
            Authenticator.setDefault(new SocksPassword());
        } else {
            client.proxyAuthorization(HttpClientUtils.basicCredentials(username, password));
        }
    }

    /** A socket to an HTTPS proxy, to which OkHttp and fabric8 would speak plain HTTP. */
    static Socket tlsSocket(SSLSocketFactory factory, boolean verify) throws IOException {
        SSLSocket socket = (SSLSocket) factory.createSocket();
        if (verify) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        return socket;
    }

    @Override
    public String toString() {
        return scheme + "://" + host + ":" + port;
    }

    private final class SocksPassword extends Authenticator {

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            boolean sameAddress = host.equals(getRequestingHost()) && port == getRequestingPort();
            boolean ours = sameAddress && "SOCKS5".equals(getRequestingProtocol());
            return ours ? new PasswordAuthentication(username, password.toCharArray()) : null;
        }
    }
}
