package deploy.action;

import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InstallRetryTest {
    private static final String BROKEN = deployment("web", "broken");
    private static final String FIXED = deployment("web", "v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void itIsAnUpgradePlusTheInstallHooksStillOwed() {
        Function<String, FakeChart> chart = web -> chart(release -> List.of(
                web,
                configMap("seen", release.isInstall() + " " + release.revision()),
                hook("pre-install", job("create-" + release.revision(), "v1")),
                hook("pre-install", secret("login", "random-" + release.revision())),
                hook("pre-install,pre-upgrade", job("migrate", "v1")),
                hook("post-install", job("seed", "v1")),
                hook("post-upgrade", job("notify", "v1"))));
        cluster.upgrade(chart.apply(BROKEN), "--wait").fails();

        FakeRun retry = cluster.upgrade(chart.apply(FIXED), "--wait").succeeds();

        assertThat(retry.written())
                .containsExactly("Job/migrate", "ConfigMap/seen", "Deployment/web", "Job/notify", "Job/seed");
        assertThat(cluster.get("ConfigMap/seen").text("/data/value")).isEqualTo("false 2");
    }

    @Test
    void aSuccessIsRememberedThroughTrimmedHistory() {
        String once = hook("pre-install", job("create", "v1"));
        for (int tries = 0; tries < 3; tries++) {
            cluster.upgrade(chart(once, BROKEN), "--history-max=1").fails();
        }

        assertThat(cluster.upgrade(chart(once, FIXED)).succeeds().written()).containsExactly("Deployment/web");
    }

    @Test
    void anOwedJobGetsBackTheHooksThatWereCleanedUpAfterIt() {
        String account = annotated(
                hook("pre-install", configMap("a-settings", "1")), "helm.sh/hook-delete-policy", "hook-succeeded");
        cluster.upgrade(chart(account, hook("pre-install", job("create", "broken"))))
                .fails();

        assertThat(cluster.upgrade(chart(account, hook("pre-install", job("create", "v1"))))
                        .succeeds()
                        .changes())
                .containsExactly(
                        "write ConfigMap/a-settings",
                        "delete Job/create",
                        "write Job/create",
                        "delete ConfigMap/a-settings");
    }

    @Test
    void aHookThatIsRenderedOnlyOnAnInstallIsStillOwed() {
        Function<String, FakeChart> chart = web -> chart(release ->
                release.isInstall() ? List.of(web, hook("post-install", job("seed", "v1"))) : List.of(web));
        cluster.upgrade(chart.apply(BROKEN), "--wait").fails();

        assertThat(cluster.upgrade(chart.apply(FIXED), "--wait").succeeds().written())
                .containsExactly("Deployment/web", "Job/seed");
    }

    @Test
    void aHookThatSucceededAfterItsRunGaveUpIsNotRepeated() {
        FakeChart chart = chart(hook("pre-install", job("create", "slow")), FIXED);
        cluster.upgrade(chart, "--timeout=300ms").fails().says("Job/create is left running");

        FakeRun retry = cluster.startUpgrade(chart).awaitOutput("Waiting for the hook Job/create");
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        assertThat(retry.succeeds().changes()).containsExactly("write Deployment/web");
    }

    @Test
    void afterARefusedInstallAMigrationRunsOnceThereIsSomethingToMigrate() {
        String migrate = hook("post-install,pre-upgrade", job("migrate", "v1"));
        cluster.upgrade(chart(migrate, FIXED, service("web", 99999))).fails();

        assertThat(cluster.upgrade(chart(migrate, FIXED)).succeeds().written())
                .containsExactly("Deployment/web", "Job/migrate");
    }

    @Test
    void afterAnAtomicInstallAMadeUpPasswordIsKeptWhereverItStands() {
        Function<String, FakeChart> chart = web -> chart(release -> {
            String password = UUID.randomUUID().toString();
            return List.of(
                    web,
                    claim("data"),
                    secret("login", password),
                    secret("url", "postgres://app:" + password + "@db"),
                    configMap("seen", "install " + release.isInstall()),
                    reading("login", "password", mounting("data", deployment("db", "v1"))),
                    hook(release.isInstall() ? "post-install" : "pre-upgrade", job("migrate", "v1")));
        });
        cluster.upgrade(chart.apply(BROKEN), "--atomic", "--wait").fails().says("Its record stays");
        assertThat(cluster.history()).containsExactly("1 failed");
        String password = password("login");

        assertThat(cluster.upgrade(chart.apply(FIXED), "--atomic").succeeds().written())
                .doesNotContain("Secret/login")
                .endsWith("Job/migrate");
        assertThat(password("url")).isEqualTo("postgres://app:" + password + "@db");
        assertThat(cluster.get("ConfigMap/seen").text("/data/value")).isEqualTo("install true");

        cluster.upgrade(chart.apply(FIXED)).succeeds();
        cluster.rollback("2").succeeds();
        assertThat(password("login")).isEqualTo(password);
    }

    @Test
    void afterAnAtomicInstallACorrectedHookIsUpdated() {
        Function<String, FakeChart> chart = image -> chart(
                hook("pre-install,pre-upgrade", configMap("settings", image)),
                claim("data"),
                mounting("data", deployment("web", image)));
        cluster.upgrade(chart.apply("broken"), "--atomic").fails().says("Its record stays");

        cluster.upgrade(chart.apply("v1"), "--atomic").succeeds();

        assertThat(cluster.get("ConfigMap/settings").text("/data/value")).isEqualTo("v1");
    }

    @Test
    void anOwedJobGetsACorrectedSecretButNoNewlyMadeUpOne() {
        Function<String, FakeChart> chart = image -> chart(release -> List.of(
                hook("pre-install", secret("given", "given-" + image)),
                hook("pre-install", secret("made-up", UUID.randomUUID().toString())),
                hook("pre-install", reading("given", "password", job("one", image))),
                hook("pre-install", reading("made-up", "password", job("two", image)))));
        cluster.upgrade(chart.apply("broken")).fails();
        String madeUp = password("made-up");

        cluster.upgrade(chart.apply("v1")).succeeds();

        assertThat(password("given")).isEqualTo("given-v1");
        assertThat(password("made-up")).isEqualTo(madeUp);
    }

    @Test
    void afterARefusedInstallWhatOnlyAnInstallRendersIsStillMade() {
        Function<Integer, FakeChart> chart = port -> chart(release -> release.isInstall()
                ? List.of(service("web", port), kept(secret("once", "sesame")))
                : List.of(service("web", port)));
        cluster.upgrade(chart.apply(99999)).fails();

        cluster.upgrade(chart.apply(80)).succeeds();

        assertThat(cluster.has("Secret/once")).isTrue();
    }

    @Test
    void cleanupOnFailLeavesAnInstallAndWhatItsRetryChangedAsHelmDoes() {
        cluster.upgrade(chart(BROKEN, configMap("settings", "1")), "--cleanup-on-fail")
                .fails();
        assertThat(cluster.has("ConfigMap/settings")).isTrue();

        cluster.upgrade(chart(BROKEN, configMap("settings", "2")), "--cleanup-on-fail")
                .fails();
        assertThat(cluster.get("ConfigMap/settings").text("/data/value")).isEqualTo("2");
    }

    @Test
    void uninstallClearsWhatAnAtomicInstallKept() {
        cluster.upgrade(chart(BROKEN, claim("data")), "--atomic").fails();

        cluster.uninstall().succeeds();

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void whatAHookMadeMayJoinTheManifest() {
        cluster.upgrade(chart(hook("post-install", configMap("later", "1")), FIXED))
                .succeeds();
        cluster.upgrade(chart(FIXED)).succeeds();

        cluster.upgrade(chart(configMap("later", "2"), FIXED)).succeeds();

        assertThat(cluster.get("ConfigMap/later").annotations())
                .doesNotContainKey("helm.sh/hook")
                .containsKey("meta.helm.sh/release-name");
    }

    @Test
    void anInvalidNewObjectIsRefusedBeforeTheMigration() {
        cluster.upgrade(chart(FIXED)).succeeds();

        assertThat(cluster.upgrade(chart(FIXED, service("web", 99999), hook("pre-upgrade", job("migrate", "v1"))))
                        .fails()
                        .changes())
                .isEmpty();
    }

    @Test
    void anUpgradeCreatesAMissingCrdOfTheCrdsFolder() {
        cluster.upgrade(chart(FIXED)).succeeds();

        assertThat(cluster.upgrade(chart(FIXED, custom("Widget", "w")).withCrds(crd("Widget")))
                        .succeeds()
                        .written())
                .containsExactly("CustomResourceDefinition/widgets.example.com", "Widget/w");
    }

    @Test
    void whatAPersonCreatedForTheFailedInstallIsTakenAsHelmTakesIt() {
        cluster.upgrade(chart(configMap("settings", "1"), hook("pre-install", job("prepare", "broken"))))
                .fails();
        cluster.create(configMap("settings", "by hand"));

        cluster.upgrade(chart(configMap("settings", "1"), hook("pre-install", job("prepare", "v1"))))
                .succeeds();

        assertThat(cluster.get("ConfigMap/settings").text("/data/value")).isEqualTo("1");
    }

    private String password(String secret) {
        return new String(
                Base64.getDecoder().decode(cluster.get("Secret/" + secret).text("/data/password")),
                StandardCharsets.UTF_8);
    }

    @Test
    void anAtomicRetryLeavesTheRecordOfATryThatWasNotAtomic() {
        FakeChart failing =
                chart(hook("pre-install,pre-upgrade", job("migrate", "broken")), configMap("settings", "1"));
        cluster.upgrade(failing).fails();

        cluster.upgrade(failing, "--atomic").fails();

        assertThat(cluster.history()).containsExactly("1 failed", "2 failed");
    }
}
