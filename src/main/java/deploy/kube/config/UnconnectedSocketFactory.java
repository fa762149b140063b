package deploy.kube.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Gives OkHttp its sockets. OkHttp connects them itself, so the connecting methods are never called. */
public final class UnconnectedSocketFactory extends SocketFactory {
    public interface Source {
        Socket open() throws IOException;
    }

    private final Source source;

    public UnconnectedSocketFactory(Source source) {
        this.source = source;
    }

    @Override
    public Socket createSocket() throws IOException {
        return source.open();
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
