package deploy.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\033[1;31m",
                "\033]0;title\007",
                "\033]8;;link\033\\",
                "\r",
                "\b",
                "\0",
                "\u009B",
                "\u202E",
                "\uD800"
            })
    void whatActsOnATerminalIsRemoved(String control) {
        assertThat(Text.printable("a" + control + "b")).isEqualTo("ab");
    }

    @Test
    void ordinaryTextInAnyScriptStays() {
        assertThat(Text.printable("größe\t日本語 🚀\nnext")).isEqualTo("größe\t日本語 🚀\nnext");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "::error::x",
                "a\n \t::stop-commands::x",
                "\u00A0::add-mask::x",
                ":::error::x",
                "a ##[error]x",
                "###[error]x",
                "a ##vso[task.complete]",
                "##teamcity[buildProblem]"
            })
    void noRunnerFindsACommand(String line) {
        assertThat(Text.withoutRunnerCommands(line)).doesNotContainPattern("(?mU)^\\s*::|##\\w*\\[");
    }

    @Test
    void colonsInsideALineStay() {
        assertThat(Text.withoutRunnerCommands("std::vector on [::1]")).isEqualTo("std::vector on [::1]");
    }

    @Test
    void markdownCodeCannotBeClosedFromInside() {
        assertThat(Text.code("plain")).isEqualTo("`plain`");
        assertThat(Text.code("a`` | b\n# c`")).isEqualTo("``` a`` ¦ b # c` ```");
        assertThat(Text.fenced("text", List.of("````", "# c"))).isEqualTo("`````text\n````\n# c\n`````\n");
    }
}
