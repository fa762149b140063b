package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiException.Cause;
import deploy.kube.ApiException.Details;
import deploy.kube.ApiException.Reason;
import deploy.kube.Transport.Request;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The Status object of an error response, and the rules that give it a {@link Reason}. */
record ApiStatus(int code, String reason, String message, Details details, List<Cause> causes) {
    static ApiStatus none(String message) {
        return new ApiStatus(0, "", message, new Details("", "", ""), List.of());
    }

    static ApiStatus parse(int code, byte[] body) {
        JsonNode status = jsonOrEmpty(body);
        List<Cause> causes = Lists.map(Json.items(status, "/details/causes"), ApiStatus::cause);
        String message = Json.text(status, "/message");
        if (code == 401 && StatusText.denial(message).isEmpty()) {
            message = "Kubernetes cluster unreachable: the server did not accept the credentials (Unauthorized)";
        } else if (message.isEmpty()) {
            message = "the server answered " + code + ": " + Words.clip(new String(body, UTF_8).strip(), 200);
        } else if (causes.size() == 1 && causes.get(0).field().equals("patch")) {
            message = causes.get(0).message();
        }
        JsonNode about = status.path("details");
        Details details = new Details(Json.text(about, "/group"), Json.text(about, "/kind"), Json.text(about, "/name"));
        return new ApiStatus(code, Json.text(status, "/reason"), message, details, causes);
    }

    /** For a patch that it cannot decode, the server quotes the whole patched object, even a Secret. That is dropped. */
    private static Cause cause(JsonNode cause) {
        String field = Json.text(cause, "/field");
        String message = Json.text(cause, "/message");
        return new Cause(
                Json.text(cause, "/reason"), field, field.equals("patch") ? StatusText.withoutValue(message) : message);
    }

    /** A proxy's error page, and the 404 for an unknown API group, are not JSON. */
    private static JsonNode jsonOrEmpty(byte[] body) {
        try {
            return Json.parse(body);
        } catch (JacksonException notJson) {
            return Json.object();
        }
    }

    Reason classify(Request request) {
        Reason classified = classify();
        boolean ourStaleVersion = code == 409
                && classified == Reason.QUOTA_PENDING
                && request.path().matches("/api/v1/namespaces/[^/]+/resourcequotas/.+")
                && new String(request.body(), UTF_8).contains("resourceVersion\"");
        return ourStaleVersion ? Reason.CONFLICT : classified;
    }

    Reason classify() {
        String text = StatusText.withoutSubject(message);
        if (code == 408 || code == 429) {
            return Reason.UNAVAILABLE;
        }
        // Field errors count even when a webhook returns them, as the webhooks of many operators do.
        if (code == 422 && hasFieldError(StatusText::saysImmutable)) {
            return Reason.IMMUTABLE_FIELD;
        }
        // A webhook chooses the code and reason of its denial, so they tell nothing.
        if (StatusText.denial(text).isPresent()) {
            return Reason.ADMISSION_DENIED;
        }
        return switch (code) {
            case 400 -> StatusText.DRY_RUN_UNSUPPORTED.test(text) ? Reason.DRY_RUN_UNSUPPORTED : Reason.REJECTED;
            case 401 -> Reason.UNAUTHORIZED;
            case 403 -> forbidden(text);
            case 404 -> notFound();
            case 409 -> conflict();
            case 422 -> hasFieldError(StatusText.ALREADY_ALLOCATED) ? Reason.ALREADY_ALLOCATED : Reason.INVALID;
            case 500 -> internalError(text);
            default -> code > 501 ? Reason.UNAVAILABLE : Reason.REJECTED;
        };
    }

    private Reason forbidden(String text) {
        if (causes.stream().anyMatch(cause -> cause.reason().equals("NamespaceTerminating"))) {
            return Reason.NAMESPACE_TERMINATING;
        }
        if (StatusText.RBAC_DENIED.test(text)) {
            return Reason.RBAC_DENIED;
        }
        if (text.startsWith("exceeded quota: ")) {
            return Reason.QUOTA_EXCEEDED;
        }
        if (text.startsWith("failed quota: ") || text.startsWith("insufficient quota to ")) {
            return Reason.QUOTA_REQUIREMENT;
        }
        return text.startsWith("status unknown for quota: ") ? Reason.QUOTA_PENDING : Reason.FORBIDDEN;
    }

    private Reason notFound() {
        if (isAbout("namespaces")) {
            return Reason.NAMESPACE_NOT_FOUND;
        }
        return details.name().isEmpty() ? Reason.KIND_NOT_SERVED : Reason.NOT_FOUND;
    }

    /** Quota admission passes on its own conflict: https://github.com/kubernetes/kubernetes/issues/67761 */
    private Reason conflict() {
        if (reason.equals("AlreadyExists")) {
            return Reason.ALREADY_EXISTS;
        }
        return isAbout("resourcequotas") ? Reason.QUOTA_PENDING : Reason.CONFLICT;
    }

    /**
     * The server wraps what admission and its own checks fail on as an InternalError with a cause, and passes storage
     * errors on bare. So the first kind is permanent and the second is not, each with the exceptions that its text tells.
     */
    private Reason internalError(String text) {
        if (StatusText.ABOUT_WEBHOOK.test(text)) {
            return StatusText.WEBHOOK_UNAVAILABLE.test(text) ? Reason.WEBHOOK_UNAVAILABLE : Reason.REJECTED;
        }
        if (StatusText.ALREADY_ALLOCATED.test(text)) {
            return Reason.ALREADY_ALLOCATED;
        }
        boolean wrapped = reason.equals("InternalError") && !causes.isEmpty();
        boolean permanent = StatusText.BLAMES_REQUEST.test(text) || (wrapped && !StatusText.saysOutage(text));
        return permanent ? Reason.REJECTED : Reason.UNAVAILABLE;
    }

    private boolean isAbout(String coreResource) {
        return details.group().isEmpty() && details.kind().equals(coreResource);
    }

    private boolean hasFieldError(Predicate<String> detail) {
        Set<String> refusals = Set.of("FieldValueInvalid", "FieldValueForbidden");
        return Lists.any(causes, cause -> refusals.contains(cause.reason()) && detail.test(cause.detail()));
    }
}
