package deploy.recovery;

import static deploy.recovery.MultiWrite.NAME;
import static deploy.recovery.MultiWrite.REPLICAS;
import static deploy.recovery.SweepBench.history;
import static deploy.recovery.SweepBench.isRecord;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Scenario;
import deploy.fake.CommitSeed;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.recovery.FaultyWire.Call;
import deploy.recovery.SweepBench.Outcome;
import deploy.util.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Cancels or kills an upgrade at one of its writes, around an operation that takes several, and then runs any kind of
 * command. -Dsweep=all takes every case; otherwise the commit picks the sample, or -Dsweep.seed=N does.
 * -Dsweep.only=REGEX narrows the choice to the cases whose description has a match.
 */
class MultiWriteSweepIT {
    private static final boolean ALL = "all".equals(System.getProperty("sweep"));
    private static final Pattern ONLY = Pattern.compile(System.getProperty("sweep.only", ""));
    private static final int SHARES = ALL ? 2 : 1;
    private static final int SAMPLE = 2;
    private static final long SEED = CommitSeed.get("sweep.seed");
    private static final Duration SETTLING = Duration.ofSeconds(20);
    private static final String STORED_OPERATION = "/data/deploy-operation";
    private static final String PVC = "PersistentVolumeClaim";
    private static final ApiResource STATEFUL_SETS =
            new ApiResource("apps/v1", "StatefulSet", "statefulsets", true, true);
    private static final List<ApiResource> KINDS = List.of(
            ApiResource.AUTOSCALERS,
            STATEFUL_SETS,
            ApiResource.DEPLOYMENTS,
            ApiResource.REPLICA_SETS,
            ApiResource.CONTROLLER_REVISIONS,
            ApiResource.PODS,
            ApiResource.PVCS,
            ApiResource.SERVICES,
            ApiResource.CONFIG_MAPS,
            ApiResource.SECRETS);

    private enum FollowUp {
        SAME_UPGRADE,
        UPGRADE_BACK,
        ROLLBACK,
        UNINSTALL
    }

    private record Case(MultiWrite operation, Call call, Fault fault, FollowUp followUp) {
        @Override
        public String toString() {
            return "%s %s at %s #%d, then %s".formatted(operation, fault, call.line(), call.repeat(), followUp);
        }
    }

    @RegisterExtension
    final Scenario t = new Scenario();

    private SweepBench bench;
    private StandInNode node;
    private MultiWrite operation;
    private String oldChart;
    private String newChart;
    private Map<String, String> oldContents;
    private Map<String, String> newContents;

    /** The whole sweep is dealt out in shares, which run side by side. */
    static Stream<Arguments> shares() {
        return Stream.of(MultiWrite.values())
                .flatMap(operation -> IntStream.range(0, SHARES).mapToObj(share -> Arguments.of(operation, share)));
    }

    @ParameterizedTest
    @MethodSource("shares")
    void afterACancelOrAKillAtAnyWriteEveryCommandSucceedsAndNothingIsLost(MultiWrite swept, int share)
            throws Exception {
        if (swept.hasPvcs()) {
            t.assumeKubernetes(27, "persistentVolumeClaimRetentionPolicy");
        } else if (swept == MultiWrite.RECREATE_CONFIG_MAP) {
            t.assumeKubernetes(19, "an immutable ConfigMap");
        }
        operation = swept;
        // The server gives out the lowest 256 addresses last.
        String address = "10.96.0." + (240 + share);
        oldChart = t.chart(operation.chart(false, t.namespace(), address)).toString();
        newChart = t.chart(operation.chart(true, t.namespace(), address)).toString();
        try (SweepBench openedBench = new SweepBench(t, KINDS);
                StandInNode openedNode = new StandInNode(openedBench, t.namespace())) {
            bench = openedBench;
            node = openedNode;
            List<Call> writes = undisturbedWrites();
            List<Case> cases = chosen(writes, share);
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
            System.out.printf(
                    "Swept %s: %d writes, %d cases, %d failed%n",
                    operation, writes.size(), cases.size(), failures.size());
            assertThat(failures).isEmpty();
        }
    }

    /** Also notes what each chart leaves in the cluster. */
    private List<Call> undisturbedWrites() throws IOException, InterruptedException {
        List<KubeObject> before = setUp();
        Outcome outcome = succeeds(bench.run(command(FollowUp.SAME_UPGRADE), Map.of()));
        List<KubeObject> after = eventually(objects -> {
            assertPvcsSurvive(before, objects);
            assertPodsAreOwned(objects);
            assertRecords(objects, FollowUp.SAME_UPGRADE);
            assertThat(subject(objects).isPresent()).as(outcome.output()).isEqualTo(operation.hasSuccessor());
            assertThat(uids(objects))
                    .doesNotContain(subject(before).orElseThrow().uid());
        });
        oldContents = contents(before);
        newContents = contents(after);
        assertThat(newContents).isNotEqualTo(oldContents);
        return outcome.calls().stream().filter(Call::writes).toList();
    }

