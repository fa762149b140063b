package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One script, run by Helm and then by deploy, prints the same. */
class HelmOutputIT {
    private static final String SCRIPT = """
            upgrade r chart
            upgrade -i r chart --set a=1
            install r chart
            upgrade r chart --description=mine
            upgrade r chart --dry-run --set a=2
            upgrade r chart -o json --reuse-values --set b=2
            upgrade r chart -o yaml
            rollback r 1
            rollback r 99
            delete r
            uninstall r
            """;
    private static final List<String> FRAGMENTS = List.of(
            "Error: UPGRADE FAILED: \"r\" has no deployed releases",
            "Error: INSTALLATION FAILED: ",
            "cannot re-use a name that is still in use",
            "cannot reuse a name that is still in use",
            "release has no 99 version",
            "uninstall: Release not loaded: r: release: not found");

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void stdoutExitCodesAndErrorFragmentsAreHelms(Helm helm) throws Exception {
        t.renderWith(helm);
        Chart chart = t.chart(configMap("settings", "{{ .Values.a }} at {{ .Release.Revision }}"))
                .with("templates/NOTES.txt", "\nVisit {{ .Release.Name }}, café.\n\n");
        assertThat(transcript(Scenario.LAUNCHER, chart))
                .containsExactlyElementsOf(transcript(helm.binary(), chart))
                .anyMatch(step -> step.contains("NOTES:\nVisit " + RELEASE));
    }

    private List<String> transcript(Object program, Chart chart) throws Exception {
        List<String> steps = new ArrayList<>();
        for (String line : SCRIPT.lines().toList()) {
            Object[] words = line.replace("chart", chart.folder().getFileName().toString())
                    .split(" ");
            Run run = t.command(program).args(words).args("-n", t.namespace()).start();
            int code = run.finish();
            String stdout = line.contains("json") ? asYaml(run) : run.stdout();
            steps.add(line + " -> " + code
                    + FRAGMENTS.stream().filter(run.stderr()::contains).toList() + "\n"
                    + withoutTimesAndApplyMethod(stdout));
        }
        return steps;
    }

    private static String asYaml(Run run) throws Exception {
        return Yaml.write(run.json());
    }

    private static String withoutTimesAndApplyMethod(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-][\\d:]+)", "TIME")
                .replaceAll("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}", "TIME")
                .replace("apply_method: ssa\n", "");
    }
}
