package deploy.helm;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.helm.HelmArgument.Use;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputLimitsTest {
    @ParameterizedTest
    @CsvSource({
        "--values, -, the values on stdin",
        "--values, /dev/zero, the values in /dev/zero",
        "--set-file, a=/dev/zero, the values in /dev/zero"
    })
    void endlessValuesAreRefused(String flag, String value, String source) throws IOException {
        try (InputStream stdin = Files.newInputStream(Path.of("/dev/zero"));
                NamedPipes pipes = new NamedPipes()) {
            assertThatThrownBy(() -> new PipedValues(stdin).forHelm(new HelmArgument(Use.VALUES, flag, value), pipes))
                    .hasMessage(source + ": larger than the limit of 64 MiB");
        }
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "1, the rendered chart: larger than the limit of 64 MiB",
                "2, Helm's stderr: larger than the limit of 16 MiB"
            })
    void aHelmThatWritesEndlesslyIsKilled(int descriptor, String message) {
        HelmProcess shell = new HelmProcess("/bin/sh", Map.of("PATH", System.getenv("PATH")));
        List<String> script = List.of("-c", "while :; do cat /dev/zero >&" + descriptor + "; done");

        assertThatThrownBy(() -> shell.run(script, new byte[0], Map.of(), new StopSignal()))
                .hasMessage(message);
    }
}
