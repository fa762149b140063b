package deploy.track;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.kube.Selector;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchScopeTest {
    @Test
    void podsAreNarrowedByTheKeysThatAllSelectorsShare() {
        assertThat(scope(
                        ApiResource.PODS,
                        workload("a", "release: r, app: a"),
                        workload("b", "release: r, app: b, tier: x")))
                .isEqualTo(Selector.byLabels("app in (a,b),release in (r)"));
    }

    @Test
    void selectorsWithNothingInCommonGetAWatchEach() {
        assertThat(selectors(
                        ApiResource.PODS, workload("a", "app: a"), workload("b", "name: b"), workload("c", "app: c")))
                .containsExactly(Selector.byLabels("app in (a,c)"), Selector.byLabels("name in (b)"));
        assertThat(scope(ApiResource.PODS, workload("a", "app: a"), workload("b", "")))
                .isEqualTo(Selector.ALL);
    }

    @Test
    void aFewObjectsWithoutLabelsOfTheirOwnAreWatchedByName() {
        assertThat(selectors(ApiResource.DEPLOYMENTS, workload("a", "app: a"), workload("b", "app: b")))
                .containsExactly(Selector.byFields("metadata.name=a"), Selector.byFields("metadata.name=b"));
    }

    @Test
    void aJobsPodsAreFoundByItsName() {
        assertThat(scope(ApiResource.PODS, TestObject.of("batch/v1", "Job", "task")))
                .isEqualTo(Selector.byLabels("job-name in (task)"));
    }

    @Test
    void theOnlyObjectOfAKindIsWatchedByName() {
        assertThat(scope(ApiResource.DEPLOYMENTS, workload("a", "app: a")))
                .isEqualTo(Selector.byFields("metadata.name=a"));
    }

    private static TestObject workload(String name, String labels) {
        return TestObject.of("apps/v1", "Deployment", name).spec("selector: {matchLabels: {" + labels + "}}");
    }

    private static Selector scope(ApiResource kind, TestObject... declared) {
        assertThat(selectors(kind, declared)).hasSize(1);
        return selectors(kind, declared).get(0);
    }

    private static List<Selector> selectors(ApiResource kind, TestObject... declared) {
        return new WatchScope(Stream.of(declared).map(TestObject::object).toList(), Timeline.rules(true))
                .of(kind, "ns")
                .selectors();
    }
}
