package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.recovery.Samples.annotated;
import static deploy.recovery.SweepBench.history;
import static deploy.recovery.SweepBench.isRecord;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Spoils one request of an operation, runs the operation again, and expects the cluster of an undisturbed run.
 * -Dsweep=all takes every case; otherwise the commit picks the sample, or -Dsweep.seed=N does.
 */
class FaultSweepIT {
    private static final boolean ALL = "all".equals(System.getProperty("sweep"));
    private static final int SHARES = ALL ? 4 : 1;
    private static final int SAMPLE = 6;
    private static final long SEED = CommitSeed.get("sweep.seed");
    private static final String EVERY_START = "pre-install,pre-upgrade,pre-rollback,pre-delete";
    private static final String EVERY_END = "post-install,post-upgrade,post-rollback,post-delete";
    private static final Set<String> NEVER_TOUCHED = Set.of("foreign", "moved", "kept");
    private static final List<ApiResource> KINDS =
            List.of(ApiResource.CONFIG_MAPS, ApiResource.SECRETS, ApiResource.DEPLOYMENTS);

    enum Operation {
        FAILING_ATOMIC_UPGRADE,
        UPGRADE,
        ROLLBACK,
        FAILING_ATOMIC_INSTALL,
        INSTALL,
        UNINSTALL
    }

    private record Case(Call call, Fault fault) {
        /** Not by its place in the list, which may differ by a watch from one run to the next. */
        int share() {
            return Math.floorMod(toString().hashCode(), SHARES);
        }
    }

    @RegisterExtension
    final Scenario t = new Scenario();

    private SweepBench bench;
    private Operation operation;
    private String first;
    private String second;
    private String failing;

    /** The whole sweep is dealt out in shares, which run side by side. */
    static Stream<Arguments> shares() {
        return Stream.of(Operation.values())
                .flatMap(operation -> IntStream.range(0, SHARES).mapToObj(share -> Arguments.of(operation, share)));
    }

    @ParameterizedTest
    @MethodSource("shares")
    void afterAFaultAtAnyRequestTheNextRunLeavesWhatAnUndisturbedOneLeaves(Operation swept, int share)
            throws IOException {
        operation = swept;
        writeCharts();
        try (SweepBench opened = new SweepBench(t, KINDS)) {
            bench = opened;
            List<KubeObject> before = setUp();
            Outcome undisturbed = bench.run(command(), Map.of());
            List<KubeObject> expected = bench.objects();
            assertThat(undisturbed.exitCode()).as(undisturbed.output()).isEqualTo(fails() ? 1 : 0);
            assertThat(contents(expected).keySet()).containsExactlyInAnyOrderElementsOf(expectedNames());
            assertSound(before, expected);

            List<Case> cases = chosen(undisturbed.calls(), share);
            List<String> failures = new ArrayList<>();
            int struck = 0;
            for (Case each : cases) {
                StringBuilder transcript = new StringBuilder(operation + " " + each + "\n");
                try {
                    struck += check(each, expected, transcript) ? 1 : 0;
                } catch (AssertionError e) {
                    failures.add(transcript + e.getMessage());
                    t.file("failures.txt", String.join("\n\n", failures));
                }
            }
            System.out.printf(
                    "Swept %s: %d requests, %d cases, %d struck, %d failed%n",
                    operation, undisturbed.calls().size(), cases.size(), struck, failures.size());
            assertThat(failures).isEmpty();
            assertThat(struck).isGreaterThan(cases.size() / 2);
        }
    }

    /** Returns whether the fault struck: a quick run may end before it opens a watch. */
    private boolean check(Case each, List<KubeObject> expected, StringBuilder transcript) {
        List<KubeObject> before = setUp();
        Outcome disturbed = bench.run(command(), Map.of(each.call(), each.fault()));
        transcript.append(disturbed.output());
        if (each.fault().passes()) {
            List<KubeObject> after = bench.objects();
            assertThat(disturbed.exitCode()).isEqualTo(fails() ? 1 : 0);
            assertThat(contents(after)).isEqualTo(contents(expected));
            assertThat(history(after)).isEqualTo(history(expected));
        }
        Outcome again = bench.runAgain(command());
        transcript.append("--- again\n").append(again.output());
        List<KubeObject> after = bench.objects();
        assertThat(again.exitCode()).isEqualTo(fails() ? 1 : 0);
        assertThat(contents(comparable(after, each))).isEqualTo(contents(comparable(expected, each)));
        assertSound(before, after);
        return disturbed.calls().contains(each.call());
    }

    /** As in Helm, a release is removed even if a delete hook is refused, and no run then comes back for that hook. */
    private List<KubeObject> comparable(List<KubeObject> objects, Case each) {
        boolean excused = removes() && each.fault() == Fault.REFUSED;
        return objects.stream()
                .filter(object -> !(excused
                        && object.name().startsWith("hook-")
                        && (each.call().line().contains(object.name())
                                || each.call().line().startsWith("POST"))))
                .toList();
    }

