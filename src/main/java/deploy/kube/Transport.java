package deploy.kube;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Authenticated HTTP to one API server. Each call is one try; retrying is the caller's policy. */
public interface Transport extends AutoCloseable {
    /** The path starts with a slash and includes its encoded query. An empty body is not sent. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Request(String method, String path, String accept, String contentType, byte[] body) {}

    /** The warnings are the texts of the Warning headers. Closing the body ends the exchange. */
    record Response(int status, InputStream body, List<String> warnings, Optional<Duration> retryAfter) {}

    /** Returns once the whole body has arrived, or throws when that takes too long. */
    Response send(Request request) throws IOException;

    /** Returns once the headers have arrived. The body may then stay silent for any time, and may be a {@link Tunnel}. */
    Response stream(Request request) throws IOException;

    @Override
    void close();
}
