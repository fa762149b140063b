package deploy.kube.config;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;

/** Closes itself when a write stalls. Pings cannot detect that, because they queue behind the write. */
final class WriteTimeoutSocket extends Socket {
    private final Duration timeout;

    WriteTimeoutSocket(Duration timeout) {
        // A socket made without a proxy argument would obey the JVM's socksProxyHost property.
        super(Proxy.NO_PROXY);
        this.timeout = timeout;
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                Watchdog watchdog = Watchdog.start(timeout, WriteTimeoutSocket.this);
                try {
                    out.write(bytes, offset, length);
                } finally {
                    watchdog.exit();
                }
            }
        };
    }
}
