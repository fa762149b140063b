package deploy.helm;

import deploy.util.DeployException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values from standard input or a pipe can be read only once, and only by us, yet Helm may have to run several times. */
final class OnceOnlyInputs {
    private static final Pattern VALUES_FILE = Pattern.compile("(?<=^|,)[^,]+");
    private static final Pattern SET_FILE = Pattern.compile("(?<==)[^,=]+(?=,|$)");

    private final InputStream stdin;
    private final Map<String, byte[]> contents = new HashMap<>();

    OnceOnlyInputs(InputStream stdin) {
        this.stdin = stdin;
    }

    synchronized String forHelm(HelmArgument argument, Pipes pipes) {
        boolean values = argument.flag().equals("--values");
        if (!values && !argument.flag().equals("--set-file")) {
            return argument.toString();
        }
        return argument.flag() + "="
                + (values ? VALUES_FILE : SET_FILE)
                        .matcher(argument.value())
                        .replaceAll(file -> Matcher.quoteReplacement(
                                isOnceOnly(file.group())
                                        ? pipes.serve(contents.computeIfAbsent(file.group(), this::read), file.group())
                                        : file.group()));
    }

    private boolean isOnceOnly(String file) {
        Path path = Path.of(file);
        return contents.containsKey(file)
                || file.strip().equals("-")
                || file.matches("/dev/stdin|/(dev|proc/self)/fd/\\d+")
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    private byte[] read(String file) {
        try {
            return file.strip().equals("-") || file.equals("/dev/stdin")
                    ? stdin.readAllBytes()
                    : Files.readAllBytes(Path.of(file));
        } catch (IOException e) {
            throw new DeployException("cannot read the values in " + file + ": " + e.getMessage(), e);
        }
    }
}
