package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class HelpTest {
    @Test
    void theFlagsPageIsCurrent() throws IOException {
        Path page = Path.of("docs/reference/flags.md");
        String expected = """
                # Flags

                Generated from the code: `mvn test -Dtest=HelpTest -Dupdate` writes this page.
                Booleans and optional values bind only with `=`, as in `--wait=false`. A flag beats its variable.

                ## deploy's own

                %s
                ## Helm's

                %s""".formatted(table(true), table(false));
        if (System.getProperty("update") != null) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page))
                .as("%s, which `mvn test -Dtest=HelpTest -Dupdate` writes", page)
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @FieldSource("deploy.cli.BaseCommand#NAMES")
    void aCommandsHelpNamesEachOfItsFlags(String name) {
        assertThat(Usage.of(spec(name)))
                .contains("deploy " + name)
                .contains(spec(name).optionsMap().keySet());
        assertThat(Usage.overview()).contains(spec(name).usageMessage().header());
    }

    @ParameterizedTest
    @FieldSource("deploy.cli.BaseCommand#NAMES")
    void everyFlagHasAConverterAndEveryAliasLeadsToItsCommand(String name) {
        assertThat(spec(name).options())
                .allSatisfy(option ->
                        assertThat(Converters.of(option.auxiliaryTypes()[0])).isNotNull());
        assertThat(spec(name).names())
                .allSatisfy(alias -> assertThat(spec(alias).name()).isEqualTo(name));
    }

    private static CommandSpec spec(String name) {
        return BaseCommand.named(name).orElseThrow().spec();
    }

    private record FlagRow(Flag flag, List<String> commands) {}

    /** A flag has one row for each meaning that it has. */
    private static String table(boolean ourOwn) {
        Map<String, FlagRow> rows = new TreeMap<>();
        for (String command : BaseCommand.NAMES) {
            spec(command).options().stream()
                    .map(Flag::new)
                    .filter(flag -> flag.isOurOwn() == ourOwn)
                    .forEach(flag -> rows.computeIfAbsent(
                                    flag.name() + " " + flag.option().description()[0],
                                    key -> new FlagRow(flag, new ArrayList<>()))
                            .commands()
                            .add(command));
        }
        StringBuilder table = new StringBuilder("| Flag | Commands | Meaning | Variable |\n|---|---|---|---|\n");
        for (FlagRow row : rows.values()) {
            table.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            syntax(row.flag()),
                            row.commands().equals(BaseCommand.NAMES) ? "all" : String.join(", ", row.commands()),
                            row.flag().option().description()[0],
                            row.flag().variable().map(name -> "`" + name + "`").orElse("")));
        }
        return table.toString();
    }

    private static String syntax(Flag flag) {
        OptionSpec option = flag.option();
        String value = flag.bareValue().isPresent() ? "[=" + option.paramLabel() + "]" : "=" + option.paramLabel();
        return String.join("`, `", option.names()) + (option.type() == boolean.class ? "" : value);
    }
}
