package deploy.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A started command. Its output can be read while it runs. */
public final class Run {
    private final String commandLine;
    private final Process process;
    private final Path stdout;
    private final Path stderr;

    Run(String commandLine, Process process, Path stdout, Path stderr) {
        this.commandLine = commandLine;
        this.process = process;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    /** Waits for the end and returns the exit code. */
    public int finish() throws Exception {
        boolean ended = process.waitFor(3, TimeUnit.MINUTES);
        assertThat(ended).withFailMessage("Never ended:%n%s", transcript()).isTrue();
        return process.exitValue();
    }

    public Run succeeds() throws Exception {
        return exits(0);
    }

    /** Expects a failure as users should see one: exit code 1 and no stack trace. */
    public Run fails() throws Exception {
        assertThat(exits(1).stderr()).doesNotContain("\tat ");
        return this;
    }

    public Run exits(int code) throws Exception {
        assertThat(finish())
                .withFailMessage("Expected exit code %d, not %d:%n%s", code, process.exitValue(), transcript())
                .isEqualTo(code);
        return this;
    }

    /** Expects each text on stderr. */
    public Run says(String... texts) throws IOException {
        assertThat(stderr()).as("stderr of %s", commandLine).contains(texts);
        return this;
    }

    /** Sends a signal such as TERM, INT, KILL, STOP or CONT. */
    public Run signal(String name) throws Exception {
        assertThat(running())
                .withFailMessage("Ended before SIG%s:%n%s", name, transcript())
                .isTrue();
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).as("exit code of kill -s %s", name).isZero();
        return this;
    }

    public boolean running() {
        return process.isAlive();
    }

    public String stdout() throws IOException {
        return read(stdout);
    }

    public String stderr() throws IOException {
        return read(stderr);
    }

    public JsonNode json() throws IOException {
        return Json.parse(stdout());
    }

    void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private String transcript() throws IOException {
        return "$ " + commandLine + "\n--- stdout\n" + stdout() + "--- stderr\n" + stderr();
    }

    /** Unlike {@code Files.readString}, puts up with a character that is half written. */
    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
