package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.StandardConstants;

/** Sends tls-server-name as SNI, which fabric8 does not. OkHttp only wraps sockets that it has connected. */
final class SniSocketFactory extends SSLSocketFactory {
    private final SSLSocketFactory sockets;
    private final UnaryOperator<String> serverName;
    private final Duration handshakeTimeout;

    SniSocketFactory(SSLSocketFactory sockets, UnaryOperator<String> serverName, Duration handshakeTimeout) {
        this.handshakeTimeout = handshakeTimeout;
        this.sockets = sockets;
        this.serverName = serverName;
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        String name = serverName.apply(host);
        SSLSocket socket = (SSLSocket) sockets.createSocket(plain, name, port, autoClose);
        // OkHttp puts its own read timeout back after the handshake.
        socket.setSoTimeout((int) handshakeTimeout.toMillis());
        // The JDK sends no name that lacks a dot, and SNIHostName refuses Teleport's labels of over 63 characters.
        if (ProxyEnvironment.address(name).isEmpty()) {
            SSLParameters parameters = socket.getSSLParameters();
            byte[] encoded = name.replaceFirst("\\.$", "").getBytes(UTF_8);
            parameters.setServerNames(List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, encoded) {}));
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
