package deploy.kube;

import deploy.kube.Transport.Request;
import deploy.util.DeployException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Reads response bodies, with a limit on what is held in memory. */
public final class Streams {
    /** Far more than a page of 500 ordinary objects. */
    private static final int MAX_BODY_MIB = 256;

    /** The API server stores no object of more than a few MiB. */
    private static final int MAX_LINE_MIB = 32;

    private Streams() {}

    /** Unblocks the thread that reads a watch or a log. */
    public static void closeQuietly(@Nullable Closeable stream) {
        try {
            if (stream != null) {
                stream.close();
            }
        } catch (IOException alreadyBroken) {
            // A broken stream is as good as closed.
        }
    }

    /** Reads to the end and closes the stream. */
    public static byte[] readBody(Request request, InputStream body) throws IOException {
        try (body) {
            byte[] bytes = body.readNBytes(MAX_BODY_MIB << 20);
            if (bytes.length == MAX_BODY_MIB << 20) {
                throw ApiException.malformed(request, "is larger than " + MAX_BODY_MIB + " MiB");
            }
            return bytes;
        }
    }

    /** Passes on each line as soon as it is complete. A last line without its line feed means a cut connection. */
    static void forEachLine(InputStream body, Consumer<byte[]> action) throws IOException {
        BufferedSource source = Okio.buffer(Okio.source(body));
        while (!source.exhausted()) {
            long end = source.indexOf((byte) '\n', 0, MAX_LINE_MIB << 20);
            if (end < 0 && source.request(MAX_LINE_MIB << 20)) {
                throw new DeployException("a watch event is larger than " + MAX_LINE_MIB + " MiB");
            }
            if (end < 0) {
                throw new EOFException("the connection was cut");
            }
            action.accept(source.readByteArray(end + 1));
        }
    }
}
