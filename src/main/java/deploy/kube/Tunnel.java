package deploy.kube;

import java.io.IOException;
import java.io.InputStream;

/** A connection to a port of a pod, through the API server's port forwarding. Reading gives what the pod sends. */
public abstract class Tunnel extends InputStream {
    /** The WebSocket subprotocol. A streamed request that accepts it is answered with a tunnel as its body. */
    public static final String PROTOCOL = "v4.channel.k8s.io";

    public abstract void send(byte[] bytes, int offset, int length) throws IOException;

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public abstract int read(byte[] buffer, int offset, int length) throws IOException;
}
