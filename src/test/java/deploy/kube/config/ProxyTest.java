package deploy.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.util.DeployException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyTest extends Loopback {
    /** Only the test's proxy is ever told this name; it leads to the test's server. */
    private static final String BEHIND_PROXY = "https://api.example.test:6443";

    @Test
    void theKubeconfigsProxyIsUsedEvenForLoopbackAndDespiteNoProxy() throws IOException {
        Relay proxy = closing(new Relay(server.port(), Relay::connect));
        environment.put("NO_PROXY", "*");

        Connection connection =
                connect(cluster() + ", proxy-url: 'http://me:p%40ss@127.0.0.1:" + proxy.port() + "'", "");

        assertThat(seen(connection).headers().get("Proxy-Authorization")).isNull();
        assertThat(proxy.greetings)
                .singleElement()
                .asString()
                .startsWith("CONNECT 127.0.0.1:" + server.port())
                .contains("Proxy-Authorization: Basic " + Identity.base64("me:p@ss"));
    }

    @Test
    void theVariablesProxyResolvesTheServersName() throws IOException {
        Relay proxy = closing(new Relay(server.port(), Relay::connect));
        environment.put("https_proxy", "127.0.0.1:" + proxy.port());

        assertThat(seen(connect(cluster(BEHIND_PROXY), "")).sni()).isEqualTo("api.example.test");
        assertThat(proxy.greetings).singleElement().asString().startsWith("CONNECT api.example.test:6443");
    }

    @Test
    void aSocksProxyGetsItsPasswordAndTheServersName() throws IOException {
        Relay proxy = closing(new Relay(server.port(), Relay::socks));
        environment.put("HTTPS_PROXY", "socks5://me:pw@127.0.0.1:" + proxy.port());

        assertThat(connect(cluster(BEHIND_PROXY), "").send(GET).status()).isEqualTo(200);
        assertThat(proxy.greetings).containsExactly("me:pw@api.example.test:6443");
    }

    @Test
    void anHttpsProxyIsVerifiedToo() throws Exception {
        Relay proxy = closing(Relay.overTls(SERVER, server.port()));
        environment.put("HTTPS_PROXY", "https://127.0.0.1:" + proxy.port());
        assertThat(connect(cluster(BEHIND_PROXY), "").send(GET).status()).isEqualTo(200);

        Relay misnamed = closing(Relay.overTls(Identity.AUTHORITY.issue("proxy", "other.test"), server.port()));
        environment.put("HTTPS_PROXY", "https://127.0.0.1:" + misnamed.port());
        assertThatThrownBy(() -> open().send(GET)).isInstanceOf(DeployException.class);
    }

    @Test
    void aBadProxyUrlIsRefusedWithoutShowingItsPassword() {
        assertThatThrownBy(() -> connect(cluster() + ", proxy-url: 'ftp://me:s3cret@127.0.0.1'", ""))
                .hasMessageEndingWith("proxy-url must be an http, https or socks5 URL")
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://api.corp.test        | ''                      | true
            https://api.corp.test        | *                       | false
            https://api.corp.test        | other.test, CORP.test   | false
            https://corp.test            | corp.test               | false
            https://mycorp.test          | corp.test               | true
            https://corp.test            | .corp.test              | true
            https://api.corp.test        | .corp.test              | false
            https://api.corp.test        | *.corp.test             | false
            https://api.corp.test        | api.corp.test:443       | false
            https://api.corp.test:6443   | api.corp.test:443       | true
            https://api.corp.test        | 192.0.2.0/24,,          | true
            https://192.0.2.7            | 192.0.2.0/24            | false
            https://192.0.2.130          | 192.0.2.0/25            | true
            https://192.0.2.7            | 192.0.2.7               | false
            https://192.0.2.7            | 2.7                     | true
            https://192.0.2.7:6443       | 192.0.2.7:6443          | false
            https://192.0.2.7            | ::/0                    | true
            https://[2001:db8::1]        | 2001:db8::/32           | false
            https://[2001:db8::1]        | 2001:db8:0::1           | false
            https://[2001:db8::1]:6443   | [2001:db8::1]:443       | true
            https://localhost            | ''                      | false
            https://127.0.0.2            | ''                      | false
            https://[::1]                | ''                      | false
            http://api.corp.test         | ''                      | false
            """)
    void noProxyIsReadAsGoReadsIt(String url, String noProxy, boolean proxied) {
        assertThat(choose(url, Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", noProxy))
                        .isPresent())
                .isEqualTo(proxied);
    }

    @ParameterizedTest
    @CsvSource({
        "proxy.test, http://proxy.test:80",
        "https://proxy.test, https://proxy.test:443",
        "socks5://me:1234@proxy.test, socks5://proxy.test:1080",
        "socks5h://proxy.test:80, socks5://proxy.test:80"
    })
    void upperCaseWinsAndEachSchemeHasItsDefaultPort(String value, String proxy) {
        assertThat(choose(BEHIND_PROXY, Map.of("HTTPS_PROXY", value, "https_proxy", "loser.test")))
                .map(ProxyServer::toString)
                .contains(proxy);
    }

    private static Optional<ProxyServer> choose(String url, Map<String, String> variables) {
        return ProxyEnvironment.choose(
                ClusterConfig.of(KubeconfigSection.empty("cluster"), options("--kube-apiserver=" + url)), variables);
    }
}
