package deploy.kube.config;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import deploy.util.Parallel;
import deploy.util.TerminalPrompt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs a credential plugin for its stdout. It has no time limit, since it may be waiting for a person to log in. */
final class PluginProcess {
    private static final int MAX_STDOUT_BYTES = 1 << 20;
    private static final int MAX_STDERR_COPY_BYTES = 4096;

    private final String name;
    private final ProcessBuilder builder;

    PluginProcess(String name, List<String> command, Map<String, String> environment, boolean interactive) {
        this.name = name;
        this.builder = new ProcessBuilder(command);
        if (interactive) {
            // Plugins prompt on stderr, and many do so only if it is a terminal.
            builder.redirectInput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        }
        // Variables left untouched keep their bytes, even those that the JVM's locale cannot decode.
        builder.environment().entrySet().removeIf(entry -> !entry.getValue().equals(environment.get(entry.getKey())));
        environment.forEach(builder.environment()::putIfAbsent);
    }

    /** System.console() cannot tell: it asks about stdout too, and on some JDKs it always exists. */
    static boolean isStdinTerminal() {
        ProcessBuilder test = new ProcessBuilder("/bin/sh", "-c", "test -t 0").redirectInput(Redirect.INHERIT);
        try {
            return test.start().onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    byte[] run() throws InterruptedIOException {
        Optional<TerminalPrompt> prompt = builder.redirectInput().equals(Redirect.INHERIT)
                ? Optional.of(TerminalPrompt.begin())
                : Optional.empty();
        try {
            return readStdout();
        } finally {
            prompt.ifPresent(TerminalPrompt::end);
        }
    }

    private byte[] readStdout() throws InterruptedIOException {
        Process process = start();
        try {
            FutureTask<String> stderr = new FutureTask<>(() -> relay(process.getErrorStream()));
            Parallel.background(stderr);
            byte[] stdout = LimitedInput.readAll(process.getInputStream(), MAX_STDOUT_BYTES, name + ": stdout");
            int exitCode = process.waitFor();
            if (exitCode != 0) {
                throw new DeployException((name + " failed with exit code " + exitCode + "\n" + stderr.get()).strip());
            }
            return stdout;
        } catch (ExecutionException e) {
            throw new DeployException("cannot read from " + name + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for " + name);
        } finally {
            process.destroy();
        }
    }

    private Process start() {
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new DeployException("cannot run " + name + ": " + e.getMessage(), e);
        }
    }

    /** Passes stderr on at once, since it may hold a prompt or a device code. Returns its start, for errors. */
    private static String relay(InputStream stderr) throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        byte[] buffer = new byte[1024];
        for (int count = stderr.read(buffer); count >= 0; count = stderr.read(buffer)) {
            System.err.write(buffer, 0, count);
            System.err.flush();
            copy.write(buffer, 0, Math.min(count, MAX_STDERR_COPY_BYTES - copy.size()));
        }
        return copy.toString(StandardCharsets.UTF_8);
    }
}
