package deploy.kube.config;

import deploy.kube.Streams;
import deploy.kube.Transport.Response;
import deploy.kube.Tunnel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.Buffer;
import okio.ByteString;
import okio.Okio;
import okio.Pipe;
import org.jspecify.annotations.Nullable;

/**
 * Port forwarding over a WebSocket. Each message begins with its channel, 0 for data and 1 for an error, and the first
 * on each channel only repeats the port. See
 * https://github.com/kubernetes/kubelet/blob/master/pkg/cri/streaming/portforward/websocket.go
 */
final class WebSocketTunnel extends Tunnel {
    private static final int BUFFER_BYTES = 1 << 16;

    private final CompletableFuture<Response> opened = new CompletableFuture<>();
    private final Pipe received = new Pipe(BUFFER_BYTES);
    private final InputStream data = Okio.buffer(received.source()).inputStream();
    private final WebSocket socket;
    private volatile String error = "";

    private WebSocketTunnel(OkHttpClient client, okhttp3.Request request) {
        socket = client.newWebSocket(
                request.newBuilder().header("Sec-WebSocket-Protocol", PROTOCOL).build(), new Listener());
    }

    /** The response's body is the tunnel, unless the server or a proxy has refused it. */
    static Response open(OkHttpClient client, okhttp3.Request request, Duration timeout) throws IOException {
        WebSocketTunnel tunnel = new WebSocketTunnel(client, request);
        try {
            return tunnel.opened
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            tunnel.close();
            throw e.getCause() instanceof IOException cause
                    ? cause
                    : new SocketTimeoutException("no answer within " + timeout.toSeconds() + "s");
        }
    }

    @Override
    public void send(byte[] bytes, int offset, int length) {
        socket.send(new Buffer().writeByte(0).write(bytes, offset, length).readByteString());
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = data.read(buffer, offset, length);
        if (count < 0 && !error.isEmpty()) {
            throw new IOException(error);
        }
        return count;
    }

    @Override
    public void close() {
        socket.cancel();
        received.cancel();
    }

    private final class Listener extends WebSocketListener {
        private final Set<Byte> greeted = new HashSet<>();

        @Override
        public void onOpen(WebSocket socket, okhttp3.Response response) {
            opened.complete(new Response(200, WebSocketTunnel.this, List.of(), Optional.empty()));
        }

        @Override
        public void onMessage(WebSocket socket, ByteString message) {
            if (message.size() == 0) {
                return;
            }
            byte channel = message.getByte(0);
            ByteString content = message.substring(Math.min(message.size(), greeted.add(channel) ? 3 : 1));
            if (channel != 0) {
                error = content.size() == 0 ? error : content.utf8();
                return;
            }
            try {
                received.sink().write(new Buffer().write(content), content.size());
            } catch (IOException closedByTheReader) {
                socket.cancel();
            }
        }

        @Override
        public void onClosing(WebSocket socket, int code, String reason) {
            Streams.closeQuietly(received.sink());
        }

        @Override
        public void onFailure(WebSocket socket, Throwable failure, okhttp3.@Nullable Response refusal) {
            Streams.closeQuietly(received.sink());
            try {
                if (refusal == null) {
                    throw new IOException(failure.getMessage(), failure);
                }
                // A proxy that drops the upgrade may answer with a success.
                int status = refusal.code() < 300 ? 426 : refusal.code();
                InputStream body =
                        new ByteArrayInputStream(refusal.peekBody(BUFFER_BYTES).bytes());
                opened.complete(new Response(status, body, List.of(), Optional.empty()));
            } catch (IOException e) {
                opened.completeExceptionally(e);
            }
        }
    }
}
