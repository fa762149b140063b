package deploy.readiness.custom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.argo.RolloutRule;
import deploy.expression.Reading;
import deploy.expression.Reading.Failed;
import deploy.expression.Reading.Ready;
import deploy.expression.Reading.Unknown;
import deploy.expression.Reading.Waiting;
import deploy.util.DeployException;
import deploy.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleFileTest {
    private static RuleFile file(String name, String text) {
        return RuleFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), name, Set.of(RolloutRule.KIND));
    }

    private static RuleFile saying(String group, String kind, String note) {
        return file(
                "rules.yaml", "- {group: '%s', kind: '%s', exempt: {when: [], say: %s}}".formatted(group, kind, note));
    }

    private static Reading read(String group, String kind, String status, RuleFile... files) {
        String object = "{apiVersion: %s/v1, kind: %s, status: {%s}}".formatted(group, kind, status);
        return new CustomResources(List.of(files)).read(Yaml.read(object.getBytes(UTF_8), "object"));
    }

    @Test
    void aUsersRuleGivesEachVerdict() {
        RuleFile rules = file("rules/example.com.yml", """
                - kind: Oven
                  silentUnless: jsonpath={.status.heat}
                  cases:
                    - {when: {at: .status.heat, like: ^burn}, then: failed, say: too hot; <seen>}
                    - {when: {at: .status.lit, below: .status.burners}, then: waiting}
                    - {when: {not: 'jsonpath={.status.sensor}'}, then: unverified, say: no sensor}
                  ready: jsonpath={.status.heat}=hot
                """);

        assertThat(read("example.com", "Oven", "", rules)).isInstanceOf(Unknown.class);
        assertThat(read("example.com", "Oven", "heat: burning", rules))
                .isEqualTo(new Failed("too hot; .status.heat is \"burning\""));
        assertThat(read("example.com", "Oven", "heat: hot, burners: 2", rules))
                .isEqualTo(new Waiting(".status.lit is 0, and .status.burners is 2"));
        assertThat(read("example.com", "Oven", "heat: hot", rules)).isEqualTo(new Unknown("no sensor"));
        assertThat(read("example.com", "Oven", "heat: hot, sensor: a", rules)).isEqualTo(Reading.READY);
    }

    @Test
    void aUsersRuleWinsOverTheBuiltInOneForItsKindOnly() {
        RuleFile mine = saying("cert-manager.io", "Certificate", "mine");

        assertThat(read("cert-manager.io", "Certificate", "", mine)).isEqualTo(Ready.held("mine"));
        assertThat(read("cert-manager.io", "Issuer", "", mine)).isInstanceOf(Waiting.class);
        assertThat(read("cert-manager.io", "Issuer", "", saying("cert-manager.io", "*", "any")))
                .isEqualTo(Ready.held("any"));
    }

    @Test
    void aKindMatchesInAnyLetterCase() {
        assertThat(read("example.com", "PizzaOven", "", saying("example.com", "pizzaoven", "mine")))
                .isEqualTo(Ready.held("mine"));
    }

    @Test
    void theMostSpecificRuleWinsAndThenTheLaterFile() {
        RuleFile[] files = {
            saying("a.b.example.com", "Oven", "earlier"),
            saying("a.b.example.com", "Oven", "later"),
            saying("*.b.example.com", "*", "near"),
            file("_.example.com.yaml", "- {kind: '*', exempt: {when: [], say: far}}")
        };

        assertThat(read("a.b.example.com", "Oven", "", files)).isEqualTo(Ready.held("later"));
        assertThat(read("a.b.example.com", "Hob", "", files)).isEqualTo(Ready.held("near"));
        assertThat(read("c.example.com", "Hob", "", files)).isEqualTo(Ready.held("far"));
        assertThat(read("notexample.com", "Hob", "", files)).isInstanceOf(Unknown.class);
    }

    @Test
    void aFileCanShareABuiltInGroupsRules() {
        assertThat(read("fork.example.com", "Issuer", "", file("fork.example.com.yaml", "sameAs: cert-manager.io")))
                .isEqualTo(new Waiting("no Ready condition yet"));
    }

    @Test
    void anEmptyFileHasNoRules() {
        assertThat(file("rules.yaml", "# none yet\n").rules()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kind: Oven                                                     | 1 | expected a list of rules
            - Oven                                                         | 1 | expected a map with the keys
            - kind: Oven;- ready: condition=Ready;  group: a.io            | 1 | "group" is missing
            - {group: a.io, kind: Oven};- group: a.io                      | 2 | "kind" is missing
            - kind: Oven;  group: a.io/v1                                  | 2 | but found "a.io/v1"
            - kind: Deployment;  group: apps                               | 2 | a custom resource's API group
            - group: argoproj.io;  kind: Rollout                           | 2 | --policy
            - group: networking.k8s.io;  kind: Ingress                     | 2 | --policy
            - group: a.io;  kind:;    - Oven;    - Oven                    | 4 | a second rule for Oven
            - group: a.io;  kind: Oven, Hob                                | 2 | expected a kind
            - group: a.io;  kind: []                                       | 2 | the list is empty
            - group: a.io;  kind: Oven;  redy:;    - condition=Ready       | 3 | unknown key "redy"
            - group: a.io;  kind: Oven;  ready:                            | 3 | expected an expression
            - group: a.io;  kind: Oven;  ready:;  - condition=A;  - Ready  | 5 | expected condition=TYPE
            - group: a.io;  kind: Oven;  ready: {at: .a, like: '('}        | 3 | not a regular expression
            - group: a.io;  kind: Oven;  ready: {at: .a=b, like: c}        | 3 | with no value after it
            - group: a.io;  kind: Oven;  ready: {at: .a}                   | 3 | "like" is missing
            - group: a.io;  kind: Oven;  cases:;  - then: failed           | 4 | "when" is missing
            - group: a.io;  kind: Oven;  cases:;  - when: [];    then: bad | 5 | one of ready, unverified, serving, waiting, failed
            - &a {group: a.io, kind: Oven};- <<: *a;  ready: 1             | 3 | expected an expression
            group: a.io;sameAs: b.io                                       | 2 | no built-in rules for b.io
            - group: a.io;  kind: [Oven                                    | 2 | expected
            """)
    void aMistakeIsNamedWithItsFileAndLine(String lines, int line, String problem) {
        assertThatThrownBy(() -> file("rules.yaml", lines.replace(';', '\n')))
                .isInstanceOf(DeployException.class)
                .hasMessageStartingWith("rules.yaml, line " + line + ": ")
                .hasMessageContaining(problem);
    }
}
