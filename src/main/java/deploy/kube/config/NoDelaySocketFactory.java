package deploy.kube.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Gives OkHttp sockets with TCP_NODELAY. OkHttp connects them itself, so the connecting methods are never called. */
final class NoDelaySocketFactory extends SocketFactory {
    interface SocketSupplier {
        Socket open() throws IOException;
    }

    private final SocketSupplier source;

    NoDelaySocketFactory(SocketSupplier source) {
        this.source = source;
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = source.open();
        // HTTP/2 writes many small frames, and each would otherwise wait for the last one's acknowledgement.
        socket.setTcpNoDelay(true);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
