package deploy.plan.fields;

import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.owned;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.model.FieldPath;
import deploy.model.KubeObject;
import deploy.plan.Sketches;
import deploy.policy.DefaultFlags;
import deploy.policy.PolicyFile;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The table of docs/reference/fields.md. Each row gives the spec as last applied, declared now, live and expected. */
class DecisionTest {
    private static final String CUSTOM = "example.com/v1 Widget";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # who last wrote spec.a | applied | declared | live | built-in | custom
            kubectl-edit | a: 1  | b: 1  | a: 2       | b: 1       | b: 1
            operator     | a: 1  | b: 1  | a: 2       | b: 1       | b: 1
            kubectl-edit | b: 1  | b: 2  | a: 2, b: 1 | a: 2, b: 2 | a: 2, b: 2
            operator     | a: 1  | a: 3  | a: 2       | a: 3       | a: 3
            kubectl-edit | a: 1  | a: 1  | a: 2       | a: 1       | a: 1
            operator     | a: 1  | a: 1  | a: 2       | a: 1       | a: 2
            operator     | a: ''    | a: ''    | a: x       | a: ''      | a: x
            operator     | a: []    | a: []    | a: [x]     | a: []      | a: [x]
            kubectl-edit | a: '' | a: '' | a: x       | a: ''      | a: ''
            operator     | a: x  | a: '' | a: z       | a: ''      | a: ''
            nobody       | a: 1  | a: 1  | b: 1       | a: 1, b: 1 | b: 1
            helm         | a: 1  | a: ~  | a: 1, b: 1 | b: 1       | b: 1
            helm         | a: ~  | a: ~  | a: 1       | a: 1       | a: 1
            """)
    void eachFieldFollowsFromThreeStates(
            String writer, String applied, String declared, String live, String builtIn, String custom) {
        for (Map.Entry<String, String> kind :
                Map.of("v1 Thing", builtIn, CUSTOM, custom).entrySet()) {
            KubeObject written = owned(
                    spec(kind.getKey(), live),
                    writer,
                    "Update",
                    writer.equals("nobody") ? "{}" : "{'f:spec': {'f:a': {}}}");

            assertThat(decide(written, declared, applied).target().at("/spec"))
                    .as(kind.getKey())
                    .isEqualTo(yaml("{" + kind.getValue() + "}"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Service    | selector: {app: a} | selector: {app: b} | selector: {app: a, hash: h} | selector: {app: b, hash: h}
            Pod        | env: [{name: A}, {name: B}] | env: [{name: B}] | env: [{name: X}, {name: A}, {name: B}] | env: [{name: X}, {name: B}]
            Pod        | env: [{name: A}] | x: 1 | env: [{name: A}, {name: X}] | x: 1, env: [{name: X}]
            Pod        | env: [{name: A}] | x: 1 | env: [{name: A}] | x: 1
            Pod        | env: [{name: A, value: a}] | env: [{name: A, value: a}, {name: A, value: b}] | env: [{name: A, value: a}] | env: [{name: A, value: a}, {name: A, value: b}]
            Pod        | env: [{name: A, value: a}] | env: [{name: A, value: a}] | env: [{name: A, valueFrom: {x: 1}}] | env: [{name: A, value: a}]
            Pod        | volumes: [{name: v}] | volumes: [{name: v, secret: {}}] | volumes: [{name: v, emptyDir: {}}] | volumes: [{name: v, secret: {}}]
            Pod        | probe: {exec: {}} | x: 1 | probe: {exec: {}, periodSeconds: 10} | x: 1
            Pod        | metadata: {annotations: {a: b}} | x: 1 | metadata: {annotations: {a: b, restartedAt: t}} | x: 1, metadata: {annotations: {restartedAt: t}}
            Pod        | serviceAccountName: a | x: 1 | serviceAccountName: a, serviceAccount: a | x: 1
            Service    | ports: [{port: 53}] | ports: [{port: 53}, {port: 53, protocol: UDP}] | ports: [{port: 53, protocol: TCP, nodePort: 1}] | ports: [{port: 53, protocol: TCP, nodePort: 1}, {port: 53, protocol: UDP}]
            Deployment | x: 1 | strategy: {type: Recreate} | strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}} | strategy: {type: Recreate}
            Role       | rules: [{a: 1, b: 2}] | rules: [{a: 1}] | rules: [{a: 1, b: 2}] | rules: [{a: 1}]
            """)
    void mapsAndListsAreMergedAsKubernetesMergesThem(
            String kind, String applied, String declared, String live, String expected) {
        assertThat(decide(spec("v1 " + kind, live), declared, applied).target().at("/spec"))
                .isEqualTo(yaml("{" + expected + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NONE  | limits: {cpu: 0.5, memory: 1024Mi}       | limits: {cpu: 500m, memory: 1Gi}
            NONE  | hostNetwork: false, env: [], host: ''    | x: 1
            NONE  | rules: [{port: 80}]                      | rules: [{port: 80, protocol: TCP}]
            NONE  | clusterIP: '', nodePort: 0               | clusterIP: 10.0.0.1, nodePort: 30001
            PATCH | allowPrivilegeEscalation: false          | x: 1
            PATCH | emptyDir: {}                             | x: 1
            PATCH | data: {key: ''}                          | data: {other: x}
            PATCH | limits: {cpu: 0.5}                       | limits: {cpu: 1}
            """)
    void theServersOwnSpellingIsNoChange(Decision.Verb verb, String declared, String live) {
        assertThat(decide(spec("v1 Thing", live), declared, declared).verb()).isEqualTo(verb);
    }

    @Test
    void aFailedRevisionCountsAsApplied() {
        KubeObject live = owned(spec(CUSTOM, "a: 3, b: 1"), "operator", "Update", "{'f:spec': {'f:a': {}}}");

        assertThat(decide(live, "a: 1", "a: 1", "a: 2, b: 1").target().at("/spec"))
                .isEqualTo(yaml("{a: 1}"));
    }

    @Test
    void aCustomResourcesListIsMergedByTheKeysThatTheServerTracks() {
        KubeObject live = owned(
                spec(CUSTOM, "to: [{id: a, w: 1}, {id: b}]"),
                "operator",
                "Update",
                "{'f:spec': {'f:to': {'k:{\"id\":\"b\"}': {}}}}");

        assertThat(decide(live, "to: [{id: a, w: 2}]", "to: [{id: a, w: 1}]")
                        .target()
                        .at("/spec/to"))
                .isEqualTo(yaml("[{id: a, w: 2}, {id: b}]"));
    }

    @Test
    void anItemThatOnlyAServerSideApplyOfHelmsOwnsIsTheReleases() {
        KubeObject live = owned(
                spec("v1 Pod", "env: [{name: A_SHADOWED_0}, {name: A}]"),
                "helm",
                "Apply",
                "{'f:spec': {'f:env': {'k:{\"name\":\"A_SHADOWED_0\"}': {}}}}");

        assertThat(decide(live, "env: [{name: A}]", "env: [{name: A}]").target().at("/spec/env"))
                .isEqualTo(yaml("[{name: A}]"));
    }

    @Test
    void anEmptyCaBundleIsLeftToItsController() {
        KubeObject live =
                Sketches.owned(spec("v1 Thing", "caBundle: x"), "injector", "Update", "{'f:spec': {'f:caBundle': {}}}");

        assertThat(decide(live, "caBundle: ''", "caBundle: ''").verb()).isEqualTo(Decision.Verb.NONE);
    }

    @ParameterizedTest
    @CsvSource({"'aggregationRule: {clusterRoleSelectors: [{}]},', 1", "'', 0"})
    void onlyAnAggregatedRoleKeepsTheRulesThatAControllerWrote(String aggregation, int rules) {
        KubeObject desired = object("rbac.authorization.k8s.io/v1", "ClusterRole", aggregation + " rules: []");
        KubeObject live = Sketches.owned(
                object("rbac.authorization.k8s.io/v1", "ClusterRole", aggregation + " rules: [{verbs: [get]}]"),
                "controller",
                "Apply",
                "{'f:rules': {}}");

        assertThat(ThreeWayMerge.of(List.of(desired.json()), desired, live, false)
                        .items("/rules"))
                .hasSize(rules);
    }

    @ParameterizedTest
    @CsvSource({"1Gi, 2Gi", "2Gi, 200Gi", "5Gi, 200Gi"})
    void aPvcsRequestShrinksAgainWhileItStaysAboveTheCapacity(String capacity, String expected) {
        String size = "volumeName: pv, resources: {requests: {storage: %s}}";
        KubeObject live = spec("v1 PersistentVolumeClaim", size.formatted("200Gi"))
                .edit(json -> json.withObject("/status/capacity").put("storage", capacity));

        assertThat(decide(live, size.formatted("2Gi"), size.formatted("200Gi"))
                        .target()
                        .text(GrowOnlyFields.SIZE))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1Gi, 1Gi, 5Gi", "1Gi, 2Gi, 5Gi", "1Gi, 9Gi, 9Gi", "5Gi, 1Gi, 5Gi"})
    void aBoundPvcKeepsTheLargerSize(String before, String now, String expected) {
        String size = "resources: {requests: {storage: %s}}";
        KubeObject live = spec("v1 PersistentVolumeClaim", size.formatted("5Gi") + ", volumeName: pv");

        Decision decision = decide(live, size.formatted(now) + ", volumeName: ''", size.formatted(before));

        assertThat(decision.target().at("/spec")).isEqualTo(yaml("{" + size.formatted(expected) + ", volumeName: pv}"));
        assertThat(decision.notes()).hasSize(expected.equals(now) ? 0 : 1);
    }

    @Test
    void aRollbackKeepsAVersionInWhichObjectsAreStored() {
        KubeObject live = object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "spec: {versions: [{name: v1}, {name: v2, storage: true}]}, status: {storedVersions: [v1, v2]}");

        assertThat(decide(live, "versions: [{name: v1, storage: true}]")
                        .target()
                        .at("/spec/versions"))
                .isEqualTo(yaml("[{name: v1, storage: true}, {name: v2, storage: false}]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec.a                | a: 2, b: 2                     | a: 1, b: 1                     | a: 1, b: 2
            /spec/a               | a: 2, b: 2                     | b: 1                           | b: 2
            spec.m.x.y/z          | m: {x.y/z: 2, k: 2}            | m: {x.y/z: 1}                  | m: {x.y/z: 1, k: 2}
            spec.m["x.y"]         | m: {x.y: 2}                    | m: {x.y: 1}                    | m: {x.y: 1}
            spec.env[A].value     | env: [{name: A, value: 2}]     | env: [{name: A, value: 1}]     | env: [{name: A, value: 1}]
            spec.to[*].w          | to: [{h: b, w: 2}, {h: c, w: 2}] | to: [{h: a, w: 1}]           | to: [{h: b, w: 1}, {h: c, w: 2}]
            """)
    void anIgnoredFieldIsSetAtCreationOnlyEvenUnderForce(String path, String declared, String live, String expected) {
        ObjectNode file = Json.object();
        file.putArray("resources").addObject().putArray("ignoreFields").add(path);
        KubeObject desired = spec("v1 Thing", declared);
        ObjectChange change = new ObjectChange(
                        Sketches.resource(desired),
                        desired,
                        DefaultFlags.with(PolicyFile.parse(file, "policy")).of(desired))
                .withLive(Optional.of(spec("v1 Thing", live)));

        assertThat(Decision.of(change, Decision.Strategy.MERGE).target().at("/spec"))
                .isEqualTo(yaml("{" + expected + "}"));
        assertThat(Decision.of(change, Decision.Strategy.FORCE).target().at("/spec"))
                .isEqualTo(yaml("{" + expected + "}"));
        assertThat(Decision.of(change.withLive(Optional.empty()), Decision.Strategy.MERGE)
                        .target())
                .isEqualTo(desired);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "spec..a", "spec.a[", "{.spec.a}", "kind", "metadata", "spec.c[?(@.name=='a')]"})
    void aPathThatNamesNoFieldIsRefused(String path) {
        assertThatThrownBy(() -> FieldPath.parse(path)).hasMessageContaining("expected a field");
    }

    private static Decision decide(KubeObject live, String declared, String... applied) {
        String kind = live.apiVersion() + " " + live.kind();
        KubeObject desired = spec(kind, declared);
        List<JsonNode> before = Stream.of(applied)
                .<JsonNode>map(each -> spec(kind, each).json())
                .toList();
        ObjectChange change = new ObjectChange(
                        Sketches.resource(desired),
                        desired,
                        DefaultFlags.with(PolicyFile.NONE).of(desired))
                .withLive(Optional.of(live));
        return Decision.of(
                before.isEmpty() ? change : change.withLastApplied(new LastApplied(before)), Decision.Strategy.MERGE);
    }

    private static KubeObject spec(String kind, String fields) {
        return object(kind.split(" ")[0], kind.split(" ")[1], "spec: {" + fields + "}");
    }
}
