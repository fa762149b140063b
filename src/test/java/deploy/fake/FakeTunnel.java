package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Tunnel;
import deploy.model.KubeObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** A port of a pod that answers one HTTP request. */
public final class FakeTunnel extends Tunnel {
    public interface Server {
        /** An image with "errors" in its name answers 500. */
        Server BY_IMAGE = (pod, port, request) ->
                pod.text("/spec/containers/0/image").contains("errors") ? "500 the database is gone" : "200 3 orders";

        /** Returns the status, a space and the body. */
        String answer(KubeObject pod, String port, String request) throws IOException;
    }

    private final KubeObject pod;
    private final String port;
    private final Server server;
    private final ByteArrayOutputStream request = new ByteArrayOutputStream();
    private InputStream response;

    public FakeTunnel(KubeObject pod, String port, Server server) {
        this.pod = pod;
        this.port = port;
        this.server = server;
    }

    @Override
    public void send(byte[] bytes, int offset, int length) {
        request.write(bytes, offset, length);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (response == null) {
            String[] answer = server.answer(pod, port, request.toString(UTF_8)).split(" ", 2);
            response = new ByteArrayInputStream(
                    ("HTTP/1.1 " + answer[0] + " X\r\nConnection: close\r\n\r\n" + answer[1]).getBytes(UTF_8));
        }
        return response.read(buffer, offset, length);
    }
}
