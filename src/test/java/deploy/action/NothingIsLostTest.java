package deploy.action;

import static deploy.fake.ApiCall.nth;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.inNamespace;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.model.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Whatever charts, failures, kills, retries and rollbacks come, only --delete-data or an uninstall loses anything. */
class NothingIsLostTest {
    private static final List<String> FLAGS =
            List.of("--wait", "--atomic", "--atomic", "--cleanup-on-fail", "--force", "--recreate-on-immutable");

    @Property(tries = 60, seed = "20261231", shrinking = ShrinkingMode.OFF)
    void noBoundClaimPasswordOrForeignObjectDisappears(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, String> precious = new HashMap<>();
        Set<String> passwords = new HashSet<>();
        List<FakeRun> runs = new ArrayList<>();
        try (FakeCluster cluster = new FakeCluster()) {
            for (int step = 0; step < 7; step++) {
                if (random.nextInt(4) == 0) {
                    cluster.always(
                            nth(1 + random.nextInt(8), ApiCall::isWrite),
                            random.nextBoolean()
                                    ? RequestFault.kill()
                                    : RequestFault.kill().afterTakingEffect());
                }
                runs.add(
                        switch (random.nextInt(8)) {
                            case 0 -> cluster.rollback("--timeout=2s");
                            case 1 -> cluster.rollback(String.valueOf(1 + random.nextInt(step + 1)), "--timeout=2s");
                            default ->
                                cluster.upgrade(
                                        randomChart(random),
                                        FLAGS.get(random.nextInt(FLAGS.size())),
                                        "--history-max=" + (1 + random.nextInt(4)),
                                        "--timeout=2s");
                        });
                cluster.clearFaults();

                precious.forEach((ref, uid) -> assertThat(cluster.find(ref)
                                .filter(object -> !object.isTerminating())
                                .map(KubeObject::uid))
                        .as("%s after %s", ref, runs)
                        .contains(uid));
                passwords.forEach(secret -> assertThat(cluster.find("Secret/" + secret)
                                .map(found -> found.text("/data/password"))
                                .orElse(""))
                        .as("the password in %s after %s", secret, runs)
                        .isNotEmpty());
                assertThat(runs.get(step).stderr()).doesNotContain("internal error");

                addOthersObjects(cluster, random, precious);
                notePrecious(cluster, precious, passwords);
            }
        }
    }

    private static FakeChart randomChart(Random random) {
        List<String> objects = new ArrayList<>(List.of(deployment("web", random.nextInt(3) == 0 ? "broken" : "v1")));
        switch (random.nextInt(5)) {
            case 0, 1 -> objects.add(reading("login", "password", mounting("data", deployment("db", "v1"))));
            case 2 -> objects.add(reading("admin", "password", statefulSet("store", "v1")));
            case 3 ->
                objects.add(reading(
                        "admin",
                        "password",
                        merged(
                                statefulSet("store", "v1"),
                                "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}")));
            default -> {}
        }
        for (String name : List.of("login", "admin")) {
            switch (random.nextInt(4)) {
                case 0, 1 -> objects.add(merged(secret(name, "sesame"), "stringData: {token: abcd}"));
                case 2 -> objects.add(object("v1", "Secret", name, "stringData: {token: abcd}"));
                default -> {}
            }
        }
        for (String object : List.of(claim("data"), namespace("team"), crd("Widget"))) {
            switch (random.nextInt(5)) {
                case 0, 1, 2 -> objects.add(object);
                case 3 -> objects.add(hook(random.nextBoolean() ? "pre-install" : "pre-install,pre-upgrade", object));
                default -> {}
            }
        }
        if (objects.contains(crd("Widget")) && random.nextBoolean()) {
            objects.add(custom("Widget", "w"));
        }
        if (random.nextInt(8) == 0) {
            objects.add(hook("pre-install,pre-upgrade,post-upgrade", job("task", "broken")));
        }
        return chart(objects.toArray(String[]::new));
    }

    private static void addOthersObjects(FakeCluster cluster, Random random, Map<String, String> precious) {
        BiConsumer<String, String> add = (ref, object) -> {
            if (random.nextBoolean() && !cluster.has(ref)) {
                cluster.create(object);
                precious.put(ref, cluster.get(ref).uid());
            }
        };
        cluster.find("Namespace/team")
                .ifPresent(team -> add.accept("ConfigMap/team/theirs", inNamespace("team", configMap("theirs", "1"))));
        cluster.find("CustomResourceDefinition/widgets.example.com")
                .ifPresent(crd -> add.accept("Widget/theirs", custom("Widget", "theirs")));
        cluster.find("Widget/w")
                .ifPresent(widget -> add.accept(
                        "PersistentVolumeClaim/owned",
                        merged(
                                claim("owned"),
                                "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: w, uid: '%s'}]}"
                                        .formatted(widget.uid()))));
    }

    /** A password counts once a pod has had it together with a bound claim. */
    private static void notePrecious(FakeCluster cluster, Map<String, String> precious, Set<String> passwords) {
        cluster.all("PersistentVolumeClaim")
                .forEach(claim -> precious.put("PersistentVolumeClaim/" + claim.name(), claim.uid()));
        for (KubeObject pod : cluster.all("Pod")) {
            String secret = pod.text("/spec/containers/0/env/0/valueFrom/secretKeyRef/name");
            if (cluster.has("PersistentVolumeClaim/" + pod.text("/spec/volumes/0/persistentVolumeClaim/claimName"))
                    && cluster.find("Secret/" + secret)
                            .filter(found -> !found.text("/data/password").isEmpty())
                            .isPresent()) {
                passwords.add(secret);
            }
        }
    }
}
