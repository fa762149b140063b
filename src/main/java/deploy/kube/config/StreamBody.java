package deploy.kube.config;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A response body as a blocking stream that any thread may close. A cut stream fails rather than ends. */
final class StreamBody extends InputStream {
    /** Receives the chunks; it must exist before the response does. */
    static final class Chunks implements AsyncBody.Consumer<List<ByteBuffer>> {
        private final Queue<ByteBuffer> queue = new ArrayDeque<>();
        private boolean ended;
        private @Nullable Throwable failure;

        @Override
        public synchronized void consume(List<ByteBuffer> chunks, AsyncBody body) {
            queue.addAll(chunks);
            notifyAll();
        }

        private synchronized void end(@Nullable Throwable cause) {
            ended = true;
            failure = cause;
            notifyAll();
        }

        private synchronized int read(byte[] into, int offset, int length, AsyncBody body)
                throws IOException, InterruptedException {
            if (queue.isEmpty() && !ended) {
                // On a closed client this ends the stream before it returns.
                body.consume();
            }
            while (queue.isEmpty() && !ended) {
                wait();
            }
            ByteBuffer chunk = queue.peek();
            if (chunk == null) {
                if (failure != null) {
                    throw new IOException(Objects.toString(failure.getMessage(), "the stream was closed"), failure);
                }
                return -1;
            }
            int count = Math.min(length, chunk.remaining());
            chunk.get(into, offset, count);
            if (!chunk.hasRemaining()) {
                queue.remove();
            }
            return count;
        }
    }

    private final Chunks chunks;
    private final AsyncBody body;

    @SuppressWarnings("FutureReturnValueIgnored") // the outcome reaches the reader
    StreamBody(Chunks chunks, AsyncBody body) {
        this.chunks = chunks;
        this.body = body;
        body.done().whenComplete((nothing, failure) -> chunks.end(failure));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return length == 0 ? 0 : chunks.read(into, offset, length, body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading a stream");
        }
    }

    @Override
    public void close() {
        if (body.done().cancel(false)) {
            try {
                body.cancel();
            } catch (RejectedExecutionException e) {
                // The client is closed, which has already ended the exchange.
            }
        }
    }
}
