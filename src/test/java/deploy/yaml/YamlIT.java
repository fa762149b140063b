package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.DeployException;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Compares with the real Helms over generated input. Vary it with -Dyaml.seed=N and -Dyaml.samples=N. */
class YamlIT {
    private static final int SAMPLES = Integer.getInteger("yaml.samples", 4000);
    private static final int SAMPLES_PER_FILE = 1000;

    /** Punctuation in an anchor's name or '!' within a tag, where SnakeYAML draws the line elsewhere. */
    private static final Pattern ODD_NAME = Pattern.compile("[&*][\\w-]*[^\\w\\s:,\\]}-]|![^\\s!]+!");

    private final YamlSamples samples = new YamlSamples(Long.getLong("yaml.seed", 1));

    @TempDir
    Path chart;

    @ParameterizedTest
    @ValueSource(strings = {"HELM3", "HELM4"})
    void readsWhatHelmReadsToTheSameTree(String helm) throws Exception {
        List<String> documents = Stream.generate(() -> List.of(samples.document(), samples.mutate(samples.document())))
                .flatMap(List::stream)
                .map(document -> document.endsWith("\n") ? document : document + "\n")
                // Separators and this line end are dealt with before the part that fromYaml shares.
                .filter(document -> !document.contains("\n---") && !document.contains("\r\r\n"))
                .filter(ODD_NAME.asPredicate().negate())
                .limit(SAMPLES)
                .toList();

        List<String> answers = ask(helm, "fromYaml | toJson", documents);

        List<String> differences = new ArrayList<>();
        int valid = 0;
        int acceptedOnlyHere = 0;
        for (int i = 0; i < documents.size(); i++) {
            JsonNode expected = Json.parse(answers.get(i));
            Optional<JsonNode> actual = read(documents.get(i));
            if (expected.has("Error")) {
                // More tabs pass for spaces here, such as one after '-' or on a blank line.
                boolean hasTab = documents.get(i).contains("\t");
                acceptedOnlyHere += !hasTab && actual.filter(JsonNode::isObject).isPresent() ? 1 : 0;
            } else if (expected.isObject() && !expected.isEmpty()) {
                valid++;
                if (actual.filter(tree -> same(tree, expected)).isEmpty()) {
                    differences.add(Json.array().add(documents.get(i)).add(expected) + " but was " + actual + "\n");
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(valid).isGreaterThan(SAMPLES / 4);
        assertThat(acceptedOnlyHere).isLessThanOrEqualTo(SAMPLES / 1000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HELM3", "HELM4"})
    void helmReadsBackWhatIsWritten(String helm) throws Exception {
        List<JsonNode> trees = trees().limit(SAMPLES).toList();

        List<String> answers =
                ask(helm, "fromYaml | toJson", trees.stream().map(Yaml::write).toList());

        for (int i = 0; i < trees.size(); i++) {
            assertThat(Json.parse(answers.get(i))).isEqualTo(trees.get(i));
        }
    }

    private Stream<JsonNode> trees() {
        return Stream.generate(() -> samples.tree(0));
    }

    /** fromYaml rounds integers to doubles, which applying does not. */
    private static boolean same(JsonNode actual, JsonNode expected) {
        return actual.equals(
                (a, b) -> a.equals(b) || (a.isNumber() && b.isNumber() && a.asDouble() == b.asDouble()) ? 0 : 1,
                expected);
    }

    private static Optional<JsonNode> read(String document) {
        try {
            return Yaml.documents("---\n" + document).stream()
                    .map(Yaml.Document::content)
                    .findFirst();
        } catch (DeployException e) {
            return Optional.empty();
        }
    }

    /** Sends each input through the template pipeline, in one run of Helm. */
    private List<String> ask(String helm, String pipeline, List<String> inputs)
            throws IOException, InterruptedException {
        Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: probe, version: 1.0.0}");
        Files.writeString(
                Files.createDirectories(chart.resolve("templates")).resolve("answers.yaml"), """
                {{- range $path, $_ := .Files.Glob "inputs-*" }}
                {{- range $.Files.Get $path | fromJsonArray }}
                #={{ . | %s | b64enc }}
                {{- end }}
                {{- end }}
                """.formatted(pipeline));
        // Helm limits the size of a chart's file.
        for (int from = 0; from < inputs.size(); from += SAMPLES_PER_FILE) {
            ArrayNode batch = Json.array();
            inputs.subList(from, Math.min(inputs.size(), from + SAMPLES_PER_FILE))
                    .forEach(batch::add);
            Files.write(chart.resolve("inputs-%09d".formatted(from)), Json.bytes(batch));
        }
        Process process = new ProcessBuilder(System.getenv(helm), "template", chart.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        List<String> answers = output.lines()
                .filter(line -> line.startsWith("#="))
                .map(line -> new String(Base64.getDecoder().decode(line.substring(2)), UTF_8))
                .toList();
        assertThat(answers).hasSameSizeAs(inputs);
        return answers;
    }
}