    private List<Case> chosen(List<Call> writes, int share) {
        List<Case> cases = new ArrayList<>();
        for (Call call : writes) {
            for (Fault fault : List.of(Fault.CANCELLED, Fault.KILLED_BEFORE, Fault.KILLED_AFTER)) {
                for (FollowUp followUp : FollowUp.values()) {
                    cases.add(new Case(operation, call, fault, followUp));
                }
            }
        }
        cases.removeIf(each -> !ONLY.matcher(each.toString()).find()
                || Math.floorMod(each.toString().hashCode(), SHARES) != share);
        cases.sort(Comparator.comparing(Case::toString));
        Collections.shuffle(cases, new Random(SEED + operation.name().hashCode()));
        return ALL ? cases : cases.stream().limit(SAMPLE).toList();
    }

    private void check(Case each, StringBuilder transcript) throws IOException, InterruptedException {
        List<KubeObject> before = setUp();
        Outcome disturbed = bench.run(command(FollowUp.SAME_UPGRADE), Map.of(each.call(), each.fault()));
        transcript.append(disturbed.output());
        assertThat(disturbed.calls()).as("the requests made").contains(each.call());
        List<KubeObject> between = bench.objects();

        transcript.append("--- " + each.followUp() + "\n");
        Outcome followUp = bench.runAgain(command(each.followUp()));
        transcript.append(followUp.output());
        assertThat(followUp.exitCode()).as("the exit code").isZero();
        eventually(after -> {
            if (each.followUp() != FollowUp.UNINSTALL || !operation.uninstallMayDeletePvcs()) {
                assertPvcsSurvive(before, after);
            }
            assertPodsAreOwned(after);
            if (each.followUp() != FollowUp.UNINSTALL && operation.keepsItsPods()) {
                assertThat(uids(ofKind("Pod", after))).as("the pods").isEqualTo(uids(ofKind("Pod", before)));
            }
            assertContents(contents(after), each.followUp());
            assertRecords(after, each.followUp());
        });
        assertInterruptedWell(between, each.fault());
    }

    /**
     * A signal waits for the operation to end. A kill in the middle leaves it in the pending record, unless it is a
     * hook's, which the next upgrade or rollback makes from its own chart.
     */
    private void assertInterruptedWell(List<KubeObject> objects, Fault fault) {
        boolean halfDone = operation.hasSuccessor()
                && subject(objects).filter(found -> !found.isTerminating()).isEmpty();
        if (fault == Fault.CANCELLED) {
            assertThat(halfDone).as("deleted and not replaced, after a cancel").isFalse();
            assertThat(history(objects)).isSubsetOf("deployed", "superseded", "failed");
            assertThat(storingAnOperation(objects))
                    .as("stored operations, after a cancel")
                    .isEmpty();
        } else if (halfDone && operation != MultiWrite.REPLACE_HOOK) {
            assertThat(storingAnOperation(objects))
                    .as("stored operations, after a kill")
                    .hasSize(1);
        }
    }

    /** A PVC whose owner is a pod, or has gone, is as good as lost. */
    private static void assertPvcsSurvive(List<KubeObject> before, List<KubeObject> after) {
        List<KubeObject> pvcs = ofKind(PVC, after);
        assertThat(uids(pvcs)).as("the PVCs").isEqualTo(uids(ofKind(PVC, before)));
        for (KubeObject pvc : pvcs) {
            assertThat(pvc.text("/status/phase")).as("the phase of %s", pvc).isEqualTo("Bound");
            assertThat(pvc.items("/metadata/ownerReferences").stream().map(owner -> Json.text(owner, "/uid")))
                    .as("the owners of %s", pvc)
                    .isSubsetOf(uids(ofKind("StatefulSet", after)));
        }
    }

    /** Each workload has kept its replica count, and nothing that a workload makes is left without one. */
    private static void assertPodsAreOwned(List<KubeObject> objects) {
        List<KubeObject> workloads = ofKind("Deployment|StatefulSet", objects);
        for (KubeObject workload : workloads) {
            assertThat(workload.number("/spec/replicas", 0))
                    .as("the replicas of %s", workload)
                    .isEqualTo(REPLICAS);
        }
        for (KubeObject made : ofKind("Pod|ReplicaSet|ControllerRevision", objects)) {
            assertThat(made.controller()).as("the owner of %s", made).isIn(uids(objects));
        }
        assertThat(ofKind("Pod", objects)).hasSize(REPLICAS * workloads.size());
    }

