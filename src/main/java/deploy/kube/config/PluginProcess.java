package deploy.kube.config;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import deploy.util.Parallel;
import deploy.util.TerminalPrompt;
import deploy.util.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.Reader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Runs a credential plugin for its stdout. It has no time limit, since it may be waiting for a person to log in. */
final class PluginProcess {
    private static final int MAX_STDOUT_BYTES = 1 << 20;
    private static final int MOST_QUOTED = 4096;
    private static final int LONGEST_LINE = 65_536;
    private static final Duration PROMPT_PAUSE = Duration.ofMillis(300);

    /** A plugin may log the token that it is about to return, so its stderr waits this long for its answer. */
    private static final Duration ANSWER_WAIT = Duration.ofSeconds(2);

    private final String name;
    private final ProcessBuilder builder;
    private final Consumer<String> log;

    PluginProcess(
            String name,
            List<String> command,
            Map<String, String> environment,
            boolean interactive,
            Consumer<String> log) {
        this.name = name;
        this.log = log;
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

    /** @param answered is given stdout before the stderr of a quick plugin is logged */
    byte[] run(Consumer<byte[]> answered) throws InterruptedIOException {
        if (!builder.redirectInput().equals(Redirect.INHERIT)) {
            return readStdout(answered);
        }
        TerminalPrompt prompt = TerminalPrompt.begin();
        try {
            return readStdout(answered);
        } finally {
            prompt.end();
        }
    }

    private byte[] readStdout(Consumer<byte[]> answered) throws InterruptedIOException {
        Process process = start();
        try {
            CountDownLatch hasAnswered = new CountDownLatch(1);
            FutureTask<String> stderr = new FutureTask<>(() -> {
                boolean unused = hasAnswered.await(ANSWER_WAIT.toMillis(), TimeUnit.MILLISECONDS);
                return relay(process.getErrorStream());
            });
            Parallel.background(stderr);
            byte[] stdout = LimitedInput.readAll(process.getInputStream(), MAX_STDOUT_BYTES, name + ": stdout");
            answered.accept(stdout);
            hasAnswered.countDown();
            int exitCode = process.waitFor();
            if (exitCode != 0) {
                throw new DeployException((name + " failed with exit code " + exitCode + "\n" + stderr.get()).strip());
            }
            try {
                stderr.get(2 * PROMPT_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillOpen) {
                // A browser or an agent that the plugin has started may keep stderr open.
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

    /**
     * Passes stderr on by whole lines, so that no secret is cut in two before it is masked. A line that stays unfinished
     * may be a prompt or a device code, so it follows after a pause. Returns the first lines, for errors.
     */
    private String relay(InputStream stderr) throws IOException, InterruptedException {
        Reader text = new BufferedReader(new InputStreamReader(stderr, StandardCharsets.UTF_8));
        StringBuilder quoted = new StringBuilder();
        StringBuilder line = new StringBuilder();
        for (int next = text.read(); next >= 0 || !line.isEmpty(); next = text.read()) {
            if (next >= 0 && next != '\n') {
                line.append((char) next);
            }
            if (next < 0 || next == '\n' || line.length() >= LONGEST_LINE || hasPaused(text)) {
                log.accept(line.toString());
                quoted.append(quoted.length() < MOST_QUOTED ? Words.clip(line.toString(), MOST_QUOTED) + "\n" : "");
                line.setLength(0);
            }
        }
        return quoted.toString();
    }

    private static boolean hasPaused(Reader text) throws IOException, InterruptedException {
        if (!text.ready()) {
            Thread.sleep(PROMPT_PAUSE.toMillis());
        }
        return !text.ready();
    }
}