    private void assertSound(List<KubeObject> before, List<KubeObject> after) {
        List<String> history = history(after);
        if (removes()) {
            assertThat(history).isEmpty();
        } else {
            assertThat(history).containsOnlyOnce("deployed").endsWith("deployed");
            assertThat(history).isSubsetOf("deployed", "superseded", "failed");
        }
        assertThat(after).containsAll(named(before, NEVER_TOUCHED));
        if (operation != Operation.ROLLBACK) {
            assertThat(after.stream().map(KubeObject::uid))
                    .containsAll(named(before, Set.of("adopted")).stream()
                            .map(KubeObject::uid)
                            .toList());
        }
    }

    /** A read or a dry run has no effect, so "after" would only repeat "before". */
    private static List<Case> chosen(List<Call> calls, int share) {
        List<Case> cases = calls.stream()
                .sorted(Comparator.comparing(Call::line).thenComparing(Call::repeat))
                .flatMap(call -> Stream.of(Fault.values())
                        .filter(fault -> fault != Fault.CANCELLED)
                        .filter(fault -> call.writes() || !fault.takesEffect())
                        .map(fault -> new Case(call, fault)))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(cases, new Random(SEED));
        return ALL
                ? cases.stream().filter(each -> each.share() == share).toList()
                : cases.stream()
                        .filter(each -> each.call().writes())
                        .limit(SAMPLE)
                        .toList();
    }

    private void writeCharts() throws IOException {
        String hooks = hook("hook-start", EVERY_START, "hook-succeeded") + "---\n"
                + hook("hook-end", EVERY_END, "before-hook-creation");
        String kept = annotated(configMap("kept", "1"), "helm.sh/resource-policy: keep");
        String pruned = Samples.secret("pruned");
        first = t.chart(hooks, configMap("changed", "1"), idle("old"), kept, pruned, configMap("moved", "1"))
                .toString();
        String next = String.join("---\n", hooks, configMap("changed", "2"), idle("new"), configMap("adopted", "ours"));
        second = t.chart(next).toString();
        failing = t.chart(next, Samples.FAILS_LAST).toString();
    }

    /** Returns what is there when the operation starts. */
    private List<KubeObject> setUp() {
        bench.empty();
        bench.create(configMap("foreign", "theirs") + "---\n" + configMap("adopted", "theirs"));
        if (operation != Operation.INSTALL && operation != Operation.FAILING_ATOMIC_INSTALL) {
            given(upgrade(first));
            bench.giveToAnotherRelease("moved");
        }
        if (operation == Operation.ROLLBACK) {
            given(upgrade(second));
        }
        return bench.objects();
    }

    private void given(List<String> words) {
        Outcome outcome = bench.run(words, Map.of());
        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    }

    private List<String> command() {
        return switch (operation) {
            case INSTALL, UPGRADE -> upgrade(second);
            case FAILING_ATOMIC_INSTALL, FAILING_ATOMIC_UPGRADE ->
                List.of("upgrade", "--install", "r", failing, "--take-ownership", "--atomic");
            case ROLLBACK -> List.of("rollback", "r", "1", "--wait");
            case UNINSTALL -> List.of("uninstall", "r", "--ignore-not-found", "--wait");
        };
    }

    private List<String> expectedNames() {
        String names = switch (operation) {
            case INSTALL -> "foreign adopted hook-end changed new";
            case FAILING_ATOMIC_INSTALL -> "foreign adopted hook-end";
            case UPGRADE -> "foreign adopted hook-end kept moved changed new";
            case FAILING_ATOMIC_UPGRADE -> "foreign adopted hook-end kept moved changed old pruned";
            case ROLLBACK -> "foreign hook-end kept moved changed old pruned";
            case UNINSTALL -> "foreign adopted hook-end kept moved";
        };
        return List.of(names.split(" "));
    }

    private boolean fails() {
        return operation == Operation.FAILING_ATOMIC_INSTALL || operation == Operation.FAILING_ATOMIC_UPGRADE;
    }

    private boolean removes() {
        return operation == Operation.FAILING_ATOMIC_INSTALL || operation == Operation.UNINSTALL;
    }

    private static List<String> upgrade(String chart) {
        return List.of("upgrade", "--install", "r", chart, "--take-ownership", "--wait");
    }

    private static Map<String, String> contents(List<KubeObject> objects) {
        Map<String, String> contents = new TreeMap<>();
        objects.stream()
                .filter(object -> !isRecord(object))
                .forEach(object -> contents.put(
                        object.name(),
                        object.labels()
                                + object.annotation("meta.helm.sh/release-name")
                                + object.at("/data")
                                + object.at("/spec")));
        return contents;
    }

    private static List<KubeObject> named(List<KubeObject> objects, Set<String> names) {
        return objects.stream().filter(object -> names.contains(object.name())).toList();
    }

    /** It is watched like any workload, and needs no time to start. */
    private static String idle(String name) {
        return Samples.workload(name, 0, "", "");
    }

    private static String hook(String name, String events, String policy) {
        return annotated(configMap(name, "1"), "helm.sh/hook: '" + events + "', helm.sh/hook-delete-policy: " + policy);
    }
}
