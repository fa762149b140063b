package deploy.util;

import java.io.IOException;
import java.io.InputStream;

/** Reads a stream up to a limit, so that a huge file or an endless pipe is refused before it fills the heap. */
public final class LimitedInput {
    private LimitedInput() {}

    /**
     * Leaves the stream open.
     *
     * @param limit in bytes, a whole number of MiB
     * @param source what error messages call the stream
     */
    public static byte[] readAll(InputStream in, int limit, String source) {
        try {
            byte[] bytes = in.readNBytes(limit);
            if (bytes.length == limit && in.read() >= 0) {
                throw tooLarge(limit, source);
            }
            return bytes;
        } catch (IOException e) {
            throw new DeployException("cannot read " + source + ": " + e.getMessage(), e);
        }
    }

    public static DeployException tooLarge(int limit, String source) {
        return new DeployException(source + ": larger than the limit of " + (limit >> 20) + " MiB");
    }
}
