package deploy.kube.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Announces a chosen server name (SNI). OkHttp only ever lays TLS over a socket that it has connected. */
final class NamedTlsSockets extends SSLSocketFactory {
    private final SSLSocketFactory sockets;
    private final String name;
    private final Duration handshakeTimeout;

    NamedTlsSockets(SSLSocketFactory sockets, String name, Duration handshakeTimeout) {
        this.handshakeTimeout = handshakeTimeout;
        this.sockets = sockets;
        this.name = name;
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) sockets.createSocket(plain, name, port, autoClose);
        // OkHttp puts its own read timeout back after the handshake.
        socket.setSoTimeout((int) handshakeTimeout.toMillis());
        // The JDK announces a name by itself only when it has a dot, and "kubernetes" has none.
        if (name.matches("[A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?")) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(name)));
            socket.setSSLParameters(parameters);
        }
        return socket;
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return sockets.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return sockets.getSupportedCipherSuites();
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
