package deploy.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Passwords that a chart puts outside a Secret. */
class NamedPasswordsTest {
    private final Redactor redactor = new Redactor();

    private FieldMask mask(String spec) {
        redactor.unmask(object -> Set.of("HARMLESS_TOKEN"));
        return redactor.maskFor(
                List.of(RedactorTest.object("{apiVersion: a.io/v1, kind: Thing, spec: {" + spec + "}}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | env: [{name: DB_PASSWORD, value: hunter}]
            true  | env: [{name: AWS_SECRET_ACCESS_KEY, value: hunter}]
            true  | env: [{name: JWT_KEY, value: hunter}]
            true  | env: [{name: DB_PW, value: hunter}]
            true  | env: [{name: DBPASS, value: hunter}]
            true  | env: [{name: RABBITMQ_ERLANG_COOKIE, value: hunter}]
            true  | env: [{name: SECRET_KEY_BASE, value: hunter}]
            true  | apiToken: hunter
            true  | auth: {api-key: hunter}
            true  | args: ['--db-pass=hunter']
            true  | args: [--token, hunter]
            true  | file: "user: app\\npassword: 'hunter'"
            true  | url: 'postgres://app:hunter@db/orders'
            true  | dsn: 'app:hunter@tcp(db:3306)/orders'
            true  | url: 'https://api/v1?user=a&access_token=hunter'
            true  | storage: 'AccountName=a;AccountKey=hunter;EndpointSuffix=b'
            true  | tokens: [hunter]
            true  | file: "port 6379\\nrequirepass hunter"
            true  | file: "bindpw hunter"
            true  | file: '<user><password>hunter</password></user>'
            true  | script: 'psql --password hunter orders'
            true  | file: "env:\\n- name: DB_PASSWORD\\n  value: hunter"
            true  | pem: "-----BEGIN EC PRIVATE KEY-----\\nhunter\\n-----END EC PRIVATE KEY-----"
            true  | template: {kind: Secret, data: {pin: hunter}}
            false | secretName: hunter
            false | existingSecret: hunter
            false | topologyKey: hunter
            false | passwordKey: hunter
            false | data: [{secretKey: hunter, remoteRef: {key: a}}]
            false | env: [{name: PASSWORD_FILE, value: hunter}]
            false | env: [{name: AWS_ACCESS_KEY_ID, value: hunter}]
            false | env: [{name: CACHE_KEY, value: hunter}]
            false | env: [{name: HARMLESS_TOKEN, value: hunter}]
            false | passthrough: hunter
            false | file: "proxy_pass hunter;"
            false | script: "echo waiting for the token hunter"
            """)
    void aValueIsMaskedByItsName(boolean masked, String spec) {
        assertThat(mask(spec).line("spec.a", "it is hunter")).hasToString(masked ? "it is ***" : "it is hunter");
    }

    @Test
    void aBlockInsideATextIsMaskedToItsEnd() {
        FieldMask mask = mask("file: \"token: |\\n  first\\n  second\\nuser: third\"");

        assertThat(mask.line("spec.a", "first second third")).hasToString("*** *** third");
    }

    @Test
    void aPasswordMayHoldTheDelimitersOfAnotherSyntax() {
        FieldMask mask = mask("file: \"password = ab,cd;e f # note\\nurl: https://a/?token=gh,ij&user=bob\"");

        assertThat(mask.line("spec.file", "password = ab,cd;e f # note")).hasToString("password = *** # note");
        assertThat(mask.line("spec.file", "url: https://a/?token=gh,ij&user=bob"))
                .hasToString("url: https://a/?token=***&user=bob");
    }

    @Test
    void aShortValueIsMaskedOnlyWhereItStandsAloneInItsOwnObject() {
        FieldMask mask = mask("password: ab");

        assertThat(Stream.of("ab", "password: ab", "table")
                        .map(line -> mask.line("spec.a", line).toString()))
                .containsExactly("***", "password: ***", "table");
        assertThat(redactor.content("ab")).hasToString("ab");
    }

    @Test
    void theNameOfASecretIsNoPasswordButAPasswordMayBeAName() {
        redactor.learnName("web-tls");
        redactor.learnName("postgres");

        FieldMask mask = mask("secret: web-tls, password: postgres");

        assertThat(mask.line("spec.secret", "web-tls")).hasToString("web-tls");
        assertThat(mask.line("spec.password", "postgres")).hasToString("***");
        assertThat(mask.line("spec.serviceName", "postgres")).hasToString("postgres");
    }
}
