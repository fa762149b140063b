package deploy.helm;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * Gives Helm a release history through its memory driver, and keeps that from the Helms that its plugins and
 * post-renderers run. They inherit the environment, and every Helm command reads HELM_MEMORY_DRIVER_DATA when it starts.
 */
final class MemoryDriver {
    static final String DATA = "HELM_MEMORY_DRIVER_DATA";

    private static final String SHELL = "/bin/sh";
    private static final String USERS_DRIVER = "DEPLOY_HELM_DRIVER";
    private static final String EXEC_WITH_USERS_DRIVER = "HELM_DRIVER=$" + USERS_DRIVER + " exec ";

    /** Takes its own folder off PATH, and runs the next `helm` there. */
    private static final String HELM_SHIM = """
            #!/bin/sh
            PATH=${PATH%%"${0%/*}:"*}${PATH#*"${0%/*}:"}
            """ + EXEC_WITH_USERS_DRIVER + "helm \"$@\"\n";

    private MemoryDriver() {}

    /** Selects the memory driver, and saves the user's choice for nested Helms. */
    static void select(Map<String, String> environment) {
        environment.put(USERS_DRIVER, environment.getOrDefault("HELM_DRIVER", ""));
        environment.put("HELM_DRIVER", "memory");
    }

    /** Serves the records to the first Helm that starts in this environment. */
    static void serve(byte[] records, NamedPipes pipes, Map<String, String> environment) throws IOException {
        Path pipe = pipes.serve(records, "the release's history", MemoryDriver::prepareForNestedHelms);
        environment.put(DATA, pipe.toString());
        environment.computeIfPresent("PATH", (name, path) -> pipe.getParent() + File.pathSeparator + path);
    }

    /**
     * A nested Helm that is found on PATH gets the user's driver back. One that is run by its path reads an empty
     * history. The shim must not exist sooner, because the user's Helm may be a wrapper that finds `helm` on PATH.
     */
    private static void prepareForNestedHelms(Path pipe) throws IOException {
        Files.writeString(pipe, "[]");
        Path shim = Files.writeString(pipe.resolveSibling("helm"), HELM_SHIM);
        Files.setPosixFilePermissions(shim, PosixFilePermissions.fromString("rwx------"));
    }

    /** Helm 3's flags that run this post-renderer with the user's driver. The user's --post-renderer-args must follow. */
    static List<String> postRendererFlags(String executable) {
        return List.of(
                "--post-renderer=" + SHELL,
                "--post-renderer-args=-c",
                "--post-renderer-args=" + EXEC_WITH_USERS_DRIVER + "\"$0\" \"$@\"",
                "--post-renderer-args=" + executable);
    }

    /** Helm 3's message, naming the user's post-renderer instead of the shell that ran it. */
    static String withPostRendererName(String message, String executable) {
        return message.replace("while running command " + SHELL, "while running command " + executable);
    }
}
