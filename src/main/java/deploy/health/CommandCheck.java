package deploy.health;

import deploy.diagnose.LogTail;
import deploy.kube.RunContext;
import deploy.policy.Check;
import deploy.util.GoDuration;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs the user's command once. Exit code 0 passes. */
record CommandCheck(RunContext context, Duration timeout, Map<String, String> environment) {
    /**
     * Gives the command a process group of its own, and kills that group when stdin closes. So its children end with
     * it, and with deploy, even after SIGKILL. macOS has no setsid, and its shell makes groups without a terminal.
     */
    private static final String SUPERVISOR = """
            exec 3<&0 </dev/null
            if command -v setsid >/dev/null; then setsid /bin/sh -c "$1" 3<&- & else set -m; /bin/sh -c "$1" 3<&- & fi
            group=$!
            { trap '' HUP INT TERM; read -r _ <&3; kill -s KILL -- "-$group"; } >/dev/null 2>&1 &
            wait "$group" 2>/dev/null
            """;

    private static final Duration LAST_OUTPUT = Duration.ofSeconds(2);

    /** @param stop ends the command early */
    Answer run(Check.OfCommand check, StopSignal stop) {
        ProcessBuilder builder =
                new ProcessBuilder("/bin/sh", "-c", SUPERVISOR, "deploy", check.command()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            LogTail tail = new LogTail();
            CompletableFuture<Void> read = CompletableFuture.runAsync(
                    () -> tail.addAll(process.getInputStream(), context.events()), Parallel::background);
            boolean ended = await(process, stop);
            read.completeOnTimeout(null, LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (ended && process.exitValue() == 0) {
                return Answer.PASSED;
            }
            String why = ended
                    ? "exited with code " + process.exitValue()
                    : "did not end within " + GoDuration.format(timeout) + " (--check-timeout)";
            return new Answer(Answer.Kind.FINAL, why, tail.lines());
        } catch (IOException e) {
            return new Answer(Answer.Kind.FINAL, "could not be started: " + e.getMessage());
        }
    }

    private boolean await(Process process, StopSignal stop) throws IOException {
        Instant deadline = context.now().plus(timeout);
        try (OutputStream unused = process.getOutputStream()) {
            while (process.isAlive() && context.now().isBefore(deadline)) {
                stop.sleep(Duration.ofMillis(20));
            }
            return !process.isAlive();
        }
    }
}
