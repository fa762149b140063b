package deploy.action;

import static deploy.fake.ApiCall.nth;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spoils each request of a command in turn in a way that no code expects. */
class UnexpectedFailureTest {
    private static final FakeChart FIRST = chart(deployment("web", "v1"), configMap("a", "1"), configMap("old", "1"));

    enum Surprise {
        EMPTY_BODY,
        EMPTY_BODY_AFTER_THE_EFFECT,
        EXCEPTION,
        EXCEPTION_AFTER_THE_EFFECT;

        /** Watches have tests of their own. */
        boolean suits(ApiCall call) {
            return switch (this) {
                case EMPTY_BODY, EXCEPTION -> !call.verb().equals("watch");
                case EMPTY_BODY_AFTER_THE_EFFECT, EXCEPTION_AFTER_THE_EFFECT -> call.isWrite();
            };
        }

        RequestFault fault() {
            RequestFault fault = name().startsWith("EMPTY_BODY") ? RequestFault.emptyBody() : RequestFault.crash();
            return name().endsWith("EFFECT") ? fault.afterTakingEffect() : fault;
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAtomicUpgradeEndsWhollyDoneOrWhollyUndone(Surprise surprise) {
        FakeChart next = chart(deployment("web", "v2"), configMap("a", "2"), configMap("new", "1"));

        sweep(surprise, cluster -> cluster.upgrade(next, "--atomic"), (cluster, run) -> {
            boolean done = run.exitCode() == 0;
            assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo(done ? "2" : "1");
            assertThat(cluster.has("ConfigMap/new")).isEqualTo(done);
            assertThat(done || cluster.has("ConfigMap/old")).isTrue();
        });
    }

    @ParameterizedTest
    @EnumSource
    void anUndoSucceedsOrSaysThatItFailed(Surprise surprise) {
        FakeChart next = chart(deployment("web", "broken"), configMap("a", "2"), configMap("new", "1"));

        sweep(surprise, cluster -> cluster.upgrade(next, "--atomic"), (cluster, run) -> {
            run.fails();
            if (!cluster.get("ConfigMap/a").text("/data/value").equals("1")) {
                run.says("an error occurred while rolling back");
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void anUninstallCanBeRunAgainAtOnce(Surprise surprise) {
        sweep(surprise, cluster -> cluster.uninstall(), (cluster, run) -> {
            assertThat(cluster.uninstall("--ignore-not-found").succeeds().stderr())
                    .doesNotContain("taking over");
            assertThat(cluster.objects()).isEmpty();
            assertThat(cluster.history()).isEmpty();
        });
    }

    private static void sweep(
            Surprise surprise, Function<FakeCluster, FakeRun> command, BiConsumer<FakeCluster, FakeRun> check) {
        Predicate<ApiCall> spoilable = call -> surprise.suits(call);
        List<String> failures = new ArrayList<>();
        for (int n = 1; ; n++) {
            try (FakeCluster cluster = new FakeCluster()) {
                cluster.upgrade(FIRST).succeeds();
                AtomicReference<ApiCall> spoilt = new AtomicReference<>();
                cluster.always(nth(n, spoilable), (call, server, run) -> {
                    spoilt.set(call);
                    return surprise.fault().handle(call, server, run);
                });
                FakeRun run = command.apply(cluster);
                if (spoilt.get() == null) {
                    assertThat(n).isGreaterThan(3);
                    break;
                }
                cluster.clearFaults();
                try {
                    assertThat(cluster.history()).noneMatch(revision -> revision.contains("pending"));
                    check.accept(cluster, run);
                } catch (AssertionError e) {
                    failures.add("At request " + n + ", " + spoilt.get() + ": " + e.getMessage() + "\n" + run);
                }
            }
        }
        assertThat(failures).isEmpty();
    }
}
