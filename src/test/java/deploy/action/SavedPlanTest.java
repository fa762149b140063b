package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.saved.PlanFile;
import deploy.saved.PlanKey;
import deploy.util.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** deploy plan --out, then deploy apply. */
class SavedPlanTest {
    private static final String KEY = "sixteen characters or more";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void setKey() {
        file = folder.resolve("plans/next");
        cluster.setVariable("DEPLOY_PLAN_KEY", KEY);
    }

    private FakeRun save(FakeChart next, String... flags) {
        return cluster.plan(
                next, Lists.concat(List.of(flags), List.of("--out=" + file)).toArray(String[]::new));
    }

    private FakeRun apply(String... flags) {
        FakeChart none = chart(release -> {
            throw new AssertionError("apply has rendered");
        });
        return cluster.run(
                none,
                Lists.concat(List.of("apply", file.toString()), List.of(flags)).toArray(String[]::new));
    }

    private void isRefused(String... texts) {
        List<String> history = cluster.history();
        FakeRun run = apply().fails().says(texts);
        assertThat(run.requests()).noneMatch(call -> call.isWrite() && !call.isDryRun());
        assertThat(cluster.history()).isEqualTo(history);
    }

    private static String settings(String data) {
        return object("v1", "ConfigMap", "settings", "data: {" + data + "}");
    }

    @Test
    void theRandomValueThatWasShownIsAppliedOnceAndTheFileShowsNothing() throws IOException {
        cluster.upgrade(chart(configMap("drawn", "old"))).succeeds();
        AtomicInteger renders = new AtomicInteger();
        String shown = save(
                        chart(release -> List.of(
                                        configMap("drawn", "draw" + renders.incrementAndGet()),
                                        secret("login", "Kq7seventh47")))
                                .withCrds(crd("Widget")),
                        "--password=registry-Pw9")
                .succeeds()
                .stdout();

        assertThat(Files.readString(file, ISO_8859_1))
                .startsWith("deploy plan 1\n")
                .doesNotContain("login", "drawn");
        assertThat(new PlanFile(file, new PlanKey(Map.of("DEPLOY_PLAN_KEY", KEY + "\n")))
                        .read()
                        .settings()
                        .flags())
                .isEmpty();
        FakeRun run = apply().succeeds().says("Plan for r in apps, revision 2").prints("REVISION: 2");

        assertThat(shown).contains(cluster.get("ConfigMap/drawn").text("/data/value"));
        assertThat(run.stderr()).doesNotContain("Kq7seventh47");
        assertThat(cluster.all("CustomResourceDefinition")).hasSize(1);
        isRefused("newer revision: revision 2 is deployed");
    }

    @Test
    void aFirstInstallKeepsItsNamespaceFlagsAndPolicyWhateverApplyIsGiven() throws IOException {
        Path policy = Files.writeString(folder.resolve("policy.yaml"), "resources: [{name: web, allowedFailures: 0}]");
        cluster.setVariable("DEPLOY_POLICY", policy.toString());
        save(chart(deployment("web", "broken")), "--atomic", "--create-namespace", "--namespace=fresh")
                .succeeds();
        Files.delete(policy);
        cluster.setVariable("DEPLOY_SKIP", "Deployment/web");

        apply("--namespace=other").fails().says("made for the namespace fresh");
        cluster.setVariable("HELM_NAMESPACE", "other");
        apply().fails().says("give -n fresh");
        cluster.setVariable("HELM_NAMESPACE", "");
        apply("--timeout=1s").fails().says("apply keeps the flags of its plan");
        apply().fails().says("has been uninstalled due to atomic");

        assertThat(cluster.has("Namespace/fresh")).isTrue();
    }

    @Test
    void aCheckCommandRunsOnlyIfApplyIsGivenIt() {
        Path mark = folder.resolve("mark");
        save(chart(configMap("a", "1")), "--check-command=touch " + mark).succeeds();
        apply("--dry-run").succeeds().says("runs only if it is given to apply too", "1 to create");
        assertThat(cluster.history()).isEmpty();
        apply().succeeds();
        assertThat(mark).doesNotExist();

        save(chart(configMap("a", "2"))).succeeds();
        apply("--check-command=touch " + mark).succeeds();
        assertThat(mark).exists();
    }

