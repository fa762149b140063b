package deploy.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.policy.DefaultFlags;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class OrderingTest {
    /** Each object is written as subchart/Kind/name. */
    private static List<ObjectChange> release(String entries, String... objects) {
        PolicyFile file = PolicyFile.parse(Yaml.read(("resources: [" + entries + "]").getBytes(UTF_8), "p"), "p");
        Policy policy = DefaultFlags.with(file);
        return Stream.of(objects)
                .map(text -> object(text.split("/")))
                .map(object -> new ObjectChange(ApiResource.PODS, object, policy.of(object)))
                .toList();
    }

    private static KubeObject object(String[] parts) {
        ObjectNode json = Json.object().put("apiVersion", "v1").put("kind", parts[1]);
        json.putObject("metadata").put("name", parts[2]);
        return new KubeObject(json, "top/charts/" + parts[0] + "/templates/all.yaml");
    }

    /** The names that go in together, if each wave becomes ready at once. */
    private static List<String> waves(List<ObjectChange> changes, Ordering ordering) {
        List<String> waves = new ArrayList<>();
        Set<ObjectId> done = new HashSet<>();
        while (done.size() < changes.size()) {
            List<ObjectId> wave = changes.stream()
                    .map(ObjectChange::id)
                    .filter(id -> !done.contains(id) && ordering.allows(id, done::contains, done::contains))
                    .toList();
            assertThat(done.addAll(wave)).isTrue();
            waves.add(wave.stream().map(ObjectId::name).collect(Collectors.joining(" ")));
        }
        return waves;
    }

    private static List<String> waves(String entries, String... objects) {
        List<ObjectChange> changes = release(entries, objects);
        return waves(changes, Ordering.of(changes));
    }

    @Test
    void withoutAnOrderAllGoesAtOnce() {
        assertThat(waves("", "x/Pod/a", "x/Service/b")).containsExactly("a b");
    }

    @Test
    void weightsGoInAscendingOrderAfterNamespacesAndDefinitions() {
        assertThat(waves(
                        "{name: a, weight: 10}, {name: b, weight: 9}, {name: c, weight: -1}",
                        "x/Pod/a",
                        "x/Pod/b",
                        "x/Pod/c",
                        "x/Pod/d",
                        "x/Pod/e",
                        "x/Namespace/n"))
                .containsExactly("c n", "d e", "b", "a");
    }

    @Test
    void aDependencyTakesAnObjectOutOfTheGeneralWeights() {
        assertThat(waves("{name: db, weight: 5}, {name: app, after: {name: db}}", "x/Pod/app", "x/Pod/db", "x/Pod/c"))
                .containsExactly("c", "db", "app");
    }

    @Test
    void aSubchartThatWaitsKeepsItsInnerOrder() {
        assertThat(waves(
                        "{chart: app, after: {chart: db}}, {name: migrate, weight: -1}",
                        "app/Pod/web",
                        "app/Job/migrate",
                        "db/Pod/db",
                        "db/Service/dns",
                        "other/Pod/cache"))
                .containsExactly("db dns cache", "migrate", "web");
    }

    @Test
    void everythingCanWaitForOnePart() {
        assertThat(waves("{after: {chart: db}}", "app/Pod/web", "db/Pod/db", "db/Service/dns"))
                .containsExactly("db dns", "web");
        assertThat(waves("{kind: Pod, after: {name: db}}", "x/Pod/web", "x/Pod/db"))
                .containsExactly("db", "web");
    }

    @Test
    void presentDoesNotWaitForReadiness() {
        List<ObjectChange> changes = release(
                "{name: a, after: {name: db, state: present}}, {name: b, after: {name: db}}",
                "x/Pod/a",
                "x/Pod/b",
                "x/Pod/db");
        Ordering ordering = Ordering.of(changes);
        assertThat(changes)
                .map(change -> ordering.allows(change.id(), id -> true, id -> false))
                .containsExactly(true, false, true);
    }

    @Test
    void aCycleIsNamedWithoutWhatOnlyWaitsForIt() {
        assertThatThrownBy(() -> waves(
                        "{name: a, after: {name: b}}, {name: b, after: {name: c}}, {name: c, after: {name: b}}",
                        "x/Pod/a",
                        "x/Pod/b",
                        "x/Pod/c"))
                .hasMessage("the order has a cycle: Pod/b waits for Pod/c waits for Pod/b");
        assertThatThrownBy(() -> waves("{name: a, after: {name: a}}", "x/Pod/a"))
                .hasMessage("the order has a cycle: Pod/a waits for Pod/a");
    }

    @Test
    void anUnknownTargetIsNamedOnceForAWholeSubchart() {
        assertThatThrownBy(() -> waves("{chart: app, after: {chart: bd}}", "app/Pod/a", "app/Pod/b", "db/Pod/db"))
                .hasMessageStartingWith("Pod/a, Pod/b would wait for chart=bd, which is not in this release");
    }

    @Test
    void aStoredRevisionWithABrokenOrderCanStillBeRestored() {
        List<String> warnings = new ArrayList<>();
        List<ObjectChange> changes = release(
                "{name: a, after: [{name: b}, {name: gone}]}, {name: b, after: {name: a}}", "x/Pod/a", "x/Pod/b");
        assertThat(waves(changes, Ordering.ofStored(changes, warnings::add))).containsExactly("a b");
        assertThat(warnings).hasSize(2);
    }
}
