package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchiveClassesTest {
    /** A rename would otherwise leave every run without its class archive, and nothing would fail. */
    @Test
    void eachPatternOfTheScriptNamesOneClass() throws IOException {
        Path root = Path.of("src/main/java");
        List<String> classes;
        try (Stream<Path> files = Files.walk(root)) {
            classes = files.map(file -> root.relativize(file).toString().replace(".java", ""))
                    .toList();
        }
        String script = Files.readString(Path.of("src/main/dist/libexec/archive-classes"));
        assertThat(Pattern.compile("grep -\\w+ '([^']+)'").matcher(script).results())
                .hasSize(2)
                .allSatisfy(grep -> assertThat(classes)
                        .filteredOn(Pattern.compile(grep.group(1)).asPredicate())
                        .as(grep.group())
                        .hasSize(1));
    }
}
