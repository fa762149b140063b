package deploy.plan.check;

import static deploy.plan.Declared.changed;
import static deploy.plan.Declared.created;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.plan.ApplyError;
import deploy.plan.Declared;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CurableRefusalsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # curable | refused | also created | the answer
            true  | Pod/web         | Namespace/shop      | 404 | namespaces "shop" not found
            true  | Pod/web         | ServiceAccount/web  | 403 | pods "web" is forbidden: error looking up service account shop/web
            false | Pod/web         | ServiceAccount/web  | 403 | pods "web" is forbidden: error looking up service account shop/other
            true  | RoleBinding/web | Role/web            | 404 | roles.rbac.authorization.k8s.io "web" not found
            true  | Pod/web         | ConfigMap/any       | 500 | Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post "https://a.b.svc:443/": EOF
            true  | Pod/web         | ResourceQuota/q     | 403 | pods "web" is forbidden: exceeded quota: q
            false | Pod/web         | Pod/other           | 403 | pods "web" is forbidden: exceeded quota: q
            true  | Pod/web         | Secret/tls          | 400 | admission webhook "w" denied the request: secret tls is missing
            true  | Deployment/web  | PodDisruptionBudget/b | 400 | admission webhook "w" denied the request: there is no budget
            false | Deployment/web  | Service/web         | 403 | deployments.apps "web" is forbidden: User "ci" cannot patch resource "deployments"
            false | Service/web     | Deployment/web      | 422 | Service "web" is invalid: spec.ports[0].port: Invalid value: 99999
            """)
    void onlyWhatTheReleaseMayCureIsPutOff(boolean curable, String refused, String other, int code, String message) {
        CurableRefusals pending = curable(List.of(created(refused), created(other)), List.of());

        assertThat(mayCure(pending, refusal(created(refused), code, message))).isEqualTo(curable);
    }

    @ParameterizedTest
    @CsvSource({
        "User, ci, ci, true",
        "User, other, ci, false",
        "ServiceAccount, ci, system:serviceaccount:shop:ci, true",
        "Group, team, ci, true"
    })
    void aBindingOfTheReleaseMayGrantTheMissingRight(String kind, String name, String user, boolean curable) {
        CurableRefusals pending = curable(
                List.of(created("RoleBinding/b subjects: [{kind: %s, name: %s}]".formatted(kind, name))), List.of());
        String denial = "services is forbidden: User \"" + user + "\" cannot create resource \"services\"";

        assertThat(mayCure(pending, refusal(created("Service/web"), 403, denial)))
                .isEqualTo(curable);
    }

    @ParameterizedTest
    @CsvSource({"fast, true", "slow, false"})
    void aStorageClassMayAllowExpansionInTheSameRelease(String name, boolean curable) {
        String storageClass = "StorageClass/" + name + " allowVolumeExpansion: ";
        CurableRefusals pending = curable(List.of(changed(storageClass + false, storageClass + true)), List.of());
        ObjectChange pvc = created("PersistentVolumeClaim/data spec: {storageClassName: fast}");

        assertThat(mayCure(pending, refusal(pvc, 403, "only dynamically provisioned pvc can be resized")))
                .isEqualTo(curable);
    }

    @Test
    void aChangedConfigMapCuresNoDenialThatDoesNotNameIt() {
        CurableRefusals pending =
                curable(List.of(changed("ConfigMap/c data: {a: b}", "ConfigMap/c data: {a: c}")), List.of());

        assertThat(mayCure(
                        pending,
                        refusal(
                                created("Pod/web"),
                                400,
                                "admission webhook \"w\" denied the request: it runs as root")))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"PodDisruptionBudget, true", "ConfigMap, false", "'', false"})
    void aPolicyIsSatisfiedOnlyByItsParameters(String paramKind, boolean curable) {
        CurableRefusals pending = new CurableRefusals(
                List.of(created("PodDisruptionBudget/b")), List.of(), List.of(), denial -> Optional.of(paramKind));
        ApplyError denied = refusal(
                created("Pod/web"),
                422,
                "pods \"web\" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no");

        assertThat(mayCure(pending, denied)).isEqualTo(curable);
    }

    @ParameterizedTest
    @CsvSource({"30001, true", "30002, false"})
    void aPortIsFreedOnlyByTheServiceThatHoldsIt(int held, boolean curable) {
        String service = "Service/%s spec: {ports: [{nodePort: %d}]}";
        ObjectChange wants = created(service.formatted("new", 30001));
        CurableRefusals pending = curable(List.of(wants), List.of(Declared.object(service.formatted("old", held))));
        ObjectNode status = Json.object().put("reason", "Invalid").put("message", "Service \"new\" is invalid");
        status.putObject("details")
                .putArray("causes")
                .addObject()
                .put("reason", "FieldValueInvalid")
                .put("field", "spec.ports[0].nodePort")
                .put("message", "Invalid value: 30001: provided port is already allocated");

        assertThat(mayCure(pending, new ApplyError(wants, ApiException.of(422, Json.bytes(status)))))
                .isEqualTo(curable);
    }

    private static CurableRefusals curable(List<ObjectChange> changes, List<KubeObject> deletedFirst) {
        return new CurableRefusals(changes, List.of(), deletedFirst, denial -> Optional.empty());
    }

    private static boolean mayCure(CurableRefusals pending, ApplyError refusal) {
        return pending.mayCure(refusal.change(), refusal.error());
    }

    private static ApplyError refusal(ObjectChange change, int code, String message) {
        ObjectNode status = Json.object().put("message", message);
        if (code == 404) {
            status.put("reason", "NotFound")
                    .putObject("details")
                    .put("kind", message.split("[. ]")[0])
                    .put("name", message.split("\"")[1]);
        }
        return new ApplyError(change, ApiException.of(code, Json.bytes(status)));
    }
}
