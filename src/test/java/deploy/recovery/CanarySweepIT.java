package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.recovery.SweepBench.history;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Scenario;
import deploy.fake.CommitSeed;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.recovery.FaultyWire.Call;
import deploy.recovery.SweepBench.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spoils one request of an upgrade with a canary and a check, and runs it again. -Dsweep=all takes every case; otherwise
 * the commit picks the sample, or -Dsweep.seed=N does. -Dsweep.only=REGEX narrows the choice.
 */
class CanarySweepIT {
    private static final boolean ALL = "all".equals(System.getProperty("sweep"));
    private static final Pattern ONLY = Pattern.compile(System.getProperty("sweep.only", ""));
    private static final int SAMPLE = 3;
    private static final long SEED = CommitSeed.get("sweep.seed");
    private static final List<ApiResource> KINDS = List.of(
            ApiResource.DEPLOYMENTS,
            ApiResource.REPLICA_SETS,
            ApiResource.PODS,
            ApiResource.SERVICES,
            ApiResource.CONFIG_MAPS,
            ApiResource.SECRETS);

    private record Case(Call call, Fault fault) {}

    @RegisterExtension
    final Scenario t = new Scenario();

    private SweepBench bench;
    private List<String> install;
    private List<String> upgrade;
    private boolean works;

    @ParameterizedTest
    @ValueSource(strings = {"2", "errors"})
    void aBadVersionNeverServesAndTheNextRunLeavesNoCanary(String tag) throws IOException {
        works = !tag.equals("errors");
        install = List.of("install", "r", chart("1"));
        upgrade = List.of("upgrade", "r", chart(tag), "--atomic", "--canary=100ms", "--check=service/web/");
        try (SweepBench opened = new SweepBench(t, KINDS);
                StandInNode unused = new StandInNode(opened, t.namespace())) {
            bench = opened;
            setUp();
            Outcome undisturbed = bench.run(upgrade, Map.of());
            assertEndsWell(undisturbed);
            List<Case> cases = chosen(undisturbed.calls());
            List<String> failures = new ArrayList<>();
            for (Case each : cases) {
                StringBuilder transcript = new StringBuilder("=== " + each + "\n");
                try {
                    check(each, transcript);
                } catch (AssertionError e) {
                    failures.add(transcript + e.getMessage());
                    t.file("failures.txt", String.join("\n\n", failures));
                }
            }
            System.out.printf("Swept the canary of :%s: %d cases, %d failed%n", tag, cases.size(), failures.size());
            assertThat(cases).isNotEmpty();
            assertThat(failures).isEmpty();
        }
    }

    private void check(Case each, StringBuilder transcript) {
        setUp();
        Outcome disturbed = bench.run(upgrade, Map.of(each.call(), each.fault()));
        transcript.append(disturbed.output());
        if (each.fault().passes()) {
            assertEndsWell(disturbed);
        } else if (!works) {
            assertThat(disturbed.exitCode()).isNotZero();
            assertRuns("1");
        }
        Outcome again = bench.runAgain(upgrade);
        transcript.append("--- again\n").append(again.output());
        assertEndsWell(again);
    }

    private void assertEndsWell(Outcome outcome) {
        assertThat(outcome.exitCode()).as(outcome.output()).isEqualTo(works ? 0 : 1);
        assertRuns(works ? "2" : "1");
        List<KubeObject> objects = bench.objects();
        assertThat(objects)
                .filteredOn(object -> !object.isTerminating())
                .noneMatch(object -> object.name().contains("canary"));
        assertThat(history(objects)).containsOnlyOnce("deployed").isSubsetOf("deployed", "superseded", "failed");
    }

    /** The generation shows that a bad version was not applied even for a moment. */
    private void assertRuns(String version) {
        KubeObject deployment = bench.cluster()
                .get(ApiResource.DEPLOYMENTS, t.namespace(), "web")
                .orElseThrow();
        assertThat(deployment.text("/spec/template/spec/containers/0/image")).endsWith(":" + version);
        assertThat(works || deployment.generation() == 1).isTrue();
        assertThat(bench.cluster()
                        .get(ApiResource.CONFIG_MAPS, t.namespace(), "settings")
                        .orElseThrow()
                        .text("/data/value"))
                .isEqualTo(version);
    }

    /** The other sweeps have the requests that every upgrade makes. */
    private static List<Case> chosen(List<Call> calls) {
        List<Case> cases = new ArrayList<>();
        for (Call call : calls.stream()
                .sorted(Comparator.comparing(Call::line).thenComparing(Call::repeat))
                .toList()) {
            if (call.writes() || call.line().matches(".*(canary|portforward|/services\\b|/pods\\b).*")) {
                Stream.of(Fault.values())
                        .filter(fault -> call.writes() || !fault.takesEffect())
                        .forEach(fault -> cases.add(new Case(call, fault)));
            }
        }
        cases.removeIf(each -> !ONLY.matcher(each.toString()).find());
        Collections.shuffle(cases, new Random(SEED));
        return ALL ? cases : cases.stream().limit(SAMPLE).toList();
    }

    private void setUp() {
        bench.empty();
        Outcome outcome = bench.run(install, Map.of());
        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    }

    private String chart(String tag) throws IOException {
        String container = "envFrom: [{configMapRef: {name: settings}}], readinessProbe: {tcpSocket: {port: 80}},";
        String workload =
                Samples.workload("web", 1, StandInNode.POD_FIELDS, container).replace(":1'", ":" + tag + "'");
        return t.chart(
                        workload,
                        configMap("settings", tag),
                        Samples.service("web", "selector: {app: web}, ports: [{port: 80}]"))
                .toString();
    }
}
