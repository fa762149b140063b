package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml.Document;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs longer with -Dfuzz.seconds=N, and over other input with -Dfuzz.seed=N. */
class YamlFuzzTest {
    private static final int QUICK_INPUTS = 5000;

    private final YamlSamples samples = new YamlSamples(Long.getLong("fuzz.seed", 1));

    @Test
    void mutatedManifestsAreReadOrRefusedWithTheirPlace() {
        long budget = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
        long start = System.nanoTime();
        int inputs = 0;
        int accepted = 0;
        for (; inputs < QUICK_INPUTS || System.nanoTime() - start < budget; inputs++) {
            String manifest = samples.mutate(manifest(inputs));
            try {
                Yaml.documents(manifest).stream().map(Document::content).forEach(YamlFuzzTest::assertRoundTrips);
                accepted++;
            } catch (DeployException e) {
                assertThat(e).as(manifest).hasNoCause().hasMessageMatching("(?s).+, line \\d+: .+");
            } catch (RuntimeException | StackOverflowError e) {
                throw new AssertionError("Escaped for " + Json.array().add(manifest), e);
            }
        }
        assertThat(accepted).isBetween(inputs / 10, inputs * 9 / 10);
        if (budget > 0) {
            System.out.println("Fuzzed " + inputs + " inputs, of which " + accepted + " were accepted");
        }
    }

    @Test
    void whatIsWrittenReadsBackEqual() {
        for (int i = 0; i < QUICK_INPUTS; i++) {
            assertRoundTrips(samples.tree(0));
        }
    }

    private String manifest(int turn) {
        return switch (turn % 4) {
            case 0 -> samples.document();
            case 1 -> "---\n# Source: c/templates/a.yaml\n" + samples.document() + "--- # next\n" + samples.document();
            case 2 -> samples.tree(0).toPrettyString() + samples.tree(0) + samples.tree(0);
            default -> Yaml.write(samples.tree(0));
        };
    }

    private static void assertRoundTrips(JsonNode tree) {
        String yaml = Yaml.write(tree);
        try {
            assertThat(Yaml.read(yaml.getBytes(UTF_8), "written")).as(yaml).isEqualTo(tree);
            assertThat(Yaml.documents(yaml)).as(yaml).isEqualTo(List.of(new Document("", tree)));
        } catch (DeployException e) {
            throw new AssertionError("Cannot read back " + yaml, e);
        }
    }
}
