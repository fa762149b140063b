package deploy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.expression.Reading.Failed;
import deploy.expression.Reading.Waiting;
import deploy.readiness.custom.CustomResources;
import deploy.util.DeployException;
import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class WaitRuleTest {
    private static final JsonNode OBJECT = Json.parse("""
            {"metadata": {"generation": 2, "annotations": {"example.com/state": "a=b c"}},
             "status": {"phase": "Running", "replicas": 3, "done": true, "nothing": null, "empty": [],
               "members": [{"name": "a", "up": true, "lag": 0, "ip": "10.0.0.1"}, {"name": "b", "up": true, "lag": 7}],
               "conditions": [
                 {"type": "Ready", "status": "True", "observedGeneration": 2},
                 {"type": "Backup", "status": "False", "reason": "NoBucket", "message": "bucket is gone"},
                 {"type": "Old", "status": "True", "observedGeneration": 1}]}}
            """);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "condition=Ready",
                "condition=ready=TRUE",
                "condition=Backup=false",
                "--for=condition=Ready",
                "--for 'condition=Ready'",
                "condition=\"Ready\"",
                "jsonpath={.status.phase}=Running",
                "jsonpath='{.status.phase}'=Running",
                "jsonpath='{.status.phase}=Running'",
                "jsonpath=\"{.status.phase}\"=\"Running\"",
                "'jsonpath={.status.phase}=Running'",
                "jsonpath=.status.phase=Running",
                "jsonpath={status.phase}=Running",
                "jsonpath={$.status.phase}=Running",
                "jsonpath={.status.replicas}=3",
                "jsonpath={.status.done}=true",
                "jsonpath='{.status.members}'",
                "jsonpath={.status.members[0].ip}",
                "jsonpath={.status.members[-1].name}=b",
                "jsonpath={.status.members[*].up}=true",
                "jsonpath={.status.members[?(@.ip)].name}=a",
                "jsonpath={.status.members[?(@.lag>=7)].name}=b",
                "jsonpath={.status.members[?(@.lag < 7)].name}=a",
                "jsonpath={.status.members[?(@.name!='a')].lag}=7",
                "jsonpath='{.status.conditions[?(@.type==\"Ready\")].status}'=True",
                "jsonpath={.metadata.annotations.example\\.com/state}=a=b c",
                "jsonpath={.metadata.annotations['example\\.com/state']}='a=b c'"
            })
    void anExpressionThatHoldsIsReady(String expression) {
        assertThat(read(OBJECT, Json.object().put("ready", expression))).isEqualTo(Reading.READY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            condition=Backup                       | Backup=False (NoBucket: bucket is gone)
            condition=Absent=False                 | no Absent condition yet
            condition=Old                          | its controller has not caught up with generation 2
            jsonpath={.status.phase}=running       | .status.phase is "Running", not "running"
            jsonpath={.status.nothing}             | .status.nothing is not set
            jsonpath={.status.empty[*]}            | .status.empty[*] is not set
            jsonpath={.status.members[2]}          | .status.members[2] is not set
            jsonpath={.status.members[-3]}         | .status.members[-3] is not set
            jsonpath={.status.members[*].ip}       | .status.members[*].ip is not set
            jsonpath={.status.members[*].lag}=0    | .status.members[*].lag is 7, not "0"
            jsonpath={.status.conditions[?(@.type=="Old")].status}=True    | its controller has not caught up with generation 2
            jsonpath={.status.conditions[?(@.type=="Backup")].status}=True | Backup=False (NoBucket: bucket is gone)
            """)
    void anUnmetExpressionWaitsAndSaysWhatItSaw(String expression, String why) {
        assertThat(read(OBJECT, Json.object().put("ready", expression))).isEqualTo(new Waiting(why));
    }

    @Test
    void allOfReadyMustHold() {
        assertThat(read(OBJECT, "{'ready': ['condition=Ready', 'condition=Backup']}"))
                .isInstanceOf(Waiting.class);
    }

    @Test
    void anyOfFailedFailsEvenWhenReadyHolds() {
        assertThat(read(OBJECT, "{'ready': 'condition=Ready', 'failed': ['condition=X', 'condition=Backup=False']}"))
                .isEqualTo(new Failed("Backup=False (NoBucket: bucket is gone)"));
    }

    @Test
    void oneOfSeveralValuesIsEnoughToFail() {
        assertThat(read(OBJECT, "{'failed': 'jsonpath={.status.members[*].lag}=7'}"))
                .isEqualTo(new Failed(".status.members[*].lag is 7"));
    }

    @Test
    void aFailureOfAnEarlierGenerationWaits() {
        assertThat(read(OBJECT, "{'failed': 'condition=Old'}")).isInstanceOf(Waiting.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "\"1\""})
    void nothingCountsWhileTheStatusIsBehind(String observed) {
        ObjectNode behind = (ObjectNode) OBJECT.deepCopy();
        behind.withObject("/status").set("observedGeneration", Json.parse(observed));

        assertThat(read(behind, "{'ready': 'condition=Ready'}")).isInstanceOf(Waiting.class);
        assertThat(read(behind, "{'failed': 'condition=Ready'}")).isInstanceOf(Waiting.class);
    }

    @Test
    void withOnlyFailedTheConventionsDecideReadiness() {
        assertThat(read(OBJECT, "{'failed': 'condition=Broken'}")).isEqualTo(Reading.READY);
    }

    @Test
    void aSecretsValueIsNeverQuoted() {
        JsonNode secret = Json.parse("{\"kind\": \"Secret\", \"data\": {\"key\": \"c2VjcmV0\"}}");

        assertThat(read(secret, "{'ready': 'jsonpath={.data.key}=b3RoZXI='}"))
                .isEqualTo(new Waiting(".data.key does not match"));
    }

    @Test
    void anObjectWithNoStatusWaitsForTheRule() {
        assertThat(read(Json.object(), "{'ready': 'condition=Ready'}")).isInstanceOf(Waiting.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Ready                             | condition=TYPE
            delete                            | condition=TYPE
            condition=                        | a condition's type
            condition=Ready=                  | a status
            condition=Ready,Synced            | the end
            jsonpath=                         | a field's name
            jsonpath={..phase}                | a field's name
            jsonpath={.status.phase           | the closing }
            jsonpath={.status.phase}=         | a value
            jsonpath={.status.phase}==Running | =VALUE
            jsonpath={.status.phase}!=Failed  | =VALUE
            jsonpath={.a[0:2]}                | ]
            jsonpath={.a[99999999999]}        | ]
            jsonpath={.a[?(@.type==Ready)]}   | a string in quotes
            jsonpath={.a[?(@.n>"x")]}         | a number
            jsonpath={.a[?(@.a==1 && @.b==2)]} | one comparison
            """)
    void aBadExpressionIsRefusedWithItsPlaceAndWhatWasExpected(String expression, String expected) {
        assertThatThrownBy(() -> read(OBJECT, Json.object().put("failed", expression)))
                .isInstanceOf(DeployException.class)
                .hasMessageStartingWith("policy.yaml, rule 1: failed: cannot read `" + expression + "`")
                .message()
                .containsSubsequence("expected", expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "true", "[]", "[['condition=Ready']]", "{'condition': 'Ready'}"})
    void anythingButExpressionsIsRefused(String value) {
        assertThatThrownBy(() -> read(OBJECT, "{'ready': " + value + "}"))
                .isInstanceOf(DeployException.class)
                .hasMessageStartingWith("policy.yaml, rule 1: ready: expected an expression");
    }

    private static Reading read(JsonNode object, String entry) {
        return read(object, Json.parse(entry.replace('\'', '"')));
    }

    private static Reading read(JsonNode object, JsonNode entry) {
        WaitRule rule = WaitRule.parse(entry.path("ready"), entry.path("failed"), "policy.yaml, rule 1");
        return rule.read(object).orElseGet(() -> new CustomResources(List.of()).read(object));
    }
}
