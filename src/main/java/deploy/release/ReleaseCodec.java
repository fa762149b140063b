package deploy.release;

import deploy.util.DeployException;
import deploy.util.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Helm's encoding: base64 of gzipped JSON. */
final class ReleaseCodec {
    private static final int MOST_BYTES = 256 << 20;

    private ReleaseCodec() {}

    /** Up to this size a third of the Secret is still free, and a record is compressed several times as fast. */
    private static final int ROOMY = 700 << 10;

    /** A large record is packed as tightly as Helm packs it, so that what fits in a Secret for Helm fits for us. */
    static String encode(JsonNode json) {
        String quick = encode(json, 4);
        return quick.length() <= ROOMY ? quick : encode(json, Deflater.BEST_COMPRESSION);
    }

    private static String encode(JsonNode json, int level) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new Gzip(packed, level)) {
            Json.write(json, gzip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    /** Messages never quote the content, which holds secrets. */
    static ObjectNode decode(String encoded) {
        try {
            byte[] bytes = Base64.getDecoder().decode(encoded.replace("\n", "").replace("\r", ""));
            boolean gzipped = bytes.length > 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
            if (Json.parse(gzipped ? inflate(bytes) : bytes) instanceof ObjectNode json) {
                return json;
            }
            throw new DeployException("it is not a JSON object");
        } catch (IllegalArgumentException e) {
            throw new DeployException("it is not base64");
        } catch (IOException e) {
            throw new DeployException("its gzip data is damaged");
        } catch (JacksonException e) {
            throw new DeployException("it is not JSON");
        }
    }

    /** For our own additions to a record. Each errs on the safe side when it is missing, so a damaged one counts as missing. */
    static ObjectNode decodeIfReadable(String encoded) {
        try {
            return encoded.isEmpty() ? Json.object() : decode(encoded);
        } catch (DeployException damaged) {
            return Json.object();
        }
    }

    static Release decodeRelease(String encoded) {
        ObjectNode json = decode(encoded);
        Release release = new Release(json);
        boolean hooksAreSound = !json.hasNonNull("hooks")
                || (json.path("hooks").isArray()
                        && json.path("hooks").valueStream().allMatch(JsonNode::isObject));
        if (release.name().isEmpty()
                || release.revision() < 1
                || release.revision() != Json.number(json, "/version", 0)
                || !json.path("info").isObject()
                || !hooksAreSound) {
            throw new DeployException("it is not a Helm release");
        }
        return release;
    }

    private static byte[] inflate(byte[] gzipped) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzipped), 1 << 16)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new DeployException("it unpacks to more than " + (MOST_BYTES >> 20) + " MiB");
            }
            return bytes;
        }
    }

    private static final class Gzip extends GZIPOutputStream {
        Gzip(ByteArrayOutputStream out, int level) throws IOException {
            super(out, 1 << 16);
            def.setLevel(level);
        }
    }
}