    @Test
    void aMissingShortOrWrongKeyAndADamagedOrNewerFileAreRefused() throws IOException {
        save(chart(configMap("a", "1"))).succeeds();
        byte[] whole = Files.readAllBytes(file);
        for (String key : List.of("", "short", "another key of enough length")) {
            cluster.setVariable("DEPLOY_PLAN_KEY", key);
            isRefused("DEPLOY_PLAN_KEY");
        }
        cluster.setVariable("DEPLOY_PLAN_KEY", "");
        assertThat(save(chart()).fails().says("DEPLOY_PLAN_KEY is not set").requests())
                .isEmpty();

        cluster.setVariable("DEPLOY_PLAN_KEY", KEY);
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, 20), new byte[0])) {
            Files.write(file, damaged);
            isRefused("damaged");
        }
        whole["deploy plan ".length()] = '2';
        Files.write(file, whole);
        isRefused("newer format 2");
    }

    @Test
    void aPlanForAnotherClusterIsRefused() {
        try (FakeCluster other = new FakeCluster()) {
            other.setVariable("DEPLOY_PLAN_KEY", KEY);
            other.create(merged(configMap("kube-root-ca.crt", "ca"), "{}"));
            other.plan(chart(configMap("a", "1")), "--out=" + file).succeeds();
        }
        cluster.create(configMap("shifts-the-uids", "1"));
        cluster.create(configMap("kube-root-ca.crt", "ca"));

        isRefused("another cluster");
    }

    @Test
    void aReinstalledReleaseWithTheSameNumberIsAnotherHistory() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        save(chart(configMap("a", "2"))).succeeds();
        cluster.uninstall().succeeds();
        isRefused("uninstalled since");

        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        isRefused("has changed since");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ConfigMap/settings | data: {other: hotfix}  | data.other
            ConfigMap/settings | data: {size: hotfix}   | data.size
            ConfigMap/settings | data: {other: null}    | data.other
            ConfigMap/same     | data: {value: hotfix}  | data.value
            ConfigMap/leaving  | data: {added: by-hand} | data.added
            Secret/login       | data: {password: aG90Zml4MTIz} | data.password
            """)
    void anEditThatWouldBeLostUnseenIsNamed(String object, String edit, String path) {
        cluster.upgrade(chart(
                        settings("size: small, other: a"),
                        configMap("same", "1"),
                        configMap("leaving", "1"),
                        secret("login", "first-pw1")))
                .succeeds();
        save(chart(settings("size: large, other: a"), configMap("same", "1"), secret("login", "second-pw2")))
                .succeeds();

        cluster.edit(object, "kubectl-edit", edit);

        isRefused(object, path, "Nothing was changed");
    }

    @Test
    void aKeyThatIsNamedLikeMetadataIsDataAllTheSame() {
        cluster.upgrade(chart(settings("size: small"))).succeeds();
        save(chart(configMap("a", "1"))).succeeds();

        cluster.edit("ConfigMap/settings", "some-app", "data: {metadata.json: precious}");

        isRefused("ConfigMap/settings", "data.metadata.json");
    }

    @Test
    void aReplicaCountThatForceWouldResetUnseenIsNamed() {
        String web = merged(deployment("web", "v1"), "spec: {replicas: null}");
        cluster.upgrade(chart(web)).succeeds();
        save(chart(web), "--force").succeeds();

        cluster.edit("Deployment/web", "kubectl", "spec: {replicas: 5}");

        isRefused("Deployment/web", "spec.replicas");
    }

    @Test
    void aPlanIsAppliedOnlyUnderItsOwnStorageDriver() {
        cluster.setVariable("HELM_DRIVER", "configmap");
        save(chart(configMap("a", "1"))).succeeds();

        cluster.setVariable("HELM_DRIVER", "");
        isRefused("HELM_DRIVER=configmap");
        cluster.setVariable("HELM_DRIVER", "configmaps");
        apply().succeeds();
    }

    @Test
    void whatIsNotOverwrittenDoesNotSpoilThePlan() {
        cluster.upgrade(chart(
                        deployment("web", "v1"),
                        deployment("leaving", "v1"),
                        settings("size: small"),
                        configMap("gone", "1")))
                .succeeds();
        save(chart(
                        merged(deployment("web", "v2"), "spec: {template: {metadata: {annotations: {new: one}}}}"),
                        settings("size: large"),
                        configMap("gone", "1")))
                .succeeds();

        cluster.edit(
                "Deployment/web",
                "kubectl-rollout",
                "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}");
        cluster.edit(
                "Deployment/leaving",
                "some-controller",
                "{metadata: {annotations: {seen: 'yes'}}, spec: {replicas: 2}}");
        cluster.edit("ConfigMap/settings", "kubectl-edit", "data: {size: large, mine: stays}");
        cluster.delete("ConfigMap/gone");

        apply().succeeds();
        assertThat(cluster.get("ConfigMap/settings").text("/data/mine")).isEqualTo("stays");
    }

    @Test
    void underForceAnAdditionWouldBeLostToo() {
        cluster.upgrade(chart(settings("size: small"))).succeeds();
        save(chart(settings("size: large")), "--force").succeeds();
        cluster.edit("ConfigMap/settings", "some-controller", "metadata: {annotations: {seen: 'yes'}}");
        apply("--dry-run").succeeds();

        cluster.edit("ConfigMap/settings", "some-script", "data: {mine: lost}");

        isRefused("data.mine");
    }

    @Test
    void anObjectThatWasKeptAtTheTimeOfThePlanIsNotDeleted() {
        cluster.upgrade(chart(configMap("old", "1"))).succeeds();
        cluster.edit("ConfigMap/old", "kubectl-annotate", "metadata: {annotations: {helm.sh/resource-policy: keep}}");
        save(chart(configMap("new", "1"))).succeeds();

        cluster.edit("ConfigMap/old", "kubectl-annotate", "metadata: {annotations: {helm.sh/resource-policy: null}}");

        isRefused("ConfigMap/old: it would be deleted");
    }

    @Test
    void aPlanMadeWithReadOnlyRightsIsAppliedAndARefusedOneIsNotSaved() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        save(chart(custom("Unknown", "a"))).fails();
        assertThat(file).doesNotExist();

        cluster.always(call -> call.isWrite() || call.isDryRun(), RequestFault.forbid());
        save(chart(deployment("web", "v2"))).succeeds().prints("may only read");
        cluster.clearFaults();

        apply().succeeds();
        assertThat(cluster.get("Deployment/web").text("/spec/template/spec/containers/0/image"))
                .contains("v2");
    }
}
