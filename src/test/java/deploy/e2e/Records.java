package deploy.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A release's Secrets, read and changed without the code under test. */
public final class Records {
    private final Scenario scenario;
    private final String release;

    public Records(Scenario scenario, String release) {
        this.scenario = scenario;
        this.release = release;
    }

    /** Each revision's status. */
    public SortedMap<Integer, String> history() throws Exception {
        SortedMap<Integer, String> history = new TreeMap<>();
        for (JsonNode secret : scenario.list("secrets", "owner=helm,name=" + release)) {
            history.put(
                    Integer.valueOf(Json.text(secret, "/metadata/labels/version")),
                    Json.text(secret, "/metadata/labels/status"));
        }
        return history;
    }

    /** The statuses alone, oldest first. */
    public List<String> statuses() throws Exception {
        return List.copyOf(history().values());
    }

    public ObjectNode read(int revision) throws Exception {
        return decode(secret(revision));
    }

    /** Changes a stored record, and keeps its Secret's status label in step. */
    public void edit(int revision, Consumer<ObjectNode> change) throws Exception {
        JsonNode secret = secret(revision);
        ObjectNode record = decode(secret);
        change.accept(record);
        secret.withObject("/data").put("release", encode(record));
        secret.withObject("/metadata/labels").put("status", Json.text(record, "/info/status"));
        scenario.command("kubectl", "replace", "-f", "-")
                .stdin(secret.toString())
                .succeeds();
    }

    public void setStatus(int revision, String status) throws Exception {
        edit(revision, record -> record.withObject("/info").put("status", status));
    }

    private JsonNode secret(int revision) throws Exception {
        return Json.parse(scenario.kubectl("get", "secret/sh.helm.release.v1." + release + ".v" + revision, "-o=json"));
    }

    /** Helm encodes the gzipped JSON in base64, and Kubernetes does so again. */
    private static ObjectNode decode(JsonNode secret) throws IOException {
        Base64.Decoder base64 = Base64.getDecoder();
        byte[] gzipped = base64.decode(base64.decode(Json.text(secret, "/data/release")));
        try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
            return (ObjectNode) Json.parse(json.readAllBytes());
        }
    }

    private static String encode(JsonNode record) throws IOException {
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        try (OutputStream json = new GZIPOutputStream(gzipped)) {
            json.write(record.toString().getBytes(UTF_8));
        }
        Base64.Encoder base64 = Base64.getEncoder();
        return base64.encodeToString(base64.encode(gzipped.toByteArray()));
    }
}
