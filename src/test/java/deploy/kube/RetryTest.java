package deploy.kube;

import static deploy.kube.MockCluster.ok;
import static deploy.kube.MockCluster.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.util.StopSignal;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @RegisterExtension
    final MockCluster server = new MockCluster();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | Too many requests, please try again later.
            500 | etcdserver: leader changed
            500 | Internal error occurred: failed calling webhook "check.example.com": connection refused
            502 | ''
            503 | the server is currently unable to handle the request
            504 | Timeout: request did not complete within the allotted timeout
            403 | pods "p" is forbidden: status unknown for quota: q
            """)
    void aTransientErrorIsRetried(int code, String message) {
        failOnceWith(status(code, message));

        assertThat(server.context(TIMEOUT).cluster().find("/thing")).isPresent();
        assertThat(server.requests).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | admission webhook "check.example.com" denied the request: no
            403 | pods "p" is forbidden: exceeded quota: q
            409 | configmaps "c" already exists
            422 | Service "s" is invalid
            500 | failed to create typed patch object: .spec.typo: field not declared in schema
            500 | etcdserver: request is too large
            """)
    void aPermanentErrorIsNotRetried(int code, String message) {
        failOnceWith(status(code, message));

        assertThatThrownBy(() -> server.context(TIMEOUT).cluster().find("/thing"))
                .hasMessage(message);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void theServerIsLeftAloneForAsLongAsItAsks() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        server.answer(request -> {
            arrivals.add(System.nanoTime());
            return arrivals.size() == 1 ? status(429, "busy").addHeader("Retry-After", "1") : ok("{}");
        });

        server.context(TIMEOUT).cluster().find("/thing");

        assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0))).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aLastingOutageEndsAtTheTimeoutAndIsNotHammered() {
        server.answer(request -> status(503, "down").addHeader("Retry-After", "0"));

        assertThatThrownBy(
                        () -> server.context(Duration.ofMillis(500)).cluster().find("/thing"))
                .hasMessage("down");
        assertThat(server.requests).hasSizeLessThan(8);
    }

    @Test
    void aSignalEndsTheRetries() {
        RunContext context = server.context(TIMEOUT);
        server.answer(request -> {
            context.stop().raise(new StopSignal.Cancelled("SIGTERM"));
            return status(503, "down");
        });

        assertThatThrownBy(() -> context.cluster().find("/thing")).isInstanceOf(StopSignal.Cancelled.class);
    }

    @Test
    void discoveryDoesNotRememberAFailure() {
        failOnceWith(status(403, "no"));
        Discovery discovery = server.context(TIMEOUT).discovery();

        assertThatThrownBy(() -> discovery.find("v1", "Pod")).hasMessage("no");
        assertThat(discovery.find("v1", "Pod")).isEmpty();
    }

    private void failOnceWith(MockResponse error) {
        server.answer(request -> server.requests.size() == 1 ? error : ok("{}"));
    }
}
