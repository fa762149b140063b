package deploy.kube.config;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import okhttp3.ConnectionPool;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * Lets one call open the first connection while the others wait. OkHttp would do a TLS handshake for each call, and
 * then keep a single HTTP/2 connection.
 */
final class SharedDial {
    private final ConnectionPool pool;
    private CountDownLatch dial = new CountDownLatch(0);

    private SharedDial(ConnectionPool pool) {
        this.pool = pool;
    }

    static OkHttpClient addTo(OkHttpClient client) {
        SharedDial dial = new SharedDial(client.connectionPool());
        OkHttpClient.Builder builder = client.newBuilder().addInterceptor(dial::beforeDial);
        return builder.addNetworkInterceptor(dial::afterDial).build();
    }

    private Response beforeDial(Interceptor.Chain chain) throws IOException {
        CountDownLatch mine = new CountDownLatch(1);
        try {
            CountDownLatch leader = lead(mine);
            if (!leader.equals(mine)) {
                leader.await();
            }
            return chain.proceed(chain.request());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the connection is closed");
        } finally {
            mine.countDown();
        }
    }

    private synchronized CountDownLatch lead(CountDownLatch candidate) {
        if (dial.getCount() == 0 && pool.connectionCount() == 0) {
            dial = candidate;
        }
        return dial;
    }

    private Response afterDial(Interceptor.Chain chain) throws IOException {
        synchronized (this) {
            dial.countDown();
        }
        return chain.proceed(chain.request());
    }
}
