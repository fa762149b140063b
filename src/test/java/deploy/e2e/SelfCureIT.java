package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a release will cure by itself, or through a hook, must not stop it. Only the real server says how it refuses. */
class SelfCureIT {
    private static final String SERVICE =
            "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 443}]}}";

    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void itsOwnDeadWebhookIsNamedWithTheCommandThatGetsPastIt() throws Exception {
        String webhook = webhook("deployments");
        t.upgrade(t.chart(SERVICE, idle("1")), "--wait=false").succeeds();
        t.upgrade(t.chart(SERVICE, idle("1"), webhook), "--wait=false").succeeds();
        t.until(
                "the webhook is in force",
                () -> t.command(
                                        "kubectl",
                                        "-n",
                                        t.namespace(),
                                        "create",
                                        "deployment",
                                        "x",
                                        "--image=x",
                                        "--dry-run=server")
                                .start()
                                .finish()
                        != 0);

        t.upgrade(t.chart(SERVICE, idle("2"), webhook), "--timeout=3s")
                .fails()
                .says("kubectl delete validatingwebhookconfiguration " + t.namespace());
        assertThat(t.get("validatingwebhookconfiguration/" + t.namespace()).findValues("matchConditions"))
                .isEmpty();

        t.kubectl("delete", "validatingwebhookconfiguration", t.namespace());
        t.upgrade(t.chart(SERVICE, idle("2"))).succeeds();

        assertThat(t.records().statuses()).containsExactly("superseded", "superseded", "failed", "deployed");
    }

    @Test
    void aDeadConversionWebhookDoesNotKeepItsCureOut() throws Exception {
        Definitions kind = new Definitions(t);
        String plain = kind.widgets("size", "v1", "v2");
        String converted = plain
                + "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: web, namespace: %s}}}}\n"
                        .formatted(t.namespace());
        t.upgrade(t.chart(plain, kind.widget("size"), SERVICE)).succeeds();
        t.command("kubectl", "apply", "-f", "-").stdin(converted).succeeds();
        t.until(
                "conversion fails",
                () -> t.command(
                                        "kubectl",
                                        "-n",
                                        t.namespace(),
                                        "get",
                                        "widgets.v1." + kind.name().replaceFirst("^widgets\\.", ""),
                                        "one")
                                .start()
                                .finish()
                        != 0);

        Run run = t.upgrade(t.chart(plain, kind.widget("size"), SERVICE, idle("1")))
                .start();
        t.until("the workload is applied", () -> t.exists("deployment/web"));
        t.kubectl(
                "patch",
                "crd",
                kind.name(),
                "--type=merge",
                "-p",
                "{\"spec\":{\"conversion\":{\"strategy\":\"None\",\"webhook\":null}}}");

        run.succeeds();
    }

    @Test
    void aFieldThatOnlyTheNewCrdKnowsIsNotLost() throws Exception {
        Definitions kind = new Definitions(t);
        t.upgrade(t.chart(kind.widgets("size", "v1"), kind.widget("size"))).succeeds();

        t.upgrade(t.chart(kind.widgets("colour", "v1"), kind.widget("colour"))).succeeds();

        assertThat(Json.text(t.get(kind.name() + "/one"), "/colour")).isEqualTo("set");
    }

    @Test
    void aPolicyThatWantsASiblingGetsIt() throws Exception {
        t.assumeKubernetes(30, "ValidatingAdmissionPolicy");
        t.deleteAfterwards("validatingadmissionpolicy/" + t.namespace());
        t.deleteAfterwards("validatingadmissionpolicybinding/" + t.namespace());
        t.create("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  paramKind: {apiVersion: policy/v1, kind: PodDisruptionBudget}
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
                  validations: [{expression: 'true'}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s, validationActions: [Deny], paramRef: {selector: {}, parameterNotFoundAction: Deny}}
                """.formatted(t.namespace()));
        t.until(
                "the policy is in force",
                () -> t.command("kubectl", "-n", t.namespace(), "create", "-f", "-", "--dry-run=server")
                                .stdin(idle("1"))
                                .start()
                                .finish()
                        != 0);

        t.upgrade(t.chart(configMap("a", "1"), idle("1"))).fails().says("Nothing was changed");
        t.upgrade(t.chart(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {maxUnavailable: 1}}",
                        idle("1")))
                .succeeds();
    }

    @Test
    void aRefusalIsPutOffOnlyForAHookThatMayCureIt() throws Exception {
        String migrate = hookJob("migrate", "pre-upgrade", "until [ -f /tmp/done ]; do sleep 0.2; done");
        String changed = idle("1").replace("app: web", "app: other");
        String grant = """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: a, annotations: {helm.sh/hook: pre-upgrade}}
                roleRef: {kind: Role, name: a}
                subjects: [{kind: ServiceAccount, name: default}]
                """;
        t.kubectl("create", "role", "a", "--verb=delete", "--resource=deployments");
        t.upgrade(t.chart(idle("1"))).succeeds();

        t.upgrade(t.chart(changed, migrate)).fails().says("field is immutable", "Nothing was changed");
        assertThat(t.exists("job/migrate")).isFalse();

        Run run = t.upgrade(t.chart(changed, migrate, grant)).start();
        t.until("the hook runs", () -> !t.serving("app=migrate").isEmpty());
        t.kubectl("delete", "deployment/web");
        t.kubectl("exec", "job/migrate", "--", "touch", "/tmp/done");
        run.succeeds();
    }

    @Test
    void aRenamedWorkloadGivesUpTheQuotaThatItsSuccessorNeeds() throws Exception {
        t.upgrade(t.chart(deployment("web", "1"))).succeeds();
        t.kubectl("create", "quota", "one", "--hard=pods=1");
        t.until(
                "the quota counts",
                () -> Json.text(t.get("quota/one"), "/status/used/pods").equals("1"));

        t.upgrade(t.chart(deployment("site", "2"))).succeeds();

        assertThat(t.serving("app")).containsExactly("2");
    }

    @Test
    void aRollbackMakesRoomForItsRecord() throws Exception {
        t.assumeKubernetes(24, "a namespace without token Secrets");
        for (String value : List.of("1", "2", "3")) {
            t.upgrade(t.chart(configMap("a", value))).succeeds();
        }
        t.kubectl("create", "quota", "few", "--hard=secrets=4");
        t.until(
                "the quota counts",
                () -> Json.text(t.get("quota/few"), "/status/used/secrets").equals("3"));

        t.upgrade(
                        t.chart(configMap("a", "4"), hookJob("check", "post-upgrade", "exit 1")),
                        "--atomic",
                        "--history-max=3")
                .fails()
                .says("has been rolled back");
    }

    private static String idle(String tag) {
        return deployment("web", tag).replace("spec:\n  selector", "spec:\n  replicas: 0\n  selector");
    }

    private String webhook(String resources) {
        t.deleteAfterwards("validatingwebhookconfiguration/" + t.namespace());
        return """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: check.example.com
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    timeoutSeconds: 1
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    rules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [%2$s]}]
                    clientConfig: {service: {name: web, namespace: %1$s}}
                """.formatted(t.namespace(), resources);
    }
}
