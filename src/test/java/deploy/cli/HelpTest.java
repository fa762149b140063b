package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HelpTest {
    @Test
    void theFlagsPageIsCurrent() throws IOException {
        Path page = Path.of("docs/flags.md");
        if (System.getProperty("update") != null) {
            Files.writeString(page, Help.reference());
        }
        assertThat(Files.readString(page))
                .as("%s, which `mvn test -Dtest=HelpTest -Dupdate` writes", page)
                .isEqualTo(Help.reference());
    }

    @ParameterizedTest
    @EnumSource
    void aCommandsHelpNamesEachOfItsFlags(Command command) {
        assertThat(Help.of(command))
                .contains(Flag.of(command).stream()
                        .flatMap(flag -> Stream.of(flag.names()))
                        .toList());
    }
}
