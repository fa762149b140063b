package deploy.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PolicyTest {
    private static final Policy FLAGS = DefaultFlags.with(PolicyFile.NONE);

    private static PolicyFile file(String yaml) {
        return PolicyFile.parse(Yaml.read(yaml.getBytes(UTF_8), "p.yaml"), "p.yaml");
    }

    private static KubeObject object(String source, String kind, String name, String... annotations) {
        ObjectNode json = Json.object().put("apiVersion", "apps/v1").put("kind", kind);
        ObjectNode map = json.putObject("metadata").put("name", name).putObject("annotations");
        for (int i = 0; i < annotations.length; i += 2) {
            map.put(annotations[i], annotations[i + 1]);
        }
        return new KubeObject(json, source);
    }

    private static KubeObject web(String... annotations) {
        return object("shop/templates/web.yaml", "Deployment", "web", annotations);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [a]                                              | p.yaml: expected a map with the keys: resources
            resource: []                                     | p.yaml: unknown key "resource"; expected: resources
            resources: {kind: Job}                           | p.yaml: resources: expected a list
            resources: [{skip: true}, Job]                   | p.yaml: resources[1]: expected a map with the keys: kind,
            resources: [{kind: Job, timout: 1m}]             | p.yaml: resources[0]: unknown key "timout"; expected: kind,
            resources: [{timeout: 30}]                       | p.yaml: resources[0]: timeout is "30": expected a duration with a unit
            resources: [{allowedFailures: -1}]               | p.yaml: resources[0]: allowedFailures is "-1": expected a whole number from 0
            resources: [{skip: maybe}]                       | p.yaml: resources[0]: skip is "maybe": expected true or false
            resources: [{weight: 1.5}]                       | p.yaml: resources[0]: weight is "1.5": expected a whole number
            resources: [{kind: [Job, Pod]}]                  | p.yaml: resources[0]: kind: expected one value
            resources: [{name: , skip: true}]                | p.yaml: resources[0]: name: expected one value
            resources: [{after: db}]                         | p.yaml: resources[0]: after: expected a map with the keys
            resources: [{after: [{name: a}, {}]}]            | p.yaml: resources[0]: after[1]: expected a target
            resources: [{after: {name: a, state: up}}]       | p.yaml: resources[0]: after: expected the state ready or present
            resources: [{ready: Ready}]                      | p.yaml: resources[0]
            """)
    void aFaultInTheFileNamesItsPlaceAndWhatWasExpected(String yaml, String message) {
        assertThatThrownBy(() -> file(yaml)).isInstanceOf(DeployException.class).hasMessageStartingWith(message);
    }

    @Test
    void anEmptyFileChangesNothing() {
        assertThat(FLAGS.with(file("# none yet")).of(web())).isEqualTo(FLAGS.of(web()));
        assertThat(FLAGS.with(file("resources:")).of(web())).isEqualTo(FLAGS.of(web()));
    }

    @Test
    void theMostSpecificSourceWinsForEachSetting() {
        Policy policy = FLAGS.with(file("""
                resources:
                  - {name: web, allowedFailures: 5}
                  - {name: "w*", allowedFailures: 6}
                  - {kind: deployment, allowedFailures: 7, timeout: 1m}
                  - {chart: shop, allowedFailures: 8}
                """));
        List<KubeObject> objects = List.of(
                web("werf.io/failures-allowed-per-replica", "4"),
                web(),
                object("shop/templates/a.yaml", "Deployment", "worker"),
                object("shop/templates/a.yaml", "Deployment", "api"),
                object("shop/templates/a.yaml", "DaemonSet", "agent"),
                object("shop/charts/db/templates/a.yaml", "DaemonSet", "agent"));
        assertThat(objects)
                .map(each -> policy.of(each).tolerance().allowedFailures())
                .containsExactly(4, 5, 6, 7, 8, 3);
        assertThat(policy.of(web()).tolerance().timeout()).isEqualTo(Duration.ofMinutes(1));
    }

    @Test
    void ofTwoEqualEntriesTheLaterWins() {
        Policy policy = FLAGS.with(file("resources: [{name: web, skip: true}, {name: web, skip: false, timeout: 0}]"));
        assertThat(policy.of(web()).skip()).isFalse();
        assertThat(policy.of(web()).tolerance().timeout()).isEqualTo(Tolerance.FOREVER);
    }

    @Test
    void aSubchartIncludesThoseBelowIt() {
        Policy policy = FLAGS.with(file("resources: [{chart: db, skip: true}]"));
        assertThat(List.of(
                        "shop/charts/db/charts/x/templates/a.yaml",
                        "shop/charts/dbx/templates/a.yaml",
                        "shop/templates/charts/db/a.yaml"))
                .map(source -> policy.of(object(source, "Deployment", "a")).skip())
                .containsExactly(true, false, false);
    }

    @Test
    void onlyTheOrderIsStoredWithARevisionAndItReplacesThatOfTheRollback() {
        PolicyFile stored = PolicyFile.parse(
                file("resources: [{name: web, weight: 2, skip: true}]")
                        .storedPart()
                        .orElseThrow(),
                "stored");
        PolicyFile given = file("resources: [{name: web, after: {name: db}, allowedFailures: 9}]");
        ObjectPolicy policy = FLAGS.with(given.withStored(stored)).of(web());
        assertThat(policy.weight()).hasValue(2);
        assertThat(policy.after()).isEmpty();
        assertThat(policy.skip()).isFalse();
        assertThat(policy.tolerance().allowedFailures()).isEqualTo(9);
    }

    @Test
    void werfsAnnotationsAreRead() {
        ObjectPolicy policy = FLAGS.of(web(
                "werf.io/fail-mode", "IgnoreAndContinueDeployProcess",
                "werf.io/track-termination-mode", "NonBlocking",
                "werf.io/weight", " -10",
                "werf.io/deploy-dependency-db", "state=present, kind=StatefulSet, name=db, version=v1"));
        assertThat(policy.ignoreErrors()).isTrue();
        assertThat(policy.skip()).isTrue();
        assertThat(policy.weight()).hasValue(-10);
        assertThat(policy.after()).containsExactly(new Dependency(new Match("", "StatefulSet", "", "db", ""), false));
    }

    @Test
    void aContainersOwnLogPatternBeatsTheGeneralOne() {
        LogFilter logs = FLAGS.of(web(
                        "werf.io/skip-logs-for-containers", "proxy, agent",
                        "werf.io/log-regex", "ERROR",
                        "werf.io/log-regex-for-init", "step",
                        "werf.io/log-regex-skip", "noise"))
                .logs();
        assertThat(List.of("main", "agent")).map(logs::shows).containsExactly(true, false);
        assertThat(List.of("an ERROR", "step 1", "ERROR noise"))
                .map(line -> logs.shows("main", line))
                .containsExactly(true, false, false);
        assertThat(List.of("an ERROR", "step 1"))
                .map(line -> logs.shows("init", line))
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weight                                | heavy          | expected a whole number
            fail-mode                             | Ignore         | expected one of FailWholeDeployProcessImmediately,
            show-logs-only-for-number-of-replicas | -1             | expected a whole number from 0
            log-regex                             | (              | expected an RE2 pattern
            deploy-dependency-db                  | name=db        | expected the state ready or present
            deploy-dependency-db                  | state=ready    | expected a target
            deploy-dependency-db                  | StatefulSet/db | expected pairs such as
            wieght                                | 1              | unknown key; expected werf.io/weight
            deploy-dependancy-db                  | name=db        | unknown key; expected werf.io/deploy-dependency-<id>
            """)
    void aBadAnnotationIsRefusedButCannotStopARollback(String key, String value, String expected) {
        KubeObject web = web("werf.io/" + key, value);
        assertThatThrownBy(() -> FLAGS.check(List.of(web), List.of(), warning -> {}))
                .hasMessageStartingWith("Deployment/web: annotation werf.io/%s is \"%s\": %s", key, value, expected);
        assertThat(FLAGS.of(web)).isEqualTo(FLAGS.of(web()));
    }

    @ParameterizedTest
    @CsvSource({"werf.io/resource-policy, keep", "werf.io/ownership, anyone"})
    void anAnnotationThatKeepsAnObjectIsNotSaidToHaveNoEffect(String annotation, String value) {
        List<String> warnings = new ArrayList<>();
        FLAGS.check(List.of(web(annotation, value)), List.of(), warnings::add);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "werf.io/version",
        "werf.io/deploy-on",
        "werf.io/delete-dependency-db",
        "db.external-dependency.werf.io/resource"
    })
    void policyWithoutEffectGetsAWarning(String annotation) {
        List<String> warnings = new ArrayList<>();
        FLAGS.with(file("resources: [{name: wbe, skip: true}]"))
                .check(List.of(web(annotation, "x")), List.of(), warnings::add);
        assertThat(warnings)
                .containsExactly(
                        "the annotation " + annotation + " has no effect in deploy",
                        "p.yaml: resources[0] (name=wbe) matches no object of this release");
    }
}
