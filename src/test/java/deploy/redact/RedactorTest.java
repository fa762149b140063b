package deploy.redact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.LogLine;
import deploy.report.Event.Outcome;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Started;
import deploy.report.Events;
import deploy.util.Lists;
import deploy.util.Words;
import deploy.yaml.Yaml;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    private final List<Event> shown = new ArrayList<>();
    private final Events events = new Events(List.of(shown::add));

    private static final ObjectId WEB = new ObjectId("apps", "Deployment", "ns", "web");

    static KubeObject object(String yaml) {
        return KubeObject.of(Yaml.read(yaml.getBytes(UTF_8), "test"));
    }

    private String message(String text) {
        return events.redactor().message(text).toString();
    }

    private String content(String text) {
        return events.redactor().content(text).toString();
    }

    private void secret(String content) {
        events.redactor().learn(List.of(object("apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n" + content)));
    }

    @Test
    void aReleaseRecordIsNotKeptAsASecretValue() {
        secret("type: helm.sh/release.v1\nstringData: {release: compressed-record}");
        assertThat(content("compressed-record")).isEqualTo("compressed-record");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p@ss\"w&rd",
                "cEBzcyJ3JnJk",
                "cEBzcyJ3JnJkCg==",
                "p%40ss%22w%26rd",
                "p@ss\\\"w&rd",
                "p@ss\\\"w\\u0026rd",
                "p@ss\033[0m\"w&rd"
            })
    void aValueIsMaskedInEachOfItsUsualForms(String form) {
        secret("data: {password: cEBzcyJ3JnJk}");
        assertThat(content("got " + form + ".")).isEqualTo("got ***.");
        assertThat(message("got " + form + ".")).isEqualTo("got ***.");
    }

    @Test
    void theLinesOfAFileAndThePasswordsInItAreMaskedOnTheirOwn() {
        secret("""
                stringData:
                  url: postgres://app:in-a-url@db/app
                  config: |
                    first line of it
                    DB_PASS=in-a-file
                    token: "two words"
                """);
        assertThat(content("first line of it, in-a-url, in-a-file, two words")).isEqualTo("***, ***, ***, ***");
    }

    @Test
    void valuesThatTheServerWillRefuseAndQuoteAreMaskedToo() {
        secret("data: {a: not base64!, b: password}\nstringData: {c: {nested: deep-value}, d: 123456}");
        assertThat(message("not base64! password deep-value 123456")).isEqualTo("*** *** *** ***");
    }

    @Test
    void aValueThatAMessageClipsIsMasked() {
        secret("stringData: {key: " + "abc123".repeat(100) + "}");
        assertThat(message(Words.clip("Invalid value: " + "abc123".repeat(100), 400)))
                .isEqualTo("Invalid value: ***…");
    }

    @Test
    void overlappingValuesLeaveNoPartOfEither() {
        secret("stringData: {a: ABCDEF, b: DEFGHI}");
        assertThat(message("ABCDEFGHI")).isEqualTo("***");
    }

    @Test
    void shortValuesAndSwitchesAreLeftAlone() {
        secret("stringData: {a: '1', b: 'yes', c: 'true', d: ''}");
        assertThat(content("1/1 yes true")).isEqualTo("1/1 yes true");
    }

    @Test
    void aValueThatIsAlsoANameGarblesNoMessageAndIsStillMaskedInALog() {
        events.emit(new Started("shop", "shop-prod", 0));
        events.redactor().learn(List.of(object("{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop-web}}")));
        secret("stringData: {user: shop}");

        String message = "Upgrading shop in shop-prod: Deployment/shop-web, pod shop-web-5d8";
        assertThat(message(message)).isEqualTo(message);
        assertThat(content("shop-web logs in as shop")).isEqualTo("shop-web logs in as ***");
    }

    @Test
    void aShortWordIsNotMaskedInsideALongerOneOfAMessage() {
        secret("stringData: {env: test, port: '5432'}");
        assertThat(message("busybox:latest 154321 test:5432")).isEqualTo("busybox:latest 154321 ***:***");
    }

    @Test
    void everyKindOfEventIsCleaned() {
        secret("stringData: {password: Hunter22}");
        String text = "\033[31mHunter22\007";

        events.step(text);
        events.emit(new LogLine("pod", "main", text));
        events.emit(new Progress(List.of(new Event.Row(WEB, "0/1", text, Duration.ZERO))));
        events.emit(new ResourceVerdict(WEB, Result.FAILED, text, Duration.ZERO));
        events.emit(new Diagnosis(WEB, text, List.of("pod"), "main", List.of(text), List.of(text), text));
        events.emit(new Ending(Outcome.FAILED, text, ""));

        assertThat(shown)
                .hasSize(6)
                .allSatisfy(event ->
                        assertThat(event.toString()).contains("***").doesNotContain("Hunter22", "\033", "\007"));
    }

    /** An event that no one has written yet. */
    public record Later(int number, List<Nested> nested) {}

    public record Nested(String text, Optional<String> unknown) {}

    public record Plain(List<List<String>> texts) {}

    @Test
    void anyRecordIsRedactedAtAnyDepthOrElseRefused() {
        secret("stringData: {password: Hunter22}");

        assertThat(events.redactor().redact(new Plain(List.of(List.of("is Hunter22"))), Plain.class))
                .hasToString("Plain[texts=[[is ***]]]");
        Later later = new Later(1, List.of(new Nested("", Optional.of("Hunter22"))));
        assertThatThrownBy(() -> events.redactor().redact(later, Later.class)).hasMessageContaining("cannot redact");
    }

    @Test
    void everyEventHoldsOnlyTypesThatCanBeRedacted() {
        Stream.of(Event.class.getPermittedSubclasses()).forEach(RedactorTest::assertRedactable);
    }

    private static void assertRedactable(Type type) {
        if (type instanceof ParameterizedType list) {
            assertThat(list.getRawType()).isEqualTo(List.class);
            assertRedactable(list.getActualTypeArguments()[0]);
        } else if (type instanceof Class<?> record && record.isRecord()) {
            assertThat(Modifier.isPublic(record.getModifiers()))
                    .as("%s is public", record)
                    .isTrue();
            Stream.of(record.getRecordComponents()).forEach(each -> assertRedactable(each.getGenericType()));
        } else if (type instanceof Class<?> other && !other.isPrimitive() && !other.isEnum()) {
            assertThat(other).isIn(String.class, Redacted.class, Duration.class);
        }
    }

    @Test
    void aPasswordThatIsAlsoANameIsMaskedInALogEvent() {
        events.emit(new Started("postgres", "ns", 0));
        secret("stringData: {password: postgres}");

        events.emit(new LogLine("postgres-0", "postgres", "logging in with postgres"));

        assertThat(shown).endsWith(new LogLine("postgres-0", "postgres", "logging in with ***"));
    }

    @Test
    void imagesKindsAndFieldPathsStayWhole() {
        events.redactor()
                .learn(
                        List.of(
                                object(
                                        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: 'localhost:5000/shop:1.5'}]}}")));
        secret("stringData: {db: shop, a: template, b: Secret, c: '5000'}");
        String message = "Secret/db: cannot pull localhost:5000/shop:1.5 for spec.template.spec.containers[main].image";

        assertThat(message(message)).isEqualTo(message);
        assertThat(content("pulled localhost:5000/shop:1.5 for shop"))
                .isEqualTo("pulled localhost:5000/shop:1.5 for ***");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cannot reach https://bob:s3cr@t@charts.example.com/index.yaml | cannot reach https://bob:***@charts.example.com/index.yaml
            Authorization: Bearer abc123def456                            | Authorization: Bearer ***
            got eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln.                 | got ***.
            login with client_secret=a1b2c3d4e5 failed                    | login with client_secret=*** failed
            cloning https://ghp_a1B2c3D4e5F6g7H8i9J0@github.com/a         | cloning https://***@github.com/a
            login with password=Hunter22 failed                           | login with password=*** failed
            cannot get token: connection refused                          | cannot get token: connection refused
            token: 2030-01-01T00:00:00Z                                   | token: 2030-01-01T00:00:00Z
            see http://example.com:8080/users/a@b                         | see http://example.com:8080/users/a@b
            postgres://app:$(PASSWORD)@db                                 | postgres://app:$(PASSWORD)@db
            """)
    void whatIsPlainlyAPasswordIsMaskedThoughNoSecretIsKnownToHoldIt(String text, String masked) {
        assertThat(content(text)).isEqualTo(masked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--- PASS: TestLogin2Factor (0.01s)",
                "tests pass=12/12,fail=0",
                "Image ID: docker-pullable://nginx:1.25@sha256:0123456789abcdef",
                "url=http://web:8080;owner=bob@example.com",
                "failed to read secret: Secret/prod-db-v2 is missing",
                "failed to fetch token: https://auth1.example.com/token returned 500",
                "InvalidTokenException: AADSTS700016",
                "msg=syncing key=default/web-5d8f7c9b6-x2x4z",
                "tokenizer=bert-base-uncased-v2 primary_key=order_id_2024",
                "Basic auth=disabled"
            })
    void anOrdinaryLogLineStaysWhole(String line) {
        assertThat(content(line)).isEqualTo(line);
    }

    @Test
    void aSecretDoesNotGarbleTheVerdictOrASuggestedCommand() {
        secret("stringData: {user: deploy, state: failed}");
        String message = "Revision 4 failed. The last good revision is 3: deploy rollback r 3";

        assertThat(message(message)).isEqualTo(message);
        assertThat(content("logged in as deploy")).isEqualTo("logged in as ***");
    }

    @Test
    void aPasswordWithABracketIsNoFieldPath() {
        secret("stringData: {a: 'q7x[Kd92z', b: 'ab[cd]ef'}");

        assertThat(message("bad q7x[Kd92z and ab[cd]ef")).isEqualTo("bad *** and ***");
    }

    @Test
    void theStructureOfASecretsFileIsNoSecret() {
        secret("stringData: {config: \"server:\\n  enabled: true\\n  pin: 4711\\n[database]\"}");

        assertThat(content("server: enabled: true [database] pin: 4711"))
                .isEqualTo("server: enabled: true [database] ***");
    }

    @Test
    void aLongValueIsMaskedInWrappedBase64() {
        String key = "-----BEGIN KEY-----\n"
                + IntStream.range(0, 9)
                        .mapToObj(i -> (i + "abcdefg").repeat(8) + "\n")
                        .collect(Collectors.joining());
        secret("data: {key: " + Base64.getEncoder().encodeToString(key.getBytes(UTF_8)) + "}");

        List<String> lines = Base64.getMimeEncoder()
                .encodeToString(key.getBytes(UTF_8))
                .lines()
                .limit(5)
                .toList();

        assertThat(Lists.map(lines, this::content)).containsOnly("***");
    }

    @Test
    void aWarningIsGivenOnceAndNothingFollowsTheEnding() {
        events.warn("once");
        events.warn("once");
        events.emit(new Ending(Outcome.DEPLOYED, "", ""));
        events.step("late");
        assertThat(shown).hasSize(2);
    }

    @Property(tries = 300, seed = "6")
    void noSurroundingsLetAValueOrAControlCharacterThrough(
            @ForAll @AlphaChars @StringLength(min = 8, max = 20) String value,
            @ForAll @StringLength(max = 20) String before,
            @ForAll @StringLength(max = 20) String after) {
        secret("stringData: {password: " + value + "}");
        assertThat(message(before + value + after)).doesNotContain(value).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
    }
}
