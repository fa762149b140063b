package deploy.plan.diff;

import static deploy.plan.Sketches.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordMaskTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | env: [{name: DB_PASSWORD, value: hunter22}]
            true  | env: [{name: AWS_SECRET_ACCESS_KEY, value: hunter22}]
            true  | apiToken: hunter22
            true  | auth: {api-key: hunter22}
            true  | args: ['--db-pass=hunter22']
            true  | args: [--token, hunter22]
            true  | file: "user: app\\npassword: 'hunter22'"
            true  | url: 'postgres://app:hunter22@db/orders'
            true  | url: 'https://api/v1?user=a&access_token=hunter22'
            true  | tokens: [hunter22]
            true  | file: "port 6379\\nrequirepass hunter22"
            true  | script: 'psql --password hunter22 orders'
            true  | file: "env:\\n- name: DB_PASSWORD\\n  value: hunter22"
            true  | header: 'Authorization: Bearer hunter22'
            true  | pem: "-----BEGIN EC PRIVATE KEY-----\\nhunter22\\n-----END EC PRIVATE KEY-----"
            true  | template: {kind: Secret, data: {pin: hunter22}}
            false | secretName: hunter22
            false | existingSecret: hunter22
            false | env: [{name: PASSWORD_FILE, value: hunter22}]
            false | env: [{name: HARMLESS_TOKEN, value: hunter22}]
            false | passthrough: hunter22
            """)
    void aValueIsMaskedByItsName(boolean masked, String spec) {
        PasswordMask mask =
                PasswordMask.of(List.of(object("v1", "Thing", "spec: {" + spec + "}")), Set.of("HARMLESS_TOKEN"));

        assertThat(mask.apply("it is hunter22")).isEqualTo(masked ? "it is ***" : "it is hunter22");
    }

    @Test
    void aBlockInsideATextIsMaskedToItsEnd() {
        PasswordMask mask = PasswordMask.of(
                List.of(object("v1", "Thing", "spec: {file: \"token: |\\n  first\\n  second\\nuser: third\"}")),
                Set.of());

        assertThat(mask.apply("first second third")).isEqualTo("*** *** third");
    }

    @Test
    void aShortValueIsMaskedOnlyWhereItStandsAlone() {
        PasswordMask mask = PasswordMask.of(List.of(object("v1", "Thing", "spec: {password: ab}")), Set.of());

        assertThat(Stream.of("ab", "password: ab", "table").map(mask::apply))
                .containsExactly("***", "password: ***", "table");
    }
}
