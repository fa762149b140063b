package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.recovery.Samples.annotated;
import static deploy.recovery.Samples.object;
import static deploy.recovery.Samples.service;
import static deploy.recovery.Samples.workload;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Chart;
import deploy.e2e.Run;
import deploy.e2e.Scenario;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What stops a run before its first change, and what is only waited out. */
class ChecksIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void everyFaultIsListedAndNothingChanges() throws Exception {
        t.assumeKubernetes(19, "an immutable ConfigMap");
        t.upgrade(t.chart(configMap("settings", "1"), configMap("frozen", "1") + "immutable: true"))
                .succeeds();
        t.create(configMap("theirs", "1"));
        byte[] noise = new byte[900_000];
        new Random(1).nextBytes(noise);
        Chart chart = t.chart(
                        configMap("settings", "2"),
                        configMap("frozen", "2") + "immutable: true",
                        configMap("theirs", "2"),
                        service("web", "ports: [{port: 99999}]"),
                        object("nowhere.example.com/v1", "Gadget", "g", ""))
                .with("values.yaml", "dump: " + Base64.getEncoder().encodeToString(noise));

        t.upgrade(chart).fails().says("5 faults", "immutable", "theirs", "99999", "Gadget", "too large", "values.yaml");

        assertThat(t.get("configmap/settings").at("/data/value").asString()).isEqualTo("1");
    }

    @Test
    void aNodePortMovesWithinTheReleaseButIsNotTakenFromAStranger() throws Exception {
        String any = "type: NodePort, ports: [{port: 80}]";
        t.upgrade(t.chart(service("a", any))).succeeds();
        t.create(service("stranger", any));
        String ours = nodePortOf("a");

        t.upgrade(t.chart(service("b", ours))).succeeds();
        t.upgrade(t.chart(service("b", "type: ClusterIP, ports: [{port: 80}]"), service("c", ours)))
                .succeeds();
        t.upgrade(t.chart(service("d", nodePortOf("stranger")), configMap("new", "1")))
                .fails()
                .says("already allocated", "Nothing was changed");

        assertThat(nodePortOf("c")).isEqualTo(ours);
    }

    @Test
    void podsDoNotStartWithoutAConfigMapThatStaysRefused() throws Exception {
        t.upgrade(t.chart(configMap("settings", "1"))).succeeds();
        t.create(object("v1", "ResourceQuota", "full", "spec: {hard: {configmaps: '1'}}"));
        t.until("the quota counts", () -> t.get("quota/full").at("/status/used").has("configmaps"));
        String web = workload("web", 0, "", "envFrom: [{configMapRef: {name: more}}],");

        t.upgrade(t.chart(configMap("settings", "2"), configMap("more", "1"), web))
                .fails()
                .says("ConfigMap/more", "exceeded quota");

        assertThat(t.exists("deployment/web")).isFalse();
    }

    @Test
    void aSilentWebhookAndAHooksSlowPredecessorAreWaitedFor() throws Exception {
        String hook = annotated(configMap("hook", "1"), "helm.sh/hook: post-install");
        t.create(hook.replace("  name:", "  finalizers: [example.com/hold]\n  name:"));
        String webhook = "validatingwebhookconfiguration/" + t.namespace();
        t.deleteAfterwards(webhook);
        t.create(object(
                "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", t.namespace(), """
                webhooks:
                  - name: silent.example.com
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {service: {namespace: %1$s, name: absent}}
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
                """.formatted(
                                t.namespace())));
        t.until(
                "the webhook is in force",
                () -> t.command("kubectl", "-n", t.namespace())
                                .args("create", "configmap", "probe", "--dry-run=server")
                                .start()
                                .finish()
                        != 0);

        Run run = t.upgrade(t.chart(configMap("settings", "1"), hook)).start();
        t.until("it retries", () -> run.stderr().contains("failed calling webhook"));
        t.kubectl("delete", webhook);
        t.until("it waits", () -> run.stderr().contains("Waiting for the old ConfigMap/hook to go"));
        t.kubectl("patch", "configmap/hook", "--type=merge", "-p", "{\"metadata\":{\"finalizers\":null}}");

        run.succeeds();
        assertThat(t.exists("configmap/hook")).isTrue();
    }

    @Test
    void helmsOwnRightsAreEnoughAndAMissingOneIsFoundFirst() throws Exception {
        t.create(object("rbac.authorization.k8s.io/v1", "Role", "ci", """
                rules:
                  - {apiGroups: [''], resources: [secrets], verbs: [get, list, create, update, delete]}
                  - {apiGroups: [''], resources: [configmaps], verbs: [get, create, patch]}
                  - {apiGroups: [''], resources: [services], verbs: [get]}
                """));
        t.kubectl("create", "rolebinding", "ci", "--role=ci", "--user=ci");
        t.until(
                "the role is in force",
                () -> t.command("kubectl", "-n", t.namespace())
                                .args("auth", "can-i", "list", "secrets", "--as=ci")
                                .start()
                                .finish()
                        == 0);
        t.upgrade(t.chart(configMap("old", "1")), "--kube-as-user=ci").succeeds();

        t.upgrade(t.chart(configMap("new", "1"), service("web", "ports: [{port: 80}]")), "--kube-as-user=ci")
                .fails()
                .says("cannot create resource \"services\"");

        assertThat(t.exists("configmap/new")).isFalse();

        t.upgrade(t.chart(configMap("new", "1")), "--kube-as-user=ci")
                .succeeds()
                .says("cannot delete resource \"configmaps\"");
        assertThat(t.exists("configmap/old")).isTrue();

        String readOnly = service("web", "ports: [{name: a, port: 80}, {name: b, port: 81}]");
        t.upgrade(t.chart(configMap("old", "1"), readOnly)).succeeds();
        t.upgrade(t.chart(configMap("old", "2"), readOnly), "--kube-as-user=ci").succeeds();
        t.upgrade(t.chart(configMap("old", "3"), readOnly.replace(", {name: b, port: 81}", "")), "--kube-as-user=ci")
                .fails()
                .says("cannot patch resource \"services\"");
        assertThat(t.get("configmap/old").at("/data/value").asString()).isEqualTo("2");
    }

    @Test
    void theLiveValueOfAHookSecretIsMasked() throws Exception {
        String hook = annotated(Samples.secret("generated"), "helm.sh/hook: pre-install");
        t.create(hook.replace("swordfish", "made-last-time"));

        Run plan = t.deploy(
                        "plan",
                        "--install",
                        "r",
                        t.chart(hook, service("leak", "ports: [{port: 80}], sessionAffinity: made-last-time")))
                .fails();

        assertThat(plan.stdout() + plan.stderr()).contains("Unsupported value").doesNotContain("made-last-time");
    }

    private String nodePortOf(String service) throws Exception {
        return "type: NodePort, ports: [{port: 80, nodePort: %s}]"
                .formatted(t.get("service/" + service).at("/spec/ports/0/nodePort"));
    }
}
