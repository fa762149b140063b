package deploy.fake;

import deploy.kube.Transport.Response;
import deploy.model.KubeObject;
import deploy.util.Json;
import tools.jackson.databind.node.ObjectNode;

/** A refusal, with the Status body that Kubernetes 1.34 gives for it. */
final class StatusError extends RuntimeException {
    private final transient ObjectNode status;

    StatusError(int code, String reason, String message) {
        super(message, null, false, false);
        status = Json.object().put("kind", "Status").put("apiVersion", "v1");
        status.putObject("metadata");
        status.put("status", "Failure")
                .put("message", message)
                .put("reason", reason)
                .put("code", code);
    }

    static StatusError unknownPath() {
        return new StatusError(404, "NotFound", "the server could not find the requested resource");
    }

    static StatusError notFound(ServedKind kind, String name) {
        return new StatusError(404, "NotFound", subject(kind, name) + " not found").about(kind, kind.plural(), name);
    }

    static StatusError alreadyExists(ServedKind kind, KubeObject live) {
        String message = (live.isTerminating() ? "object is being deleted: " : "") + subject(kind, live.name())
                + " already exists";
        return new StatusError(409, "AlreadyExists", message).about(kind, kind.plural(), live.name());
    }

    static StatusError modified(ServedKind kind, String name) {
        return conflict(
                kind,
                kind.plural(),
                name,
                "the object has been modified; please apply your changes to the latest version and try again");
    }

    static StatusError otherUid(ServedKind kind, KubeObject live, String uid) {
        return conflict(
                kind,
                kind.kind(),
                live.name(),
                "the UID in the precondition (%s) does not match the UID in record (%s). The object might have been deleted and then recreated"
                        .formatted(uid, live.uid()));
    }

    private static StatusError conflict(ServedKind kind, String noun, String name, String why) {
        String message = "Operation cannot be fulfilled on %s \"%s\": %s".formatted(kind.qualified(noun), name, why);
        return new StatusError(409, "Conflict", message).about(kind, noun, name);
    }

    static StatusError forbidden(ServedKind kind, String name, String why) {
        return new StatusError(403, "Forbidden", subject(kind, name) + " is forbidden: " + why)
                .about(kind, kind.plural(), name);
    }

    static StatusError invalid(ServedKind kind, String name, String field, String why) {
        String message = "%s \"%s\" is invalid: %s: %s".formatted(kind.qualified(kind.kind()), name, field, why);
        return new StatusError(422, "Invalid", message)
                .about(kind, kind.kind(), name)
                .causedBy(why.startsWith("Forbidden") ? "FieldValueForbidden" : "FieldValueInvalid", field, why);
    }

    static StatusError patchFailed() {
        return new StatusError(422, "Invalid", "the server rejected our request due to an error in our request");
    }

    StatusError causedBy(String reason, String field, String message) {
        status.withArray("/details/causes")
                .addObject()
                .put("reason", reason)
                .put("message", message)
                .put("field", field);
        return this;
    }

    Response response() {
        return FakeApiServer.response(status.path("code").asInt(), Json.bytes(status));
    }

    private StatusError about(ServedKind kind, String noun, String name) {
        ObjectNode details = status.putObject("details").put("kind", noun);
        if (!name.isEmpty()) {
            details.put("name", name);
        }
        if (!kind.group().isEmpty()) {
            details.put("group", kind.group());
        }
        return this;
    }

    private static String subject(ServedKind kind, String name) {
        return kind.qualified(kind.plural()) + (name.isEmpty() ? "" : " \"" + name + "\"");
    }
}
