package deploy.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A command that has not started yet. */
public final class Command {
    private final List<String> words = new ArrayList<>();
    private final Map<String, String> environment;
    private final Path folder;
    private final Consumer<Run> onStart;
    private String stdin = "";

    Command(Map<String, String> environment, Path folder, Consumer<Run> onStart) {
        this.environment = new HashMap<>(environment);
        this.folder = folder;
        this.onStart = onStart;
    }

    /** Appends each argument's {@code toString()}. */
    public Command args(Object... arguments) {
        for (Object argument : arguments) {
            words.add(argument.toString());
        }
        return this;
    }

    public Command env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public Command withoutEnv(String name) {
        environment.remove(name);
        return this;
    }

    public Command stdin(String text) {
        stdin = text;
        return this;
    }

    public Run start() throws IOException {
        Path streams = Files.createTempDirectory(folder, "run-");
        // A background job inherits an ignored SIGINT, which a JVM then never handles.
        ProcessBuilder builder = new ProcessBuilder("env", "--default-signal")
                .directory(folder.toFile())
                .redirectInput(Files.writeString(streams.resolve("in"), stdin).toFile())
                .redirectOutput(streams.resolve("out").toFile())
                .redirectError(streams.resolve("err").toFile());
        builder.command().addAll(words);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Run run = new Run(String.join(" ", words), builder.start(), streams.resolve("out"), streams.resolve("err"));
        onStart.accept(run);
        return run;
    }

    /** Runs to the end and expects exit code 0. */
    public Run succeeds() throws Exception {
        return start().succeeds();
    }

    /** Runs to the end and expects exit code 1. */
    public Run fails() throws Exception {
        return start().fails();
    }
}
