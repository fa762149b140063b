package deploy.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.release.Release;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.util.Base64;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ValueWarningsTest {
    private static final String DEFAULTS = """
            {replicaCount: 1, image: {tag: a, pullPolicy: b}, podLabels: {}, env: {level: 1}, ipv4: true, host: a, existingSecret: a,
             db: {auth: {password: a}, config: {max_connection: 1}}}
            """;
    private static final String TEMPLATE =
            "{{ .Values.replicaCount }} {{ .Values.image.tag }} {{ toYaml .Values.env }} {{ .Values.existingSecrets }}";

    private static Release release(String supplied) {
        ObjectNode json = Json.object().put("version", 3).set("config", Yaml.read(supplied.getBytes(UTF_8), "values"));
        ObjectNode chart = json.putObject("chart").set("values", Yaml.read(DEFAULTS.getBytes(UTF_8), "defaults"));
        chart.putArray("templates")
                .addObject()
                .put("data", Base64.getEncoder().encodeToString(TEMPLATE.getBytes(UTF_8)));
        chart.putObject("metadata")
                .putArray("dependencies")
                .addObject()
                .put("name", "postgresql")
                .put("alias", "db");
        return new Release(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {replicaCont: 3}            | replicaCont: did you mean replicaCount?
            {replica_count: 3}          | replica_count: did you mean replicaCount?
            {imgae: {tag: b}}           | imgae: did you mean image?
            {image: {pullpolicy: b}}    | image.pullpolicy: did you mean image.pullPolicy?
            {db: {auth: {pasword: b}}}  | db.auth.pasword: did you mean db.auth.password?
            """)
    void aKeyThatIsNearlyOneOfTheChartsIsNamed(String supplied, String warning) {
        assertThat(ValueWarnings.of(release(supplied), Optional.empty()))
                .containsExactly("the chart has no value " + warning);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{podLabels: {any: a}}",
                "{env: {levels: 2}}",
                "{db: {config: {max_connections: 2}}}",
                "{ipv6: true}",
                "{port: 1}",
                "{existingSecrets: []}",
                "{image: text}",
                "{replicaCount: null}"
            })
    void freeFormMapsAndKeysThatATemplateReadsGetNoWarning(String supplied) {
        assertThat(ValueWarnings.of(release(supplied), Optional.empty())).isEmpty();
    }

    @Test
    void droppedValuesAreNamedByTheirKeysAlone() {
        Release before = release(
                "{region: north, image: {tag: a, pullPolicy: b}, podLabels: {}, env: {level: 2}, db: {auth: {password: swordfish}}}");

        assertThat(ValueWarnings.of(release("{image: {tag: c}, env: null}"), Optional.of(before)))
                .singleElement()
                .asString()
                .contains("revision 3 was given: region, image.pullPolicy, db.auth.password. ");
        assertThat(ValueWarnings.of(before, Optional.of(before))).isEmpty();
    }
}
