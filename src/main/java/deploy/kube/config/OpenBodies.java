package deploy.kube.config;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;

/**
 * Cancels a call when its body, or the whole client, is closed. fabric8 only closes the body, which under HTTP/1.1
 * neither wakes a blocked read nor frees the socket.
 */
final class OpenBodies implements Interceptor {
    private final Set<Call> calls = ConcurrentHashMap.newKeySet();

    @Override
    public Response intercept(Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        ResponseBody body = response.body();
        calls.add(chain.call());
        Source source = new Cancelling(body.source(), chain.call());
        return response.newBuilder()
                .body(ResponseBody.create(Okio.buffer(source), body.contentType(), body.contentLength()))
                .build();
    }

    void cancelAll() {
        calls.forEach(Call::cancel);
    }

    private final class Cancelling extends ForwardingSource {
        private final Call call;

        Cancelling(Source source, Call call) {
            super(source);
            this.call = call;
        }

        @Override
        public synchronized long read(Buffer sink, long count) throws IOException {
            return super.read(sink, count);
        }

        /** Cancelling does nothing to a call that is complete. */
        @Override
        public void close() throws IOException {
            calls.remove(call);
            call.cancel();
            synchronized (this) {
                super.close();
            }
        }
    }
}
