package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.util.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class YamlLimitsTest {
    @Test
    void readsThousandsOfDocuments() {
        String document =
                "---\n# Source: c/a.yaml\ndata:\n" + "- {name: some-name, value: 'some value', port: 80}\n".repeat(20);

        assertThat(Yaml.documents(document.repeat(5000))).hasSize(5000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a: %s", "a: \"%s\"", "a: '%s'", "a: |-\n  %s", "{\"a\": \"%s\"}"})
    void readsAndWritesAScalarOfMegabytes(String layout) {
        for (String unit : new String[] {"x😀", "9", "1:1"}) {
            String value = unit.repeat(1_000_000);

            JsonNode tree = Yaml.documents(layout.replace("%s", value)).get(0).content();

            assertThat(Json.text(tree, "/a").equals(value)).isTrue();
            assertThat(Yaml.write(tree).length()).isGreaterThan(value.length());
        }
    }

    @Test
    void theDeepestDocumentCanStillBeSentAsJson() {
        JsonNode tree = Yaml.documents(nested(YamlLimits.MAX_DEPTH)).get(0).content();

        assertThat(Json.parse(Json.bytes(tree))).isEqualTo(tree);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "- ", "{a: ", "{\"a\":", "? "})
    void refusesDeeperNesting(String opener) {
        assertThatThrownBy(() -> Yaml.documents(opener.repeat(100_000)))
                .hasMessage("manifest, line 1: nested deeper than the limit of 256 levels");
    }

    @Test
    void aliasesCountTowardsNesting() {
        assertThatThrownBy(() -> Yaml.documents("- &a " + nested(YamlLimits.MAX_DEPTH - 1) + "\n- [*a]"))
                .hasMessageStartingWith("manifest, line 2: nested deeper");
    }

    @Test
    void refusesAliasesThatMultiply() {
        String bomb = "- &a [x]\n" + "- &b [*a, *a, *a]\n- &a [*b, *b, *b]\n".repeat(20);

        assertThatThrownBy(() -> Yaml.documents(bomb)).hasMessageContaining("aliases expand past the limit");
    }

    @Test
    void aliasedTextCountsAcrossDocuments() {
        String document = "---\n- &a " + "x".repeat(100_000) + "\n- *a".repeat(400) + "\n";

        assertThat(Yaml.documents(document)).hasSize(1);
        assertThatThrownBy(() -> Yaml.documents(document + document))
                .hasMessageContaining("aliases expand past the limit");
    }

    @Test
    void refusesOversizedInput() {
        assertThatThrownBy(() -> Yaml.read(new byte[YamlLimits.MAX_SIZE + 1], "f"))
                .hasMessage("f: larger than the limit of 64 MiB");
        assertThatThrownBy(() -> Yaml.documents(" ".repeat(YamlLimits.MAX_SIZE + 1)))
                .hasMessage("manifest: larger than the limit of 64 MiB");
    }

    @Test
    void refusesAnEndlessStream() throws IOException {
        try (InputStream endless = Files.newInputStream(Path.of("/dev/zero"))) {
            assertThatThrownBy(() -> Yaml.read(endless, "f")).hasMessage("f: larger than the limit of 64 MiB");
        }
    }

    @Test
    void readsAStreamWithinTheLimit() {
        assertThat(Yaml.read(new ByteArrayInputStream("a: 0644".getBytes(UTF_8)), "f"))
                .isEqualTo(Json.object().put("a", 420));
    }

    private static String nested(int depth) {
        return "[".repeat(depth) + "]".repeat(depth);
    }
}
