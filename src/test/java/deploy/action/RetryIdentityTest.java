package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which hooks and generated values of a failed install count for its retry. */
class RetryIdentityTest {
    private static final String DB = reading("login", "password", mounting("data", deployment("db", "v1")));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static FakeChart withHook(String job, String image) {
        return chart(hook("pre-install", job), claim("data"), mounting("data", deployment("web", image)));
    }

    @ParameterizedTest
    @CsvSource({"create-db-orders, v1, false", "create-db-users, v1, true", "create-db-orders, v2, true"})
    void anInstallHookIsSkippedOnlyIfItsNameAndContentAreTheSame(String name, String image, boolean runs) {
        cluster.upgrade(withHook(job("create-db-orders", "v1"), "broken"), "--atomic")
                .fails();

        FakeRun retry =
                cluster.upgrade(withHook(job(name, image), "v1"), "--atomic").succeeds();

        assertThat(retry.written().contains("Job/" + name)).isEqualTo(runs);
        assertThat(retry.stderr().contains("Skipping the install hook Job/" + name))
                .isEqualTo(!runs);
    }

    private static FakeChart generating(String db, String host, String image) {
        return chart(release -> {
            String password = UUID.randomUUID().toString();
            return List.of(
                    db,
                    claim("data"),
                    deployment("web", image),
                    secret("login", password),
                    configMap("hash", "h" + password.hashCode()),
                    configMap("url", "db://app:" + password + "@" + host));
        });
    }

    private String password() {
        return new String(
                Base64.getDecoder().decode(cluster.get("Secret/login").text("/data/password")), StandardCharsets.UTF_8);
    }

    private void assertInStep(String host) {
        assertThat(cluster.get("ConfigMap/hash").text("/data/value"))
                .isEqualTo("h" + password().hashCode());
        assertThat(cluster.get("ConfigMap/url").text("/data/value")).isEqualTo("db://app:" + password() + "@" + host);
    }

    @Test
    void allGeneratedValuesComeFromTheFailedRevisionIfAPvcsPodsReadOne() {
        cluster.upgrade(generating(DB, "typo", "broken"), "--atomic").fails();
        String first = password();

        cluster.upgrade(generating(DB, "db", "v1"), "--atomic").succeeds();

        assertThat(password()).isEqualTo(first);
        assertInStep("db");
    }

    private static FakeChart withConfigFile(String host, String image) {
        return chart(release -> {
            String file = "cookie = " + UUID.randomUUID() + "\\nhost = " + host;
            String checksum = "spec: {template: {metadata: {annotations: {checksum: c%d}}}}".formatted(file.hashCode());
            return List.of(
                    merged(DB, checksum),
                    claim("data"),
                    object("v1", "Secret", "login", "stringData: {password: \"%s\"}".formatted(file)),
                    job("migrate-" + UUID.randomUUID(), "v1"),
                    deployment("web", image));
        });
    }

    @Test
    void aFixBesideAGeneratedSettingIsAppliedAndRollsThePods() {
        cluster.upgrade(withConfigFile("typo", "broken")).fails();
        String first = password();
        String checksum = cluster.get("Deployment/db").text("/spec/template/metadata/annotations/checksum");
        String job = cluster.all("Job").get(0).name();

        cluster.upgrade(withConfigFile("db", "v1")).succeeds().says("To get new ones");

        assertThat(password()).isEqualTo(first.replace("typo", "db"));
        assertThat(cluster.get("Deployment/db").text("/spec/template/metadata/annotations/checksum"))
                .isNotEqualTo(checksum);
        assertThat(cluster.all("Job"))
                .singleElement()
                .matches(next -> !next.name().equals(job));
    }

    @Test
    void anUnchangedConfigKeepsItsChecksum() {
        cluster.upgrade(withConfigFile("db", "broken")).fails();

        FakeRun retry = cluster.upgrade(withConfigFile("db", "v1")).succeeds();

        assertThat(retry.written()).doesNotContain("Deployment/db", "Secret/login");
    }

    @Test
    void otherwiseAllAreNew() {
        String stateless = reading("login", "password", deployment("db", "v1"));
        cluster.upgrade(generating(stateless, "db", "broken")).fails();
        String first = password();

        cluster.upgrade(generating(stateless, "db", "v1")).succeeds();

        assertThat(password()).isNotEqualTo(first);
        assertInStep("db");
    }
}
