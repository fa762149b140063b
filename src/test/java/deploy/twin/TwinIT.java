package deploy.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import deploy.e2e.Helm;
import deploy.e2e.Scenario;
import deploy.fake.CommitSeed;
import deploy.kube.Transport;
import deploy.kube.config.Connection;
import deploy.kube.config.KubeOptions;
import deploy.twin.HistoryPlayer.Disagreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Helm 3 is the floor. Random histories are played by deploy in one namespace and by Helm 3 in its twin. After each
 * command they must agree on the exit code, the objects and the hooks that ran, but for each {@link Departure}.
 *
 * <p>The sample changes with the commit. {@code -Dtwin.histories=200 -Dtwin.seed=N} plays the seeds from N on. With
 * {@code -Dtwin.histories=1}, a failing history is also cut down to the steps that it needs.
 */
class TwinIT {
    private static final int SAMPLE = 14;
    /** The sample is taken from the histories from here on, which have all agreed, so that a failure is the commit's own. */
    private static final int FIRST_KNOWN_SEED = 301;

    private static final int KNOWN_HISTORIES = 200;

    private static final int HISTORIES = Integer.getInteger("twin.histories", SAMPLE);

    /** Helm polls every two seconds, so there are more pairs than cores. */
    private static final int NAMESPACE_PAIRS = Math.min(HISTORIES, 4);

    private static final String WIDGET_CRD = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: widgets.%1$s}
            spec:
              group: %1$s
              scope: Namespaced
              names: {kind: Widget, plural: widgets}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """.formatted(TwinNamespace.WIDGET_GROUP);

    private interface Replay {
        Optional<Disagreement> play(List<HistoryStep> steps) throws Exception;
    }

    @RegisterExtension
    final Scenario t = new Scenario();

    private final AtomicInteger started = new AtomicInteger();
    private final Map<Long, String> failures = new ConcurrentSkipListMap<>();
    private final Map<Departure, Integer> departures = new ConcurrentSkipListMap<>();

    @Test
    void deployAgreesWithHelm3() throws Exception {
        t.assumeKubernetes(24, "a namespace without token Secrets");
        assumeTrue(
                t.minorVersionOf(Helm.HELM3) >= 19,
                "deploy follows Helm 3.19, and older ones clean up hooks differently");
        long seed = Long.getLong(
                "twin.seed", FIRST_KNOWN_SEED + CommitSeed.get("twin.sample") % (KNOWN_HISTORIES - SAMPLE));
        String crd = "crd/widgets." + TwinNamespace.WIDGET_GROUP;
        t.deleteAfterwards(crd);
        t.create(WIDGET_CRD);
        t.kubectl("wait", "--for=condition=Established", crd);
        Programs programs = new Programs(t.folder());
        KubeOptions defaults = new KubeOptions("", "", "", "", "", "", "", List.of(), "", false);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Transport transport = Connection.open(defaults, programs.environment())) {
            List<Callable<Void>> workers = new ArrayList<>();
            for (int pair = 0; pair < NAMESPACE_PAIRS; pair++) {
                TwinNamespace helm = namespace(transport, "helm-" + pair);
                TwinNamespace deploy = namespace(transport, "deploy-" + pair);
                workers.add(() -> {
                    playFrom(
                            seed,
                            steps -> new HistoryPlayer(programs, helm, deploy, t.folder(), this::count).play(steps));
                    return null;
                });
            }
            for (Future<Void> worker : threads.invokeAll(workers)) {
                worker.get();
            }
        } finally {
            threads.shutdownNow();
        }
        System.out.println("Departures seen: " + departures);
        assertThat(failures)
                .withFailMessage(() -> failures.size() + " of " + HISTORIES + " histories disagree\n\n"
                        + String.join("\n", failures.values()))
                .isEmpty();
    }

    private void playFrom(long firstSeed, Replay replay) throws Exception {
        for (int i = started.getAndIncrement(); i < HISTORIES; i = started.getAndIncrement()) {
            long seed = firstSeed + i;
            Optional<Disagreement> found = replay.play(HistoryGenerator.generate(seed));
            if (found.isPresent()) {
                failures.put(seed, describe(seed, HISTORIES == 1 ? shrink(found.get(), replay) : found.get()));
            }
        }
    }

    /** Drops each step without which the first problem stays the same. */
    private static Disagreement shrink(Disagreement found, Replay replay) throws Exception {
        Disagreement smallest = found;
        for (int i = found.steps().size() - 2; i >= 0; i--) {
            List<HistoryStep> fewer = new ArrayList<>(smallest.steps());
            fewer.remove(Math.min(i, fewer.size() - 1));
            smallest = replay.play(fewer)
                    .filter(other ->
                            other.problems().get(0).equals(found.problems().get(0)))
                    .orElse(smallest);
        }
        return smallest;
    }

    private static String describe(long seed, Disagreement disagreement) {
        StringBuilder text = new StringBuilder("=== -Dtwin.histories=1 -Dtwin.seed=" + seed + "\n");
        disagreement.problems().forEach(problem -> text.append("  ! " + problem + "\n"));
        disagreement.steps().forEach(step -> text.append("  > " + step + "\n"));
        return text + "  In Helm's namespace:\n"
                + disagreement.turn().helm().result().output().indent(4) + "  In deploy's namespace:\n"
                + disagreement.turn().deploy().result().output().indent(4);
    }

    private void count(Departure departure) {
        departures.merge(departure, 1, Integer::sum);
    }

    private TwinNamespace namespace(Transport transport, String suffix) throws Exception {
        String name = t.namespace() + "-" + suffix;
        t.deleteAfterwards("namespace/" + name);
        t.kubectl("create", "namespace", name);
        return new TwinNamespace(transport, name);
    }
}
