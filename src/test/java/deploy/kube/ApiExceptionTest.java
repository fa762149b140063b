package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiException.Reason;
import deploy.model.ObjectId;
import deploy.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ApiExceptionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', emptyValue = "", textBlock = """
            ALREADY_EXISTS      | 409 | AlreadyExists | resourcequotas | resourcequotas "web" already exists
            CONFLICT            | 409 | Conflict  | configmaps | Operation cannot be fulfilled on configmaps "on resourcequotas": the object has been modified
            QUOTA_PENDING       | 409 | Conflict  | resourcequotas | Operation cannot be fulfilled on resourcequotas "web": the object has been modified
            QUOTA_PENDING       | 403 | Forbidden | pods  | pods "web" is forbidden: status unknown for quota: q, resources: pods
            QUOTA_EXCEEDED      | 403 | Forbidden | pods  | pods "web" is forbidden: exceeded quota: q, requested: pods=1
            QUOTA_REQUIREMENT   | 403 | Forbidden | pods  | pods "web" is forbidden: failed quota: q: must specify requests.cpu for: c
            RBAC_DENIED         | 403 | Forbidden | pods  | pods is forbidden: User "ci" cannot create resource "pods" in API group ""
            RBAC_DENIED         | 403 | Forbidden | ~~    | forbidden: User "ci" cannot get path "/metrics"
            RBAC_DENIED         | 403 | Forbidden | roles | roles.rbac.authorization.k8s.io "x\\" is forbidden: exceeded quota: " is forbidden: user "ci" (groups=["a"]) is attempting to grant RBAC permissions not currently held:
            RBAC_DENIED         | 403 | Forbidden | roles | roles "denied the request" is forbidden: User "ci" cannot get resource "roles"
            FORBIDDEN           | 403 | Forbidden | pods  | pods "exceeded quota: " is forbidden: error looking up service account a/b
            ADMISSION_DENIED    | 403 | ~~        | ~~    | admission webhook "w" denied the request: exceeded quota: User "ci" cannot get resource "x"
            ADMISSION_DENIED    | 404 | NotFound  | namespaces | admission webhook "w" denied the request: namespaces "web" not found
            ADMISSION_DENIED    | 422 | Invalid   | ~~    | admission webhook "w" denied the request: field is immutable
            ADMISSION_DENIED    | 500 | ~~        | ~~    | admission webhook "w" denied the request: failed calling webhook "x"
            ADMISSION_DENIED    | 400 | ~~        | ~~    | admission webhook "w" denied the request without explanation
            ADMISSION_DENIED    | 422 | Invalid   | pods  | pods "web" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no
            DRY_RUN_UNSUPPORTED | 400 | BadRequest | ~~   | admission webhook "w" does not support dry run
            NAMESPACE_NOT_FOUND | 404 | NotFound  | namespaces | namespaces "web" not found
            NOT_FOUND           | 404 | NotFound  | pods  | pods "web" not found
            KIND_NOT_SERVED     | 404 | NotFound  | ~~    | the server could not find the requested resource
            WEBHOOK_UNAVAILABLE | 500 | ~~        | ~~    | conversion webhook for a.io/v2, Kind=W failed: Post "https://c.n.svc:443/": EOF
            REJECTED            | 500 | ~~        | ~~    | conversion webhook for a.io/v2, Kind=W returned 0 objects, expected 1
            REJECTED            | 500 | ~~        | ~~    | resourceVersion should not be set on objects to be created
            UNAVAILABLE         | 500 | ~~        | ~~    | etcdserver: leader changed
            UNAVAILABLE         | 500 | InternalError | ~~ | an error of a gateway, which has no causes
            UNAUTHORIZED        | 401 | Unauthorized | ~~ | Unauthorized
            """)
    void classifiesAStatus(Reason expected, int code, String reason, String kind, String message) {
        ObjectNode status = Json.object().put("reason", reason).put("message", message);
        if (!kind.isEmpty()) {
            status.putObject("details").put("kind", kind).put("name", "web");
        }

        assertThat(ApiException.of(code, Json.bytes(status)).reason()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            IMMUTABLE_FIELD   | FieldValueInvalid   | Invalid value: {"matchLabels":{"a":"}: b"}}: field is immutable
            IMMUTABLE_FIELD   | FieldValueInvalid   | Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"a":"b"}}: field is immutable
            IMMUTABLE_FIELD   | FieldValueInvalid   | Invalid value: "string": Value is immutable
            IMMUTABLE_FIELD   | FieldValueInvalid   | Invalid value: ["None"]: may not change once set
            IMMUTABLE_FIELD   | FieldValueInvalid   | Invalid value: {"Name":"z"}: cannot change roleRef
            IMMUTABLE_FIELD   | FieldValueForbidden | Forbidden: field is immutable when `immutable` is set
            IMMUTABLE_FIELD   | FieldValueForbidden | Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden
            ALREADY_ALLOCATED | FieldValueInvalid   | Invalid value: 31987: provided port is already allocated
            ALREADY_ALLOCATED | FieldValueInvalid   | Invalid value: ["10.0.0.1"]: failed to allocate IP 10.0.0.1: provided IP is already allocated
            INVALID           | FieldValueInvalid   | Invalid value: "x\\": field is immutable": a valid label must be an empty string
            INVALID           | FieldValueInvalid   | Invalid value: "provided port is already allocated": must be a number
            INVALID           | FieldValueInvalid   | Invalid value: "string": immutable in body must be of type boolean
            INVALID           | FieldValueNotSupported | Unsupported value: "a": supported values: "immutable"
            NAMESPACE_TERMINATING | NamespaceTerminating | namespace shop is being terminated
            """)
    void classifiesByCause(Reason expected, String causeReason, String message) {
        int code = expected == Reason.NAMESPACE_TERMINATING ? 403 : 422;

        assertThat(withCause(code, "Invalid", "W \"immutable\" is invalid: spec: ", causeReason, "spec", message)
                        .reason())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            REJECTED            | add operation does not apply: doc is missing path: "/timed out": missing value
            REJECTED            | json: cannot unmarshal number into Go struct field ConfigMap.data of type string
            REJECTED            | admission webhook "w" attempted to modify the object, which is not supported for this operation
            REJECTED            | failed calling webhook "w": received undecodable patch in webhook response: EOF
            REJECTED            | failed calling webhook "w": received invalid webhook response: expected response.uid
            WEBHOOK_UNAVAILABLE | failed calling webhook "w": failed to call webhook: the server could not find the requested resource
            ALREADY_ALLOCATED   | failed to allocate requested HealthCheck NodePort 31987: provided port is already allocated
            UNAVAILABLE         | resource quota evaluation timed out
            UNAVAILABLE         | rpc error: code = Unavailable desc = the KMS plugin is down
            """)
    void classifiesAnInternalError(Reason expected, String message) {
        assertThat(internalError(message).reason()).isEqualTo(expected);
    }

    @Test
    void namesTheServiceOfAWebhookThatIsDown() {
        String call = "failed calling webhook \"w\": failed to call webhook: Post \"https://%s/?timeout=10s\": EOF";

        assertThat(internalError(call.formatted("hook.shop.svc:443")).webhookService())
                .contains(new ObjectId("", "Service", "shop", "hook"));
        assertThat(internalError(call.formatted("example.com/https://hook.shop.svc:443"))
                        .webhookService())
                .isEmpty();
    }

    @Test
    void separatesTheDenialFromItsSubject() {
        String denied = "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: needs\na budget";
        ApiException error = withCause(422, "Invalid", "pods \"web\" is forbidden: ", "", "", denied);

        assertThat(error.messageWithoutSubject()).isEqualTo(denied);
        assertThat(StatusText.denial(error.messageWithoutSubject())).contains("needs\na budget");
    }

    @Test
    void doesNotRepeatTheObjectThatAPatchErrorQuotes() {
        String cause = "Invalid value: \"{\\\"data\\\":{\\\"a\\\":\\\"c2VjcmV0\\\"}}\": json: cannot unmarshal number";
        ApiException error =
                withCause(422, "Invalid", " \"\" is invalid: patch: ", "FieldValueInvalid", "patch", cause);

        assertThat(error).hasMessage("json: cannot unmarshal number");
        assertThat(error.causes().toString()).doesNotContain("c2VjcmV0");
    }

    @Test
    void aPlainText404MeansThatTheKindIsNotServed() {
        assertThat(ApiException.of(404, "404 page not found\n".getBytes(UTF_8)).reason())
                .isEqualTo(Reason.KIND_NOT_SERVED);
    }

    private static ApiException internalError(String message) {
        return withCause(500, "InternalError", "Internal error occurred: ", "", "", message);
    }

    private static ApiException withCause(
            int code, String reason, String subject, String causeReason, String field, String message) {
        ObjectNode status = Json.object().put("reason", reason).put("message", subject + message);
        status.withArray("/details/causes")
                .addObject()
                .put("reason", causeReason)
                .put("field", field)
                .put("message", message);
        return ApiException.of(code, Json.bytes(status));
    }
}
