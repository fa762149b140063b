package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** A loopback proxy. Whatever address it is asked for, it leads to the one port that it was given. */
final class Relay implements AutoCloseable {
    /** Speaks a proxy's opening words, and returns what the client asked for. */
    interface Greeting {
        String exchange(DataInputStream in, OutputStream out) throws IOException;
    }

    private interface Work {
        void run() throws IOException;
    }

    static final Greeting NONE = (in, out) -> "";

    final List<String> greetings = new CopyOnWriteArrayList<>();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<Socket> frozen = new CopyOnWriteArrayList<>();
    private final ServerSocket listener;

    Relay(int targetPort, Greeting greeting) throws IOException {
        this(new ServerSocket(0, 100, InetAddress.getLoopbackAddress()), targetPort, greeting);
    }

    private Relay(ServerSocket listener, int targetPort, Greeting greeting) {
        this.listener = listener;
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                sockets.add(client);
                inBackground(() -> serve(client, targetPort, greeting));
            }
        });
    }

    static Relay overTls(Identity identity, int targetPort) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                ApiServer.keyOptions(identity)
                        .getKeyManagerFactory(ApiServer.vertx())
                        .getKeyManagers(),
                null,
                null);
        ServerSocket listener =
                context.getServerSocketFactory().createServerSocket(0, 100, InetAddress.getLoopbackAddress());
        return new Relay(listener, targetPort, Relay::connect);
    }

    static String connect(DataInputStream in, OutputStream out) throws IOException {
        StringBuilder head = new StringBuilder();
        while (!head.toString().endsWith("\r\n\r\n")) {
            head.append((char) in.readUnsignedByte());
        }
        out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        return head.toString();
    }

    /** SOCKS5 that demands a password and takes a host name. */
    static String socks(DataInputStream in, OutputStream out) throws IOException {
        in.skipNBytes(1);
        counted(in);
        out.write(new byte[] {5, 2});
        in.skipNBytes(1);
        String login = counted(in) + ":" + counted(in);
        out.write(new byte[] {1, 0});
        in.skipNBytes(4);
        String address = counted(in) + ":" + in.readUnsignedShort();
        out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
        return login + "@" + address;
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The open connections stay open and carry nothing more; new ones work. */
    void freeze() {
        frozen.addAll(sockets);
    }

    void cut() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void serve(Socket client, int targetPort, Greeting greeting) throws IOException {
        greetings.add(greeting.exchange(new DataInputStream(client.getInputStream()), client.getOutputStream()));
        Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
        sockets.add(server);
        inBackground(() -> pump(server, client));
        pump(client, server);
    }

    private void pump(Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[8192];
        while (true) {
            int count = from.getInputStream().read(buffer);
            if (frozen.contains(from)) {
                return;
            }
            if (count < 0) {
                to.close();
                return;
            }
            to.getOutputStream().write(buffer, 0, count);
        }
    }

    private static String counted(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // One side has hung up, which ends this part of the relay.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
