package deploy.plan.diff;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ChecksumMaskTest {
    /** As an annotation, and as a variable. */
    private static List<String> shown(String name, String value) {
        ObjectNode annotated = Json.object();
        annotated.putObject("metadata").putObject("annotations").put(name, value);
        ObjectNode withVariable = Json.object();
        withVariable.putArray("env").addObject().put("name", name).put("value", value);
        return List.of(annotated, withVariable).stream()
                .map(json -> ChecksumMask.of(List.of(new KubeObject(json, ""))).apply(value))
                .toList();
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
        "secret-version, 9f86d081"
    })
    void aHashIsMaskedWhateverItIsCalled(String name, String value) {
        assertThat(shown(name, value)).containsOnly("(checksum)");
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
        "pattern, facade"
    })
    void idsNumbersAndWordsShow(String name, String value) {
        assertThat(shown(name, value)).containsOnly(value);
    }
}
