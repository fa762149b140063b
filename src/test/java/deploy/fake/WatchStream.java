package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import tools.jackson.databind.JsonNode;

/** The body of a watch: one line for each event, and silence in between. */
final class WatchStream extends InputStream {
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();
    private InputStream line = InputStream.nullInputStream();
    private Runnable onClose = () -> {};

    void send(String type, JsonNode object) {
        lines.add((Json.object().put("type", type).set("object", object) + "\n").getBytes(UTF_8));
    }

    void onClose(Runnable action) {
        onClose = action;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (line.available() == 0) {
            try {
                byte[] next = lines.take();
                if (next.length == 0) {
                    lines.add(END);
                }
                line = new ByteArrayInputStream(next);
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
        return line.read(buffer, offset, length);
    }

    @Override
    public void close() {
        onClose.run();
        lines.add(END);
    }
}
