package deploy.kube;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

public final class Streams {
    private Streams() {}

    /** Unblocks the thread that reads a watch or a log. */
    public static void closeQuietly(@Nullable Closeable stream) {
        try {
            if (stream != null) {
                stream.close();
            }
        } catch (IOException alreadyBroken) {
            // Nothing more is wanted from it.
        }
    }
}
