package deploy.kube;

import deploy.kube.KubeClient.Cascade;
import deploy.kube.Transport.Request;
import deploy.model.KubeObject;
import deploy.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The API's verbs that write. {@link KubeClient#dryRun} gives one whose writes the server only checks. */
public final class KubeWriter {
    private static final String MERGE_PATCH = "application/merge-patch+json";

    private final KubeClient client;
    private final Api api;
    private final boolean dryRun;
    private final boolean strict;

    KubeWriter(KubeClient client, Api api, boolean dryRun, boolean strict) {
        this.client = client;
        this.api = api;
        this.dryRun = dryRun;
        this.strict = strict;
    }

    /** A writer that fails on a field that the server does not know, where the server would drop it. */
    public KubeWriter strict() {
        return new KubeWriter(client, api, dryRun, true);
    }

    public KubeObject create(ApiResource resource, KubeObject object) {
        return write("POST", resource.path(object.namespace()), KubeClient.JSON, object.json());
    }

    public KubeObject replace(ApiResource resource, KubeObject object) {
        return write("PUT", path(resource, object), KubeClient.JSON, object.json());
    }

    /** Sends a JSON merge patch (RFC 7386). A metadata.resourceVersion in it makes the write conditional. */
    public KubeObject mergePatch(ApiResource resource, KubeObject target, ObjectNode patch) {
        return write("PATCH", path(resource, target), MERGE_PATCH, patch);
    }

    /** Patches the metadata of a large object, and asks for only the metadata in return. */
    public KubeObject mergePatchMetadata(ApiResource resource, KubeObject target, ObjectNode metadata) {
        byte[] patch = Json.bytes(Json.object().set("metadata", metadata));
        return client.object(
                new Request("PATCH", path(resource, target) + query(), KubeClient.METADATA, MERGE_PATCH, patch));
    }

    public KubeObject mergePatchStatus(ApiResource resource, KubeObject target, ObjectNode patch) {
        return write("PATCH", path(resource, target) + "/status", MERGE_PATCH, patch);
    }

    /** Deletes this very object. One that is gone, or is now another of the same name, counts as deleted. */
    public void delete(ApiResource resource, KubeObject live, Cascade cascade) {
        ObjectNode options = Json.object().put("propagationPolicy", cascade.policy);
        options.putObject("preconditions").put("uid", live.uid());
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        try {
            api.json(
                    new Request("DELETE", path(resource, live), KubeClient.JSON, KubeClient.JSON, Json.bytes(options)));
        } catch (ApiException e) {
            // The UID is the only precondition, so a conflict means that the object was replaced.
            if (!e.isNotFound() && e.reason() != ApiException.Reason.CONFLICT) {
                throw e;
            }
        }
    }

    private KubeObject write(String method, String path, String contentType, JsonNode body) {
        return client.object(new Request(method, path + query(), KubeClient.JSON, contentType, Json.bytes(body)));
    }

    private String query() {
        return "?fieldManager=" + KubeClient.MANAGER + (dryRun ? "&dryRun=All" : "")
                + (strict ? "&fieldValidation=Strict" : "");
    }

    private static String path(ApiResource resource, KubeObject object) {
        return resource.path(object.namespace(), object.name());
    }
}
