package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plan says, and what it must never say. */
class PlanTest {
    private static final String WEB = deployment("web", "v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void aPartitionThatHoldsEveryPodRestartsNone() {
        String held = "spec: {updateStrategy: {rollingUpdate: {partition: 1}}}";
        cluster.upgrade(chart(merged(statefulSet("db", "v1"), held)), "--wait=false")
                .succeeds();

        assertThat(cluster.plan(chart(merged(statefulSet("db", "v2"), held))).stdout())
                .contains("StatefulSet/db: update")
                .doesNotContain("restarts its pods");
    }

    private String changes(FakeChart chart) {
        FakeRun plan = cluster.plan(chart, "--detailed-exitcode");
        assertThat(plan.exitCode()).as("%s", plan).isEqualTo(2);
        return plan.stdout();
    }

    @Test
    void whatIsCreatedShowsItsContent() {
        assertThat(changes(chart(configMap("a", "one"), secret("db", "hunter22"))))
                .startsWith("""
                        + Secret/db: create
                            + data:
                            +   password: (new value)
                        + ConfigMap/a: create
                            + data:
                            +   value: one
                        """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json", "markdown"})
    void newObjectsHooksContextAndHandEditsAreMasked(String format) {
        String script = "data: {run: \"login old-Hunter\\npassword = kept-Hunter\\nstep %d\"}";
        cluster.upgrade(chart(
                        WEB,
                        secret("plain", "kept-Hunter2"),
                        hook("pre-upgrade", secret("db", "old-Hunter")),
                        hook("pre-upgrade", object("v1", "ConfigMap", "script", script.formatted(1)))))
                .succeeds();
        cluster.edit("Secret/plain", "kubectl-edit", "data: {pin: cTd6}");
        cluster.edit("Deployment/web", "kubectl-edit", "metadata: {annotations: {api-token: hand-Hunter}}");

        FakeRun plan = cluster.plan(
                        chart(
                                WEB,
                                secret("plain", "kept-Hunter2"),
                                hook("pre-upgrade", secret("db", "new-Hunter")),
                                hook("pre-upgrade", secret("short", "z7q")),
                                hook("pre-upgrade", object("v1", "ConfigMap", "script", script.formatted(2))),
                                object("v1", "ConfigMap", "new", "data: {copy: new-Hunter, DB_PASS: own-Hunter}")),
                        "--output=" + format)
                .succeeds();

        assertThat(plan.stdout() + plan.stderr())
                .contains("stringData.password", "login ***", "DB_PASS", "data.pin", "api-token")
                .doesNotContain("Hunter", "z7q", "cTd6");
    }

    @Test
    void aChangedHookIsAChangeEvenUnderAnotherName() {
        cluster.upgrade(chart(WEB, hook("pre-upgrade", job("migrate-1", "v1")), hook("pre-delete", job("bye", "v1"))))
                .succeeds();

        assertThat(changes(chart(WEB, hook("pre-upgrade", job("migrate-2", "v2")))))
                .contains(
                        "> Job/migrate-2: runs as a pre-upgrade hook, changed",
                        "- v1\n    + v2\n",
                        "> Job/bye: a pre-delete hook, leaves the chart",
                        "revision 2: 2 hooks changed; 1 object unchanged.");
    }

    @Test
    void aHookThatIsTheSameOrWillNotRunAgainIsNoChange() {
        String migrate = hook("pre-upgrade,post-upgrade", job("migrate", "v1"));
        cluster.upgrade(chart(migrate, hook("pre-install", job("setup", "v1")), hook("test", job("check", "v1"))))
                .succeeds();
        FakeChart next = chart(migrate, hook("pre-install", job("setup", "v2")), hook("test", job("check", "v2")));

        assertThat(cluster.plan(next, "--detailed-exitcode").succeeds().stdout())
                .startsWith("> Job/migrate: runs as a pre-upgrade and post-upgrade hook\n\n");
    }

    @Test
    void whatWasAddedByHandIsNotedAndIsNoChange() {
        FakeChart chart = chart(WEB, service("web", 80));
        cluster.upgrade(chart).succeeds();
        cluster.edit("Deployment/web", "kubectl-patch", "spec: {paused: true}");
        cluster.edit("Deployment/web", "an-operator", "metadata: {labels: {seen: 'yes'}}");

        assertThat(cluster.plan(chart, "--detailed-exitcode").succeeds().stdout())
                .startsWith("""
                        * Deployment/web: added by hand, and stays
                            spec.paused: true (set by kubectl-patch)

                        """);
    }

    @Test
    void anAccountThatMayOnlyReadGetsALocalComparison() {
        cluster.upgrade(chart(WEB, configMap("a", "1"), configMap("old", "1"), service("hidden", 80)))
                .succeeds();
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: edited}");
        List.of("Secret", "ConfigMap", "Deployment", "Service", "PersistentVolumeClaim")
                .forEach(kind -> cluster.deny("create,update,patch,delete", kind));
        cluster.deny("get,list", "Service");

        assertThat(changes(chart(deployment("web", "v2"), configMap("a", "1"), claim("new"), service("hidden", 81))))
                .contains(
                        "- ConfigMap/old: delete",
                        "~ Deployment/web: update, restarts its pods",
                        "overwrites data.value (set by kubectl-edit)",
                        "+ PersistentVolumeClaim/new: create",
                        "? Not checked\n    This account may only read",
                        "may not read Service/hidden");
    }

    @Test
    void aRightThatTheDeployingAccountLacksIsStillARefusal() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.deny("patch", "Deployment");

        cluster.plan(chart(deployment("web", "v2"))).fails().says("cannot patch");
    }

