package deploy.health;

import deploy.kube.Tunnel;
import deploy.kube.config.UnconnectedSocketFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;

/** Shows a tunnel to OkHttp as a socket, so that no port of this machine has to be opened for it. */
final class TunnelSocket extends Socket {
    private final Tunnel tunnel;

    private TunnelSocket(Tunnel tunnel) {
        super(Proxy.NO_PROXY);
        this.tunnel = tunnel;
    }

    /** OkHttp connects its sockets itself, so the factory's connecting methods are never called. */
    static SocketFactory factoryOf(Tunnel tunnel) {
        return new UnconnectedSocketFactory(() -> new TunnelSocket(tunnel));
    }

    @Override
    public void connect(SocketAddress ignored, int timeout) {}

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public InputStream getInputStream() {
        return tunnel;
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                tunnel.send(bytes, offset, length);
            }
        };
    }

    @Override
    public void shutdownInput() {}

    @Override
    public void shutdownOutput() {}

    @Override
    public synchronized void close() throws IOException {
        tunnel.close();
        super.close();
    }
}
