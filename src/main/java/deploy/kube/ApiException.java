package deploy.kube;

import deploy.kube.Transport.Request;
import deploy.model.ObjectId;
import deploy.util.DeployException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request that the API server rejected or never answered. Callers decide by {@link #reason}, never by its text. */
public final class ApiException extends DeployException {
    public enum Reason {
        /** No usable response arrived, so a write may or may not have been stored. */
        NO_RESPONSE,
        /** The API server, its storage or a proxy is down, slow or overloaded. */
        UNAVAILABLE,
        UNAUTHORIZED,
        /** Also the attempt to grant a permission that the user does not hold. */
        RBAC_DENIED,
        QUOTA_EXCEEDED,
        /** A quota demands something of the object, such as CPU requests. */
        QUOTA_REQUIREMENT,
        /** Quota admission raced with another request, or has not counted the usage yet. */
        QUOTA_PENDING,
        /** By a webhook or a ValidatingAdmissionPolicy. */
        ADMISSION_DENIED,
        /** An admission or conversion webhook does not answer. See {@link #webhookService}. */
        WEBHOOK_UNAVAILABLE,
        /** A webhook with side effects matches the request, so only the real write can tell. */
        DRY_RUN_UNSUPPORTED,
        /** The namespace is the name in {@link #details}. */
        NAMESPACE_NOT_FOUND,
        NAMESPACE_TERMINATING,
        KIND_NOT_SERVED,
        NOT_FOUND,
        ALREADY_EXISTS,
        /** The request's resourceVersion or UID is no longer the object's. */
        CONFLICT,
        IMMUTABLE_FIELD,
        /** Another Service has the node port or cluster IP. */
        ALREADY_ALLOCATED,
        INVALID,
        FORBIDDEN,
        /** Any other error that the same request would meet again, such as a mutating webhook's bad patch. */
        REJECTED
    }

    /** An entry of the Status's details.causes. The reason is a CauseType, such as FieldValueInvalid. */
    public record Cause(String reason, String field, String message) {
        /** The message without the error type and the value that it starts with. */
        public String detail() {
            return StatusText.withoutValue(message);
        }
    }

    /** The object that the Status is about, which need not be the requested one. The kind is often a plural. */
    public record Details(String group, String kind, String name) {}

    private final transient ApiStatus status;
    private final Reason reason;

    private ApiException(ApiStatus status, Reason reason, @Nullable Throwable cause) {
        super(status.message(), cause);
        this.status = status;
        this.reason = reason;
    }

    public static ApiException of(int code, byte[] body) {
        ApiStatus status = ApiStatus.parse(code, body);
        return new ApiException(status, status.classify(), null);
    }

    /** The request tells a conflict over our own write to a ResourceQuota from one inside quota admission. */
    static ApiException of(Request request, int code, byte[] body) {
        ApiStatus status = ApiStatus.parse(code, body);
        return new ApiException(status, status.classify(request), null);
    }

    static ApiException unanswered(IOException error) {
        String why = Objects.requireNonNullElse(error.getMessage(), "the connection was cut");
        return new ApiException(ApiStatus.none("Kubernetes cluster unreachable: " + why), Reason.NO_RESPONSE, error);
    }

    /** For a successful response whose body cannot be used. */
    static ApiException malformed(Request request, String problem) {
        String message = "the response to " + request.method() + " " + request.path() + " " + problem;
        return new ApiException(ApiStatus.none(message), Reason.NO_RESPONSE, null);
    }

    /** Empty if the account may not make the request, which is not the same as an empty answer. */
    public static <T> Optional<T> unlessForbidden(Supplier<T> request) {
        return unless(ApiException::isForbidden, request);
    }

    static <T> Optional<T> unless(Predicate<ApiException> expected, Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (ApiException e) {
            if (!expected.test(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    public ApiException withAdvice(String advice) {
        ApiStatus advised = new ApiStatus(code(), status.reason(), getMessage() + advice, details(), causes());
        return new ApiException(advised, reason, this);
    }

    public Reason reason() {
        return reason;
    }

    /** The HTTP status; 0 without a response. */
    public int code() {
        return status.code();
    }

    public Details details() {
        return status.details();
    }

    public List<Cause> causes() {
        return status.causes();
    }

    /** The message without a start such as {@code pods "web" is forbidden: }. */
    public String messageWithoutSubject() {
        return StatusText.withoutSubject(getMessage());
    }

    /** The Service of the webhook that does not answer; empty for a webhook with a URL of its own. */
    public Optional<ObjectId> webhookService() {
        return isWebhookDown() ? StatusText.webhookService(messageWithoutSubject()) : Optional.empty();
    }

    /** The name of the admission webhook or ValidatingAdmissionPolicy that denied the request or did not answer. */
    public Optional<String> admissionName() {
        return StatusText.admissionName(messageWithoutSubject());
    }

    public boolean isBlockedByAdmission() {
        return isWebhookDown() || reason == Reason.ADMISSION_DENIED;
    }

    /** Whether the server's reason has this whole name in it. */
    public boolean names(String name) {
        String reason = messageWithoutSubject();
        String wholeName = "(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])";
        return reason.contains(name)
                && Pattern.compile(wholeName).matcher(reason).find();
    }

    public boolean isUnanswered() {
        return reason == Reason.NO_RESPONSE;
    }

    /** The object, its namespace or its kind. */
    public boolean isNotFound() {
        return reason == Reason.NOT_FOUND || reason == Reason.NAMESPACE_NOT_FOUND || reason == Reason.KIND_NOT_SERVED;
    }

    /** Any 403. */
    public boolean isForbidden() {
        return code() == 403;
    }

    public boolean isRbacDenied() {
        return reason == Reason.RBAC_DENIED;
    }

    public boolean isOverQuota() {
        return reason == Reason.QUOTA_EXCEEDED;
    }

    /** Another writer was first: the object exists already, or has changed. */
    public boolean isConflict() {
        return reason == Reason.ALREADY_EXISTS || reason == Reason.CONFLICT;
    }

    /** Any 422. */
    public boolean isInvalid() {
        return code() == 422;
    }

    /** Under {@link KubeClient#strict}. The server has no code for it. */
    public boolean hasUnknownField() {
        return !isTransient() && getMessage().contains("strict decoding error: unknown field");
    }

    public boolean isWebhookDown() {
        return reason == Reason.WEBHOOK_UNAVAILABLE;
    }

    /** Whether the same request may yet succeed. */
    public boolean isTransient() {
        return switch (reason) {
            case NO_RESPONSE, UNAVAILABLE, QUOTA_PENDING, WEBHOOK_UNAVAILABLE -> true;
            default -> false;
        };
    }
}
