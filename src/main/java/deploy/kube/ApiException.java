package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Words;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A request that the API server refused or never answered. */
public final class ApiException extends DeployException {
    /** One reason why an object is invalid. */
    public record Cause(String field, String message) {}

    private static final int NO_ANSWER = 0;

    /** The server answers 500 for these, though the fault is in the request. */
    private static final Pattern REFUSED_WITH_500 = Pattern.compile(
            "failed to create typed|failed to convert|denied the request|request is too large|larger than max");

    private static final Pattern NO_RIGHT =
            Pattern.compile("cannot \\w+ resource \"|attempting to grant RBAC permissions");

    private final int code;
    private final transient List<Cause> causes;

    private ApiException(int code, String message, List<Cause> causes, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.causes = causes;
    }

    static ApiException unanswered(IOException fault) {
        String why = Objects.requireNonNullElse(fault.getMessage(), "the connection was cut");
        return new ApiException(NO_ANSWER, "Kubernetes cluster unreachable: " + why, List.of(), fault);
    }

    public static ApiException of(int code, byte[] body) {
        JsonNode status;
        try {
            status = Json.parse(body);
        } catch (JacksonException notFromKubernetes) {
            status = Json.object();
        }
        String message = Json.text(status, "/message");
        if (code == 401) {
            message = "Kubernetes cluster unreachable: the server did not accept the credentials (Unauthorized)";
        } else if (message.isEmpty()) {
            message = "the server answered " + code + ": " + Words.clip(new String(body, UTF_8).strip(), 200);
        }
        List<Cause> causes = Json.items(status, "/details/causes").stream()
                .map(cause -> new Cause(Json.text(cause, "/field"), Json.text(cause, "/message")))
                .toList();
        return new ApiException(code, message, causes, null);
    }

    public int code() {
        return code;
    }

    public List<Cause> causes() {
        return causes;
    }

    public boolean isUnanswered() {
        return code == NO_ANSWER;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    public boolean isForbidden() {
        return code == 403;
    }

    /** Refused by RBAC, which also forbids granting a right that one does not have. */
    public boolean lacksRight() {
        return isForbidden() && NO_RIGHT.matcher(getMessage()).find();
    }

    public boolean isOverQuota() {
        return isForbidden() && getMessage().contains("exceeded quota");
    }

    public boolean isConflict() {
        return code == 409;
    }

    public boolean isInvalid() {
        return code == 422;
    }

    public boolean isWebhookDown() {
        return code >= 500 && getMessage().contains("failed calling webhook");
    }

    /** Whether the same request may yet succeed. */
    public boolean isTransient() {
        return switch (code) {
            case NO_ANSWER, 408, 429 -> true;
            case 409 -> getMessage().contains("on resourcequotas");
            case 403 -> getMessage().contains("status unknown for quota");
            default ->
                code >= 500
                        && code != 501
                        && !REFUSED_WITH_500.matcher(getMessage()).find();
        };
    }
}
