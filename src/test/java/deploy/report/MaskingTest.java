package deploy.report;

import static deploy.report.Samples.WEB;
import static deploy.report.Samples.object;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.LogLine;
import deploy.report.Event.Outcome;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Started;
import deploy.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskingTest {
    private final List<Event> shown = new ArrayList<>();
    private final Events events = new Events(List.of(shown::add));

    private void secret(String content) {
        events.redact(List.of(object("apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n" + content)));
    }

    @Test
    void aReleaseRecordIsNotKeptAsASecretValue() {
        secret("type: helm.sh/release.v1\nstringData: {release: compressed-record}");
        assertThat(events.cleanContent("compressed-record")).isEqualTo("compressed-record");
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
        assertThat(events.cleanContent("got " + form + ".")).isEqualTo("got ***.");
        assertThat(events.clean("got " + form + ".")).isEqualTo("got ***.");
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
        assertThat(events.cleanContent("first line of it, in-a-url, in-a-file, two words"))
                .isEqualTo("***, ***, ***, ***");
    }

    @Test
    void valuesThatTheServerWillRefuseAndQuoteAreMaskedToo() {
        secret("data: {a: not base64!, b: password}\nstringData: {c: {nested: deep-value}, d: 123456}");
        assertThat(events.clean("not base64! password deep-value 123456")).isEqualTo("*** *** *** ***");
    }

    @Test
    void aValueThatAMessageClipsIsMasked() {
        secret("stringData: {key: " + "abc123".repeat(100) + "}");
        assertThat(events.clean(Words.clip("Invalid value: " + "abc123".repeat(100), 400)))
                .isEqualTo("Invalid value: ***…");
    }

    @Test
    void overlappingValuesLeaveNoPartOfEither() {
        secret("stringData: {a: ABCDEF, b: DEFGHI}");
        assertThat(events.clean("ABCDEFGHI")).isEqualTo("***");
    }

    @Test
    void shortValuesAndSwitchesAreLeftAlone() {
        secret("stringData: {a: '1', b: 'yes', c: 'true', d: ''}");
        assertThat(events.cleanContent("1/1 yes true")).isEqualTo("1/1 yes true");
    }

    @Test
    void aValueThatIsAlsoANameGarblesNoMessageAndIsStillMaskedInALog() {
        events.emit(new Started("shop", "shop-prod", 0));
        events.redact(List.of(object("{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop-web}}")));
        secret("stringData: {user: shop}");

        String message = "Upgrading shop in shop-prod: Deployment/shop-web, pod shop-web-5d8";
        assertThat(events.clean(message)).isEqualTo(message);
        assertThat(events.cleanContent("shop-web logs in as shop")).isEqualTo("shop-web logs in as ***");
    }

    @Test
    void aShortWordIsNotMaskedInsideALongerOneOfAMessage() {
        secret("stringData: {env: test, port: '5432'}");
        assertThat(events.clean("busybox:latest 154321 test:5432")).isEqualTo("busybox:latest 154321 ***:***");
    }

    @Test
    void everyKindOfEventIsCleaned() {
        secret("stringData: {password: Hunter22}");
        String text = "\033[31mHunter22\007";

        events.step(text);
        events.emit(new LogLine("pod", "main", text));
        events.emit(new Progress(List.of(Samples.row("web", "0/1", text, 1))));
        events.emit(new ResourceVerdict(WEB, Result.FAILED, text, Duration.ZERO));
        events.emit(new Diagnosis(WEB, text, List.of("pod"), "main", List.of(text), List.of(text), text));
        events.emit(new Ending(Outcome.FAILED, text, ""));

        assertThat(shown)
                .hasSize(6)
                .allSatisfy(event ->
                        assertThat(event.toString()).contains("***").doesNotContain("Hunter22", "\033", "\007"));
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
        assertThat(events.clean(before + value + after))
                .doesNotContain(value)
                .doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
    }
}
