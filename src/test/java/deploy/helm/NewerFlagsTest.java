package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.helm.HelmArgument.Use;
import deploy.util.Json;
import deploy.util.StopSignal;
import deploy.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class NewerFlagsTest {
    private static final String SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {k: s3cret}\n";
    private static final String HIDDEN = "# HIDDEN: The Secret output has been suppressed\n";
    private static final String MANIFEST = "---\n# Source: c/a.yaml\n" + SECRET
            + "---\n# Source: c/b.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n";
    private static final String TABLE = "NAME: r\nHOOKS:\nMANIFEST:\n" + MANIFEST + "\n";
    private static final String NOTES = "NOTES:\nWelcome\n";

    private static Helm helm(String version) {
        HelmRunner runner = new HelmRunner() {
            @Override
            public String binary() {
                return "/opt/helm";
            }

            @Override
            public Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop) {
                return new Output(0, version + "\n", "");
            }
        };
        return new Helm(runner, new StopSignal());
    }

    private static NewerFlags flags(String version, String... flags) {
        List<HelmArgument> arguments = Stream.of(flags)
                .map(flag -> (flag + "=true").split("=", -1))
                .map(parts -> new HelmArgument(Use.PRINTING, parts[0], parts[1]))
                .toList();
        return new NewerFlags(helm(version), new ChartRequest("chart", "apps", arguments));
    }

    @ParameterizedTest
    @ValueSource(strings = {"v3.9+unreleased+g7f24dda", "v3.13.3+gc8b9489"})
    void aHelmThatIsTooOldIsNamed(String version) {
        assertThatThrownBy(helm(version)::requireSupported)
                .hasMessageStartingWith(
                        "/opt/helm is Helm " + version + ", which is too old. Install Helm 3.14 or later");
    }

    @ParameterizedTest
    @CsvSource({"v3.14.4, true, true", "v3.15.1, false, true", "v3.16.4, false, false", "v4.0.0, false, false"})
    void helmGetsOnlyTheFlagsThatItKnows(String version, boolean hideSecret, boolean skipSchema) {
        NewerFlags flags = flags(version, "--skip-schema-validation");

        assertThat(flags.isUnknown("--hide-secret")).isEqualTo(hideSecret);
        assertThat(flags.isUnknown("--skip-schema-validation")).isEqualTo(skipSchema);
        assertThat(flags.isUnknown("--set")).isFalse();
        assertThat(flags.adviceOn("values don't meet the specifications of the schema(s)")
                        .contains("needs Helm 3.16"))
                .isEqualTo(skipSchema);
    }

    @Test
    void secretsAndNotesAreHiddenInTheTable() {
        assertThat(flags("v3.14.4", "--hide-secret")
                        .applyTo(new DryRunOutput(TABLE + NOTES, ""))
                        .text())
                .isEqualTo(TABLE.replace(SECRET, HIDDEN) + NOTES);
        assertThat(flags("v3.14.4", "--hide-notes")
                        .applyTo(new DryRunOutput(TABLE + NOTES, ""))
                        .text())
                .isEqualTo(TABLE);
        assertThat(flags("v3.14.4", "--hide-notes", "--hide-secret=false")
                        .applyTo(new DryRunOutput(TABLE, ""))
                        .text())
                .isEqualTo(TABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "yaml"})
    void secretsAreHiddenInTheRecord(String format) {
        ObjectNode record = Json.object().put("manifest", MANIFEST);
        record.putObject("chart");
        String printed = format.equals("json") ? record + "\n" : Yaml.write(record);

        String hidden = flags("v3.14.4", "--hide-secret")
                .applyTo(new DryRunOutput(printed, format))
                .text();

        assertThat(Json.text(Yaml.read(hidden.getBytes(UTF_8), "output"), "/manifest"))
                .isEqualTo(MANIFEST.replace(SECRET, HIDDEN));
    }
}
