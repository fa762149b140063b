package deploy.kube.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * Chooses the proxy as Go does: proxy-url, or else HTTPS_PROXY or HTTP_PROXY unless NO_PROXY matches. fabric8 silently
 * bypasses an http:// proxy-url for an HTTPS server.
 * https://github.com/golang/net/blob/2d3c203f0f87/http/httpproxy/proxy.go
 */
final class ProxyEnvironment {
    private ProxyEnvironment() {}

    static Optional<ProxyServer> choose(ClusterConfig cluster, Map<String, String> environment) {
        String configured = cluster.section().text("proxy-url");
        if (!configured.isEmpty()) {
            return Optional.of(ProxyServer.parse(configured, cluster.section().place() + ": proxy-url"));
        }
        String name = cluster.url().isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
        String proxy = variable(environment, name);
        if (proxy.isEmpty() || isExempt(cluster.url(), variable(environment, "NO_PROXY"))) {
            return Optional.empty();
        }
        return Optional.of(ProxyServer.parse(proxy.contains("://") ? proxy : "http://" + proxy, name));
    }

    private static String variable(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
    }

    private static boolean isExempt(HttpUrl server, String noProxy) {
        return server.host().equals("localhost")
                || address(server.host()).filter(InetAddress::isLoopbackAddress).isPresent()
                || Arrays.stream(noProxy.toLowerCase(Locale.ROOT).split(","))
                        .anyMatch(entry -> matches(entry.strip(), server));
    }

    private static boolean matches(String entry, HttpUrl server) {
        if (entry.equals("*")) {
            return true;
        }
        Optional<InetAddress> ip = address(server.host());
        Matcher range = Pattern.compile("(.+)/(\\d{1,3})").matcher(entry);
        if (range.matches()) {
            Optional<InetAddress> network = address(range.group(1));
            return ip.isPresent()
                    && network.isPresent()
                    && sharePrefix(ip.get(), network.get(), Integer.parseInt(range.group(2)));
        }
        Matcher withPort = Pattern.compile("(?:\\[(.+)]|([^:]+)):(\\d*)").matcher(entry);
        String host = entry;
        if (withPort.matches()) {
            if (!withPort.group(3).isEmpty() && !withPort.group(3).equals(String.valueOf(server.port()))) {
                return false;
            }
            host = withPort.group(withPort.group(1) == null ? 2 : 1);
        }
        return ip.isPresent() ? ip.equals(address(host)) : isInDomain(server.host(), host);
    }

    /** An entry that starts with "." or "*." matches only subdomains. A bare domain also matches itself. */
    private static boolean isInDomain(String host, String entry) {
        String domain = entry.startsWith("*.") ? entry.substring(1) : entry;
        if (domain.startsWith(".")) {
            return host.endsWith(domain);
        }
        return !domain.isEmpty() && ("." + host).endsWith("." + domain);
    }

    private static boolean sharePrefix(InetAddress one, InetAddress other, int bits) {
        int width = one.getAddress().length * Byte.SIZE;
        BigInteger difference = new BigInteger(1, one.getAddress()).xor(new BigInteger(1, other.getAddress()));
        return one.getAddress().length == other.getAddress().length && difference.bitLength() <= width - bits;
    }

    /** Parses an IP address. A host name gives empty, and is never looked up in DNS. */
    static Optional<InetAddress> address(String host) {
        boolean v4 = host.matches("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");
        try {
            return v4 || host.contains(":")
                    ? Optional.of(InetAddress.getByName(v4 ? host : "[" + host + "]"))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
