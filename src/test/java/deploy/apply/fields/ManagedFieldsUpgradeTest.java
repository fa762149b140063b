package deploy.apply.fields;

import static deploy.plan.Sketches.change;
import static deploy.plan.Sketches.deployment;
import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.owned;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.util.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ManagedFieldsUpgradeTest {
    private static final String REPLICAS = "{'f:spec': {'f:replicas': {}}}";
    private static final KubeObject RUNNING = deployment("replicas: 2, paused: true");

    @Test
    void whatWeAppliedNeedsNone() {
        assertThat(ManagedFieldsUpgrade.before(change(owned(RUNNING, "helm", "Apply", REPLICAS), RUNNING, false)))
                .isEmpty();
    }

    @Test
    void helm3sFieldsJoinOursAndOtherManagersKeepTheirs() {
        KubeObject live = owned(RUNNING, "helm", "Apply", REPLICAS);
        live = owned(live, "helm", "Update", "{'f:spec': {'f:paused': {}}}");
        live = owned(live, "kubectl", "Update", REPLICAS);

        JsonNode patch = ManagedFieldsUpgrade.before(change(live, RUNNING, false))
                .orElseThrow()
                .patch();

        assertThat(patch.get(0)).isEqualTo(yaml("{op: replace, path: /metadata/resourceVersion, value: '7'}"));
        assertThat(Json.items(patch, "/1/value"))
                .map(entry -> Json.text(entry, "/manager") + "/" + Json.text(entry, "/operation"))
                .containsExactly("kubectl/Update", "helm/Apply");
        assertThat(patch.at("/1/value/1/fieldsV1/f:spec").propertyNames()).containsOnly("f:replicas", "f:paused");
    }

    @Test
    void anAutoscaledCountIsDisowned() {
        Change change = change(owned(RUNNING, "helm", "Apply", REPLICAS), deployment(""), true);
        assertThat(ManagedFieldsUpgrade.before(change).orElseThrow().fields().path("f:spec"))
                .isEmpty();
    }

    @Test
    void helm4sStringDataIsClaimedAsData() {
        KubeObject secret = object("v1", "Secret", "data: {a: eA==}");
        assertThat(fields(secret, "{'f:stringData': {'f:a': {}}}", secret)).isEqualTo(yaml("{'f:data': {'f:a': {}}}"));
    }

    @Test
    void aDefaultedRollingUpdateIsClaimedWhenTheStrategyChanges() {
        KubeObject live = deployment("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}");
        assertThat(fields(live, REPLICAS, deployment("strategy: {type: Recreate}"))
                        .at("/f:spec/f:strategy/f:rollingUpdate")
                        .propertyNames())
                .containsOnly(".", "f:maxSurge");
    }

    @Test
    void theOldNameOfADroppedServiceAccountIsClaimed() {
        KubeObject live = deployment("template: {spec: {serviceAccountName: a, serviceAccount: a}}");
        String ours = "{'f:spec': {'f:template': {'f:spec': {'f:serviceAccountName': {}}}}}";
        assertThat(fields(live, ours, deployment("template: {spec: {hostname: a}}"))
                        .at("/f:spec/f:template/f:spec")
                        .propertyNames())
                .containsOnly("f:serviceAccount", "f:serviceAccountName");
    }

    @Test
    void aMapThatBecomesEmptyIsPatchedAndDisowned() {
        KubeObject live = deployment("rollingUpdate: {partition: 0}");
        KubeObject desired = deployment("rollingUpdate: {}");
        String ours = "{'f:spec': {'f:rollingUpdate': {'f:partition': {}}}}";
        assertThat(ManagedFieldsUpgrade.needsPatchFirst(change(owned(live, "helm", "Apply", ours), desired, false)))
                .isTrue();
        assertThat(ManagedFieldsUpgrade.needsPatchFirst(change(owned(live, "other", "Apply", ours), desired, false)))
                .isFalse();
        assertThat(fields(live, ours, desired)).isEqualTo(yaml("{'f:spec': {'f:rollingUpdate': {}}}"));
    }

    private static JsonNode fields(KubeObject live, String applied, KubeObject desired) {
        return ManagedFieldsUpgrade.before(change(owned(live, "helm", "Apply", applied), desired, false))
                .orElseThrow()
                .fields();
    }
}