    @Test
    void aMissingNamespaceIsSaidOnce() {
        FakeChart chart = chart(WEB, configMap("a", "1"));

        FakeRun plan = cluster.plan(chart, "-n", "absent").fails();
        FakeRun dryRun =
                cluster.upgrade(chart, "-n", "absent", "--dry-run=server").fails();

        assertThat(plan.stdout())
                .startsWith("! Namespace/absent: refused\n    it does not exist; --create-namespace creates it\n")
                .contains("2 to create, 1 refused");
        assertThat(plan.stderr() + dryRun.stderr()).doesNotContain("ConfigMap/a");
        cluster.plan(chart, "-n", "absent", "--create-namespace").succeeds();
    }

    @Test
    void aRollbackShowsItsTargetAndItsChanges() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.upgrade(chart(merged(deployment("web", "v2"), "spec: {replicas: 2}"), configMap("new", "1")))
                .succeeds();
        String[] plan = {"- ConfigMap/new: delete", "- v2\n    + v1", "revision 3, a rollback to revision 1: "};

        assertThat(cluster.rollback("--dry-run").succeeds().says(plan).requests())
                .noneMatch(ApiCall::isWrite);
        assertThat(cluster.rollback("--diff").succeeds().says(plan).deleted()).containsExactly("ConfigMap/new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "markdown"})
    void aReviewerReadsTheWarningsInThePlanItself(String format) {
        String web = reading("login", "password", WEB);
        cluster.upgrade(chart(web, secret("login", "old-Hunter"))).succeeds();
        FakeChart next = chart(web, secret("login", "new-Hunter"), reading("absent", "k", deployment("api", "v1")));
        String[] warnings = {"Deployment/web will not restart", "Deployment/api: its pods need Secret/absent"};

        FakeRun plan = cluster.plan(next, "--output=" + format).succeeds().says(warnings);
        FakeRun diff = cluster.run(next, "diff", "upgrade", "r", "repo/chart", "--output=" + format);

        assertThat(plan.stdout()).contains(warnings);
        assertThat(diff.succeeds().stdout()).contains(warnings);
        assertThat(cluster.plan(next).says(warnings).stdout()).doesNotContain(warnings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json", "markdown"})
    void aChecksumGivesNothingToGuessFrom(String format) {
        String commit = "c0ffee00".repeat(5);
        UnaryOperator<String> summed = digits -> merged(WEB, """
                spec:
                  template:
                    metadata:
                      labels: {rev: %2$s}
                      annotations: {checksum/secret: %1$s, checksum/short: %1$.12s, git-hash: %3$s}
                """.formatted(digits, digits.substring(1), commit));
        cluster.upgrade(chart(summed.apply("ab12".repeat(16)))).succeeds();
        String next = summed.apply("cd34".repeat(16));

        FakeRun plan = cluster.plan(chart(next, next.replace("web", "api")), "--output=" + format);

        assertThat(plan.succeeds().stdout())
                .contains("annotations.checksum/secret", "(checksum)", commit)
                .doesNotContain("ab12", "cd34");
    }

    @Test
    void aSecretsMisspeltDataIsHiddenToo() {
        String hook = hook("pre-upgrade", object("v1", "Secret", "early", "stringdata: {url: old-Hunter}"));
        cluster.upgrade(chart(hook)).succeeds();

        assertThat(changes(chart(
                        hook.replace("old-", "new-"),
                        object("v1", "Secret", "db", "type: Opaque\nspec: {data: {url: own-Hunter}}"))))
                .contains("stringdata.url", "type: Opaque")
                .doesNotContain("Hunter");
    }

    @Test
    void aRefusalThatQuotesAPasswordIsMasked() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.always(
                call -> call.ref().equals("ConfigMap/db") && !call.verb().matches("get|list|watch"),
                RequestFault.refuse("own-Hunter belongs in a Secret"));

        FakeRun plan = cluster.plan(chart(WEB, object("v1", "ConfigMap", "db", "data: {DB_PASS: own-Hunter}")));

        assertThat(plan.fails().stdout() + plan.stderr())
                .contains("*** belongs in a Secret")
                .doesNotContain("Hunter");
    }

    @Test
    void aRollbacksPlanMasksBothRevisionsSecrets() {
        Function<String, FakeChart> version = word -> chart(
                secret(word, word + "-Hunter"),
                hook("pre-upgrade,pre-install,pre-rollback", secret("early", word + "-hook-Hunter")),
                configMap("a", word + "-Hunter " + word + "-hook-Hunter"));
        cluster.upgrade(version.apply("old")).succeeds();
        cluster.upgrade(version.apply("new")).succeeds();

        assertThat(cluster.rollback("--diff").succeeds().says("data.value").stderr())
                .doesNotContain("Hunter");
    }

    @Test
    void aSuppressedKindShowsNoEditByHandEither() {
        FakeChart chart = chart(configMap("a", "1"));
        cluster.upgrade(chart).succeeds();
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: edited, extra: private}");

        FakeRun diff = cluster.run(chart, "diff", "upgrade", "r", "repo/chart", "--suppress=ConfigMap");

        assertThat(diff.succeeds().stdout()).contains("ConfigMap/a: update").doesNotContain("private", "edited");
    }
}
