package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionTest {
    /** Stands in for Helm's completion: it offers two commands, or else the words that it was given. */
    private static final String BASH = """
            source "$0"
            helm() { shift; if (($# == 1)); then printf 'pull\\nupgrade\\n:4\\n'; else local IFS=_; echo "${!#}$*"; fi; }
            COMP_WORDS=(deploy $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _deploy helm; echo "${COMPREPLY[*]}"
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p                                  | pull plan
            up                                 | upgrade
            upgrade --al                       | --allowed-failures
            -n shop del --keep                 | --keep-history
            upgrade --roll                     | --rollback-on-failure
            plan -o m                          | markdown
            plan --output = m                  | markdown
            plan --diff --policy = p.yaml x    | xupgrade_x
            wait --stable-for 5s -n shop x     | xstatus_-n_shop_x
            """)
    void bashOffersOurCommandsAndFlagsAndAsksHelmForTheRest(String line, String offers, @TempDir Path folder)
            throws Exception {
        Path script = Files.writeString(folder.resolve("deploy"), new Completion().script(List.of("bash")));

        Process bash = new ProcessBuilder("bash", "-c", BASH, script.toString(), line)
                .redirectErrorStream(true)
                .start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offers + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh", "fish"})
    void eachScriptIsFilledFromTheCommands(String shell) {
        assertThat(new Completion().script(List.of(shell)))
                .contains(BaseCommand.NAMES)
                .contains("skip-unchanged", "markdown")
                .doesNotContainPattern("@[A-Z_]+@");
    }

    @Test
    void anotherShellIsRefused() {
        assertThatThrownBy(() -> new Completion().script(List.of("tcsh"))).hasMessageContaining("bash|zsh|fish");
    }

    @Test
    void aMistypedCommandSuggestsOursAndHelms() {
        List<String> helms = List.of("list", "upgrade");

        assertThat(UnknownCommand.error("plna", helms)).hasMessageContaining("this?\n\tplan\n\n");
        assertThat(UnknownCommand.error("lsit", helms)).hasMessageContaining("\tlist\n");
        assertThat(UnknownCommand.error("upgrde", helms)).hasMessageContaining("this?\n\tupgrade\n\n");
        assertThat(UnknownCommand.error("frobnicate", helms)).hasMessageNotContaining("Did you mean");
    }
}
