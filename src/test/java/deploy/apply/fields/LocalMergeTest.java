package deploy.apply.fields;

import static deploy.plan.Sketches.change;
import static deploy.plan.Sketches.deployment;
import static deploy.plan.Sketches.object;
import static deploy.plan.Sketches.owned;
import static deploy.plan.Sketches.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LocalMergeTest {
    @Test
    void onlyFieldsThatWereOursAloneGo() {
        KubeObject live = deployment("ours: 1, shared: 1, theirs: 1, defaulted: 1");
        live = owned(live, "helm", "Update", "{'f:spec': {'f:ours': {}, 'f:shared': {}}}");
        live = owned(live, "other", "Apply", "{'f:spec': {'f:theirs': {}, 'f:shared': {}}}");
        assertThat(patch(live, deployment("added: 2")))
                .isEqualTo(yaml("[{op: add, path: /spec, value: {shared: 1, theirs: 1, defaulted: 1, added: 2}}]"));
    }

    @Test
    void aDroppedFieldTakesItsDefaultsAlong() {
        KubeObject live = owned(
                deployment("httpGet: {port: 80, path: /}"),
                "helm",
                "Apply",
                "{'f:spec': {'f:httpGet': {'f:port': {}}}}");
        assertThat(patch(live, deployment("tcpSocket: {port: 80}")).at("/0/value"))
                .isEqualTo(yaml("{tcpSocket: {port: 80}}"));
    }

    @Test
    void listItemsMergeByKeyAndInjectedOnesStay() {
        KubeObject live = deployment("list: [{name: a, old: 1, defaulted: 1}, {name: dropped}, {name: injected}]");
        live = owned(live, "helm", "Update", """
                'f:spec': {'f:list': {'k:{"name":"a"}': {.: {}, 'f:old': {}}, 'k:{"name":"dropped"}': {.: {}}}}""");
        live = owned(live, "other", "Update", """
                'f:spec': {'f:list': {'k:{"name":"injected"}': {.: {}}}}""");
        assertThat(patch(live, deployment("list: [{name: a, new: 2}]")).at("/0/value/list"))
                .isEqualTo(yaml("[{name: a, defaulted: 1, new: 2}, {name: injected}]"));
    }

    @Test
    void whatIsOwnedAsAWholeIsReplacedAsAWhole() {
        KubeObject live = owned(
                deployment("selector: {a: 1}, args: [x]"),
                "helm",
                "Update",
                "{'f:spec': {'f:selector': {}, 'f:args': {}}}");
        assertThat(patch(live, deployment("selector: {b: 2}, args: [z]")).at("/0/value"))
                .isEqualTo(yaml("{selector: {b: 2}, args: [z]}"));
    }

    /** Custom resources, webhooks and disruption budgets refuse a write without one. */
    @Test
    void theResourceVersionIsLeftToTheServer() {
        KubeObject live = owned(object("v1", "ConfigMap", "data: {a: x}"), "helm", "Update", "{'f:data': {}}");
        assertThat(patch(live, object("v1", "ConfigMap", "metadata: {labels: {a: b}}")))
                .isEqualTo(yaml("[{op: remove, path: /data}, {op: add, path: /metadata/labels, value: {a: b}}]"));
    }

    private static JsonNode patch(KubeObject live, KubeObject desired) {
        return LocalMerge.patch(ManagedFieldsUpgrade.of(change(live, desired, false), live), desired);
    }
}
