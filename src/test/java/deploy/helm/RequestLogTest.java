package deploy.helm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RequestLogTest {
    private static final String HEADER = "I0102 10:24:20.494734   22911 round_trippers.go:553] ";

    private final RequestLog log = new RequestLog(
            HEADER + "GET https://a:6443/api/v1/namespaces/one/secrets/db.login 200 OK in 2 milliseconds\n"
                    + HEADER
                    + "\"Response\" verb=\"GET\" url=\"https://a/k8s/c-1/api/v1/namespaces/two/secrets\" status=\"200 OK\" milliseconds=2\n"
                    + "WARNING: this chart is deprecated\n"
                    + HEADER + "GET https://a/api/v1/secrets?limit=500 200 OK in 2 milliseconds\n"
                    + HEADER + "GET https://a/api/v1/namespaces/one/secrets/absent 404 Not Found in 2 milliseconds\n"
                    + HEADER + "GET https://a/api/v1/namespaces/secrets/configmaps/secrets 200 OK in 2 milliseconds\n");

    @Test
    void itNamesTheSecretsThatWereReadInEitherFormat() {
        assertThat(log.secretsRead())
                .map(id -> id.namespace() + "/" + id.name())
                .containsExactlyInAnyOrder("one/db.login", "two/", "/");
    }

    @Test
    void helmsOwnLinesStay() {
        assertThat(log.rest()).isEqualTo("WARNING: this chart is deprecated\n");
    }
}
