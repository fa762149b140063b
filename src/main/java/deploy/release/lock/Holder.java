package deploy.release.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.release.RunInfo;
import deploy.util.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Names a run in the record that it holds, so that whoever waits for it knows whom to ask. */
public final class Holder {
    private Holder() {}

    /** @param host may be empty */
    public static String name(RunInfo run, String host) {
        String where = (host.isBlank() ? kernelHostName() : host) + (run.link().isEmpty() ? "" : ", job " + run.link());
        return Words.clip(run.user() + " on " + where, 400) + " [pid "
                + ProcessHandle.current().pid() + ", run " + run.id() + "]";
    }

    /** InetAddress would ask DNS, which can take seconds. */
    private static String kernelHostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname"), UTF_8).strip();
        } catch (IOException notLinux) {
            return "an unknown host";
        }
    }
}
