package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Buffers values from stdin or a pipe. Only this process can read them, and only once, but Helm may run several times. */
final class PipedValues {
    private static final int MAX_SIZE = 64 << 20;
    private static final Pattern VALUES_FILE = Pattern.compile("(?<=^|,)[^,]+");
    private static final Pattern SET_FILE = Pattern.compile("(?<==)[^,=]+(?=,|$)");

    private final InputStream stdin;
    private final Map<String, byte[]> contents = new HashMap<>();

    PipedValues(InputStream stdin) {
        this.stdin = stdin;
    }

    /** The argument, with each pipe in it replaced by a named pipe that serves the buffered content. */
    synchronized String forHelm(HelmArgument argument, NamedPipes pipes) {
        boolean values = argument.flag().equals("--values");
        if (!values && !argument.flag().equals("--set-file")) {
            return argument.toString();
        }
        Matcher files = (values ? VALUES_FILE : SET_FILE).matcher(argument.value());
        return argument.flag() + "=" + files.replaceAll(file -> Matcher.quoteReplacement(served(file.group(), pipes)));
    }

    /** The text of the files in a list with commas, as far as they are local. */
    synchronized List<String> texts(String files) {
        List<String> texts = new ArrayList<>();
        for (String file :
                VALUES_FILE.matcher(files).results().map(MatchResult::group).toList()) {
            if (contents.containsKey(file) || new File(file).isFile()) {
                texts.add(new String(contents.containsKey(file) ? contents.get(file) : read(file), UTF_8));
            }
        }
        return texts;
    }

    private String served(String file, NamedPipes pipes) {
        return isPipe(file) ? pipes.serve(contents.computeIfAbsent(file, this::read), file) : file;
    }

    private boolean isPipe(String file) {
        Path path = Path.of(file);
        return contents.containsKey(file)
                || file.strip().equals("-")
                || file.matches("/dev/stdin|/(dev|proc/self)/fd/\\d+")
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    private byte[] read(String file) {
        if (file.strip().equals("-") || file.equals("/dev/stdin")) {
            return LimitedInput.readAll(stdin, MAX_SIZE, "the values on stdin");
        }
        // FileInputStream.readNBytes seeks, which a pipe refuses.
        try (InputStream pipe = new BufferedInputStream(new FileInputStream(file))) {
            return LimitedInput.readAll(pipe, MAX_SIZE, "the values in " + file);
        } catch (IOException e) {
            throw new DeployException("cannot read the values in " + file + ": " + e.getMessage(), e);
        }
    }
}
