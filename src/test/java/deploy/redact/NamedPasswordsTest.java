package deploy.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            true  | env: [{name: PROXY_PASS, value: hunter}]
            true  | env: [{name: TELECOM_PASS, value: hunter}]
            true  | env: [{name: TLS_SECRET_TOKEN, value: hunter}]
            true  | env: [{name: DB_CREDS, value: hunter}]
            true  | env: [{name: SECRET1, value: hunter}]
            true  | env: [{name: NEO4J_AUTH, value: hunter}]
            true  | password: {value: hunter}
            true  | header: 'Authorization: Token hunter'
            true  | url: 'jdbc:oracle:thin:app/hunter@//db:1521/orders'
            true  | file: "CREATE USER app IDENTIFIED BY 'hunter';"
            true  | command: [mysqladmin, ping, -uroot, -phunter]
            true  | command: [sh, -c, 'redis-cli -h cache -a hunter ping']
            true  | script: 'curl -sf -u admin:hunter http://web'
            false | script: 'mysql -e "select 1"; mkdir -phunter'
            false | password: {name: hunter, key: hunter}
            false | env: [{name: SECRET_BACKEND, value: hunter}]
            false | env: [{name: REGISTRY_CREDENTIAL_USERNAME, value: hunter}]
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | routing_key   | 0c5e7d1b9a8f4e36b2d1c0a9f8e7d6c5
            true  | TOKEN_GITHUB  | ghp_a1B2c3D4e5F6
            true  | Authorization | Token a1B2c3D4e5F6
            false | routing_key   | orders.created.v1
            false | TOKEN_SCOPE   | read-repository
            false | auth          | https://auth2.example.com/login
            """)
    void underADoubtfulNameOnlyWhatLooksLikeATokenIsMasked(boolean masked, String name, String value) {
        assertThat(mask(name + ": '" + value + "'").line("spec.a", value)).hasToString(masked ? "***" : value);
    }

    @ParameterizedTest
    @CsvSource({"`x7Kq2, ***", "%(x7Kq2, ***", "`cat /run/pw`, `cat /run/pw`", "%(db_pw)s, %(db_pw)s"})
    void aPasswordMayBeginLikeAPlaceholder(String value, String shown) {
        assertThat(mask("password: '" + value + "'").line("spec.a", value)).hasToString(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | DB_PASSWORD        | hunter                | hunter
            true  | API_TOKEN          | hunter-two            | hunter-two
            true  | DATABASE_URL       | mysql://a:hunter@db   | hunter
            true  | JAVA_OPTS          | -Ddb.password=hunter22 | hunter22
            false | BUILDKITE_STEP_KEY | publish               | publish
            false | GIT_CONFIG_KEY_0   | safe.directory        | safe.directory
            false | GIT_ASKPASS        | echo                  | echo
            false | CI_COMMIT_TITLE    | Fix token: refresh it | refresh
            false | OLDPWD             | /builds               | /builds
            """)
    void aRunnersOrdinaryVariablesAreNoPasswords(boolean masked, String name, String value, String printed) {
        redactor.learnProcess(List.of(), Map.of(name, value));

        assertThat(redactor.content("got " + printed)).hasToString("got " + (masked ? "***" : printed));
    }

    @Test
    void theChartsLabelAndAPortsNameStayWhole() {
        FieldMask mask = mask("password: grafana, labels: {helm.sh/chart: grafana-1.0.0}");
        redactor.learnName("grafana");

        assertThat(mask.line("metadata.labels.helm.sh/chart", "grafana-1.0.0")).hasToString("grafana-1.0.0");
        assertThat(mask.line("spec.ports.targetPort", "grafana")).hasToString("grafana");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=", "password: |\n ", "<password>"})
    void settingsInsideSettingsAreNotReadAgainAndAgain(String setting) {
        String text = setting.repeat(5_000);

        int read = Passwords.in(text).stream()
                .mapToInt(found -> found.span().length())
                .sum();

        assertThat(read).isBetween(text.length() / 2, 20 * text.length());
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