    private void assertContents(Map<String, String> contents, FollowUp followUp) {
        if (followUp == FollowUp.UNINSTALL) {
            // As under Helm, a hook's object and a StatefulSet's PVCs outlive the release.
            assertThat(contents.keySet().stream().filter(id -> !id.startsWith(PVC)))
                    .isSubsetOf(operation == MultiWrite.REPLACE_HOOK ? List.of("ConfigMap/" + NAME) : List.of());
        } else if (followUp == FollowUp.SAME_UPGRADE) {
            assertThat(contents).isEqualTo(newContents);
        } else if (operation == MultiWrite.GROW_STATEFUL_SET) {
            // A disk cannot shrink. Either the template and every PVC have grown, or at most some PVCs have.
            Map<String, String> atOldSizes = new TreeMap<>(contents);
            atOldSizes.replaceAll((id, content) ->
                    id.startsWith(PVC) && content.equals(newContents.get(id)) ? oldContents.get(id) : content);
            if (!atOldSizes.equals(oldContents)) {
                assertThat(contents).isEqualTo(newContents);
            }
        } else {
            assertThat(contents).isEqualTo(oldContents);
        }
    }

    private static void assertRecords(List<KubeObject> objects, FollowUp followUp) {
        if (followUp == FollowUp.UNINSTALL) {
            assertThat(history(objects)).isEmpty();
        } else {
            assertThat(history(objects))
                    .containsOnlyOnce("deployed")
                    .endsWith("deployed")
                    .isSubsetOf("deployed", "superseded", "failed");
            assertThat(storingAnOperation(objects)).as("stored operations").isEmpty();
        }
    }

    /** Returns what is there when the upgrade starts. */
    private List<KubeObject> setUp() throws IOException, InterruptedException {
        bench.empty();
        int pvcs = operation.hasPvcs() ? REPLICAS : 0;
        if (pvcs > 0) {
            node.offerVolumes(pvcs);
            eventually(unused -> assertThat(node.volumesAreAvailable()).isTrue());
        }
        succeeds(bench.run(command(FollowUp.UPGRADE_BACK), Map.of()));
        if (operation.isAutoscaled()) {
            bench.scale(subject(bench.objects()).orElseThrow(), REPLICAS);
        }
        return eventually(objects -> {
            assertPodsAreOwned(objects);
            assertThat(ofKind("Deployment|StatefulSet", objects))
                    .allMatch(workload -> workload.number("/status/readyReplicas", 0) == REPLICAS);
            assertThat(ofKind(PVC, objects))
                    .hasSize(pvcs)
                    .allMatch(pvc -> pvc.text("/status/phase").equals("Bound"))
                    .allMatch(pvc ->
                            pvc.items("/metadata/ownerReferences").isEmpty() != operation.uninstallMayDeletePvcs());
        });
    }

    private List<String> command(FollowUp command) {
        List<String> words = new ArrayList<>(
                switch (command) {
                    case SAME_UPGRADE -> List.of("upgrade", "--install", "r", newChart);
                    case UPGRADE_BACK -> List.of("upgrade", "--install", "r", oldChart);
                    case ROLLBACK -> List.of("rollback", "r", "1");
                    case UNINSTALL -> List.of("uninstall", "r");
                });
        words.add("--wait");
        if (command != FollowUp.UNINSTALL) {
            words.addAll(operation.flags());
        }
        return words;
    }

    /** The controllers and the garbage collector act after the command has ended. */
    private List<KubeObject> eventually(Consumer<List<KubeObject>> assertions) throws InterruptedException {
        Instant deadline = Instant.now().plus(SETTLING);
        for (long pause = 50; ; pause = Math.min(2 * pause, 1000)) {
            List<KubeObject> objects = bench.objects();
            try {
                assertions.accept(objects);
                return objects;
            } catch (AssertionError e) {
                if (Instant.now().isAfter(deadline)) {
                    throw e;
                }
            }
            Thread.sleep(pause);
        }
    }

    private static Outcome succeeds(Outcome outcome) {
        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
        return outcome;
    }

    private Optional<KubeObject> subject(List<KubeObject> objects) {
        return ofKind(operation.kind, objects).stream()
                .filter(object -> object.name().equals(NAME))
                .findFirst();
    }

    /** What the charts decide, without the volume that a PVC happens to get. */
    private static Map<String, String> contents(List<KubeObject> objects) {
        Map<String, String> contents = new TreeMap<>();
        for (KubeObject object : objects) {
            if (!isRecord(object) && !object.kind().matches("Pod|ReplicaSet|ControllerRevision")) {
                contents.put(
                        object.kind() + "/" + object.name(),
                        object.labels()
                                + object.annotation("meta.helm.sh/release-name")
                                + object.at("/data")
                                + object.at("/spec").toString().replaceAll("\"volumeName\":\"[^\"]*\"", "")
                                + (object.isTerminating() ? " terminating" : ""));
            }
        }
        return contents;
    }

    private static List<KubeObject> storingAnOperation(List<KubeObject> objects) {
        return objects.stream()
                .filter(object ->
                        isRecord(object) && !object.at(STORED_OPERATION).isMissingNode())
                .toList();
    }

    private static List<KubeObject> ofKind(String kinds, List<KubeObject> objects) {
        return objects.stream().filter(object -> object.kind().matches(kinds)).toList();
    }

    /** Of those that are not terminating. */
    private static List<String> uids(List<KubeObject> objects) {
        return objects.stream()
                .filter(object -> !object.isTerminating())
                .map(KubeObject::uid)
                .toList();
    }
}
