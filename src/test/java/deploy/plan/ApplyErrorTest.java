package deploy.plan;

import static deploy.plan.Declared.changed;
import static deploy.plan.Declared.created;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.apply.fields.Change;
import deploy.kube.ApiException;
import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyErrorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # curable | refused | also created | the answer
            true  | Pod/web         | Namespace/shop      | 404 | namespaces "shop" not found
            true  | Pod/web         | ServiceAccount/web  | 403 | pods "web" is forbidden: error looking up service account shop/web
            false | Pod/web         | ServiceAccount/web  | 403 | pods "web" is forbidden: error looking up service account shop/other
            true  | RoleBinding/web | Role/web            | 404 | roles.rbac.authorization.k8s.io "web" not found
            true  | Pod/web         | ConfigMap/any       | 500 | failed calling webhook "check.example.com"
            true  | Pod/web         | ResourceQuota/q     | 403 | pods "web" is forbidden: exceeded quota: q
            false | Pod/web         | Pod/other           | 403 | pods "web" is forbidden: exceeded quota: q
            true  | Pod/web         | Secret/tls          | 400 | admission webhook "w" denied the request: secret tls is missing
            false | Deployment/web  | Service/web         | 422 | deployments.apps "web" is forbidden: policy 'p' denied request: web runs as root
            false | Deployment/web  | Service/web         | 403 | deployments.apps "web" is forbidden: User "ci" cannot patch resource "deployments"
            false | Role/web        | ServiceAccount/web  | 403 | roles "web" is forbidden: user "system:serviceaccount:shop:web" is attempting to grant RBAC permissions not currently held
            false | Service/web     | Deployment/web      | 422 | Service "web" is invalid: spec.ports[0].port: Invalid value: 99999
            """)
    void onlyWhatTheReleaseMayCureIsPutOff(boolean curable, String refused, String other, int code, String message) {
        PendingChanges upheaval = PendingChanges.of(List.of(created(refused), created(other)), List.of(), List.of());

        assertThat(upheaval.mayCure(refusal(created(refused), code, message))).isEqualTo(curable);
    }

    @ParameterizedTest
    @CsvSource({"30001, true", "30002, false"})
    void aPortIsFreedOnlyByTheServiceThatHoldsIt(int held, boolean curable) {
        String service = "Service/%s spec: {ports: [{nodePort: %d}]}";
        Change wants = created(service.formatted("new", 30001));
        PendingChanges upheaval =
                PendingChanges.of(List.of(wants), List.of(), List.of(Declared.stale(service.formatted("old", held))));

        assertThat(upheaval.mayCure(refusal(wants, 422, "provided port is already allocated")))
                .isEqualTo(curable);
    }

    @Test
    void aStatefulSetsFrozenFieldIsNamed() {
        Change change = changed(
                "StatefulSet/db spec: {serviceName: a, replicas: 1}",
                "StatefulSet/db spec: {serviceName: b, replicas: 2}");

        assertThat(refusal(change, 422, "updates to statefulset spec for fields other than")
                        .describe())
                .isEqualTo("spec.serviceName: field is immutable");
    }

    @ParameterizedTest
    @CsvSource({"Job/a, --recreate-on-immutable", "PersistentVolumeClaim/a, never recreated"})
    void recreatingIsAdvisedOnlyWhereNothingIsLost(String object, String advice) {
        assertThat(refusal(changed(object, object), 422, "field is immutable").advice())
                .contains(advice);
    }

    private static ApplyError refusal(Change change, int code, String message) {
        return new ApplyError(
                change, ApiException.of(code, Json.bytes(Json.object().put("message", message))));
    }
}
