package deploy.kube.config;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okio.AsyncTimeout;

/** Closes itself when a write stalls. Pings cannot find that fault, because they queue behind the write. */
final class WatchedSocket extends Socket {
    private final Duration patience;

    WatchedSocket(Duration patience) {
        // A socket made without a proxy argument would obey the JVM's socksProxyHost property.
        super(Proxy.NO_PROXY);
        this.patience = patience;
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                AsyncTimeout alarm = new Alarm();
                alarm.timeout(patience.toMillis(), TimeUnit.MILLISECONDS);
                alarm.enter();
                try {
                    out.write(bytes, offset, length);
                } finally {
                    alarm.exit();
                }
            }
        };
    }

    private final class Alarm extends AsyncTimeout {
        @Override
        protected void timedOut() {
            try {
                close();
            } catch (IOException e) {
                // Throwing would end the one thread that serves all of OkHttp's timeouts.
            }
        }
    }
}
