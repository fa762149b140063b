package deploy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the commands of docs/getting-started.md in one shell, and expects the output that the page shows. */
class TutorialIT {
    private static final Pattern STEP = Pattern.compile("(?ms)^\\$ ([^\\n]+)\\n(.*?)(?=^\\$ |^```)");

    private record Step(String command, String shown) {}

    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void everyCommandDoesWhatThePageShows() throws Exception {
        String namespace = t.namespace() + "-t";
        t.deleteAfterwards("namespace/" + namespace);
        Path archive = Archives.selfContained();
        Files.createSymbolicLink(t.folder().resolve(archive.getFileName()), archive);
        String page = Files.readString(Path.of("docs/getting-started.md"))
                .replace("tutorial", namespace)
                .replaceAll("deploy-\\S+\\.tar\\.gz", archive.getFileName().toString());
        List<Step> steps = STEP.matcher(page)
                .results()
                .map(step -> new Step(step.group(1), step.group(2)))
                .toList();

        List<String> outputs = List.of(
                t.command("bash", "-c", script(steps)).succeeds().stdout().split("\0"));

        assertThat(outputs).hasSameSizeAs(steps).hasSizeGreaterThan(10);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            List<String> parts = Stream.of(step.shown().split("[…\\n]"))
                    .filter(part -> !part.isBlank())
                    .toList();
            String exit = step.shown().contains("Error:") ? "exit 1" : "exit 0";
            assertThat(outputs.get(i)).as(step.command()).containsSubsequence(Lists.concat(parts, List.of(exit)));
        }
    }

    /** The sandbox has only its own image, so that goes into the chart once the chart has been copied. */
    private static String script(List<Step> steps) {
        String useOwnImage = "[ ! -d web ] || sed -i 's,^image: .*,image: " + Sandbox.IMAGE + ":1,' web/values.yaml";
        return steps.stream()
                .map(step -> "%s 2>&1; printf 'exit %%d\\0' $?; %s".formatted(step.command(), useOwnImage))
                .collect(Collectors.joining("\n"));
    }
}
