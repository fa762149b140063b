package deploy.redact;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ChecksumsTest {
    private static final String SHA256 = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

    /** As an annotation, and as a variable. */
    private static List<String> shown(String name, String value) {
        ObjectNode annotated = Json.object();
        annotated.putObject("metadata").putObject("annotations").put(name, value);
        ObjectNode withVariable = Json.object();
        withVariable.putArray("env").addObject().put("name", name).put("value", value);
        return Lists.map(
                List.of(annotated, withVariable),
                json -> new Redactor()
                        .maskFor(List.of(new KubeObject(json, "")))
                        .line("a", value)
                        .toString());
    }

    @ParameterizedTest
    @CsvSource({
        "settings-hash, 9f86d081",
        "SETTINGS_HASH, 9f86",
        "hash/db, 12345678",
        "db-sum, 436929629",
        "checksum/secret, sha256:9f86d081884c",
        "credentials-digest, n4bQgYhMfWWaL+qgxVrQFaO/TxsrC4Is0V1sFbDwCgg=",
        "rollme, 9f86d08",
        "restart-trigger, a94a8fe5ccb19ba61c4c0873d391e987982fbbd3",
        "secret-version, 9f86d081",
        "build, " + SHA256
    })
    void aHashIsMaskedWhateverItIsCalled(String name, String value) {
        assertThat(shown(name, value)).containsOnly("(checksum)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "rollout | v2-" + SHA256 + "-blue | v2-(checksum)-blue",
                "checksums | db=9f86d081,cache=884c7d65 | db=(checksum),cache=(checksum)",
                "JAVA_OPTS | -Xmx1g -Dconfig.checksum=9f86d081 | -Xmx1g -Dconfig.checksum=(checksum)",
                "state | {\"secret\":\"" + SHA256 + "\"} | {\"secret\":\"(checksum)\"}"
            })
    void soIsOneInsideALongerValue(String name, String value, String masked) {
        assertThat(shown(name, value)).containsOnly(masked);
    }

    @ParameterizedTest
    @CsvSource({
        "GIT_SHA, 9f86d08",
        "gitSha, 9f86d08",
        "commit-hash, 9f86d081",
        "app.kubernetes.io/version, 9f86d08",
        "TENANT_ID, 9f86d081884c",
        "HASH_ITERATIONS, 100000",
        "PASSWORD_HASH, bcrypt",
        "MAX_BYTES, 10485760",
        "pattern, facade",
        "owner, 123e4567-e89b-12d3-a456-426614174000",
        "SIDECAR, registry.example.com/app@sha256:" + SHA256
    })
    void idsNumbersWordsAndImagesShow(String name, String value) {
        assertThat(shown(name, value)).containsOnly(value);
    }
}
