package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A password that changes beside a PVC, and the changes of Secrets that get no warning. */
class ChangedPasswordTest {
    private static final String DB = reading("login", "password", statefulSet("db", "v1"));
    private static final String CLIENT = reading("login", "password", deployment("web", "v1"));
    private static final String WARNING = "may still expect the other one";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String db(String container) {
        return merged(
                statefulSet("db", "v1"),
                "spec: {template: {spec: {containers: [{name: main, image: v1, %s}]}}}".formatted(container));
    }

    private static String stored(String name, String key, String value) {
        return object("v1", "Secret", name, "stringData: {%s: %s}".formatted(key, value));
    }

    private static String variableFrom(String secret) {
        return db("env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: %s, key: auth}}}]".formatted(secret));
    }

    private static Arguments way(String name, Function<String, FakeChart> chart) {
        return arguments(name, chart);
    }

    static Stream<Arguments> changes() {
        return Stream.of(
                way("a key", value -> chart(secret("login", value), DB)),
                way("a hook's key", value -> chart(hook("pre-install,pre-upgrade", secret("login", value)), DB)),
                way(
                        "envFrom",
                        value -> chart(stored("login", "DB_PASS", value), db("envFrom: [{secretRef: {name: login}}]"))),
                way("the variable's name", value -> chart(stored("login", "auth", value), variableFrom("login"))),
                way(
                        "another Secret",
                        value -> chart(
                                stored(value.substring(0, 3), "auth", value), variableFrom(value.substring(0, 3)))),
                way("a literal", value -> chart(db("env: [{name: POSTGRES_PASSWORD, value: %s}]".formatted(value)))),
                way(
                        "the chart's PVC",
                        value -> chart(secret("login", value), claim("disk"), mounting("disk", CLIENT))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void thePlanAndTheUpgradeWarnOfAChange(String name, Function<String, FakeChart> chart) {
        cluster.upgrade(chart.apply("swordfish")).succeeds();
        assertThat(cluster.upgrade(chart.apply("swordfish")).succeeds().stderr())
                .doesNotContain(WARNING);

        assertThat(cluster.plan(chart.apply("hunter222")).succeeds().stderr()).contains(WARNING);
        assertThat(cluster.upgrade(chart.apply("hunter222")).succeeds().stderr())
                .containsOnlyOnce(WARNING)
                .doesNotContain("swordfish", "hunter222");
    }

    @Test
    void neitherAnUpgradeNorARollbackAdvisesARestartOntoIt() {
        cluster.upgrade(chart(secret("login", "swordfish"), DB, CLIENT)).succeeds();

        for (FakeRun run :
                List.of(cluster.upgrade(chart(secret("login", "hunter222"), DB, CLIENT)), cluster.rollback("1"))) {
            run.succeeds().says("StatefulSet/db: its password changes (the key password of Secret/login)", "data-db-0");
            assertThat(run.stderr())
                    .contains("Deployment/web will not restart")
                    .doesNotContain("--restart-on-config-change");
        }
    }

    static Stream<Arguments> others() {
        return Stream.of(
                way("no PVC", value -> chart(secret("login", value), CLIENT, statefulSet("db", "v1"))),
                way(
                        "a certificate",
                        value -> chart(stored("login", "tls.key", value), db("envFrom: [{secretRef: {name: login}}]"))),
                way(
                        "an unread key",
                        value -> chart(
                                merged(secret("login", "same-one"), "stringData: {smtp-password: %s}".formatted(value)),
                                DB)),
                way("a path", value -> chart(db("env: [{name: PASSWORD_FILE, value: /%s}]".formatted(value)))),
                way(
                        "a moved value",
                        value -> chart(
                                stored(value.substring(0, 3), "auth", "same-one"),
                                variableFrom(value.substring(0, 3)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("others")
    void otherChangesGetNoWarning(String name, Function<String, FakeChart> chart) {
        cluster.upgrade(chart.apply("swordfish")).succeeds();

        assertThat(cluster.upgrade(chart.apply("hunter222")).succeeds().stderr())
                .doesNotContain(WARNING);
    }
}
