package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Helm;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HelmFlagsIT {
    /** The short name, the long name, and the type of a value, which ends in ] if that is optional. */
    private static final Pattern ROW = Pattern.compile("(?m)^  (?:(-\\w), |    )(--[\\w-]+)(?: (\\S+))?  ");

    @ParameterizedTest
    @EnumSource
    void weKnowEveryFlagInHelmsHelpAndWhetherItTakesTheNextWord(Helm helm) throws Exception {
        for (String command : List.of("install", "upgrade", "rollback", "uninstall")) {
            Process process = new ProcessBuilder(helm.binary().toString(), command, "--help").start();
            String help = new String(process.getInputStream().readAllBytes(), UTF_8);
            List<MatchResult> rows = ROW.matcher(help).results().toList();
            assertThat(rows).hasSizeGreaterThan(20);
            for (MatchResult row : rows) {
                boolean takesAWord = row.group(3) != null && !row.group(3).endsWith("]");
                expect(command, row.group(2), takesAWord);
                if (row.group(1) != null) {
                    expect(command, row.group(1), takesAWord);
                }
            }
        }
    }

    private static void expect(String name, String flag, boolean takesAWord) {
        BaseCommand command = BaseCommand.named(name).orElseThrow();
        assertThat(command.spec().optionsMap()).as(name).containsKey(flag);
        new ParsedFlags(command.spec(), List.of(flag, "word"), Map.of());
        assertThat(command.operands).as("%s %s", name, flag).hasSize(takesAWord ? 0 : 1);
    }
}
