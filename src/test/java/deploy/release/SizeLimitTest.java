package deploy.release;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SizeLimitTest {
    private final Random random = new Random(1);
    private final ObjectNode json = Json.object().put("name", "r").put("namespace", "apps");

    private String noise(int bytes) {
        byte[] content = new byte[bytes];
        random.nextBytes(content);
        return Base64.getEncoder().encodeToString(content);
    }

    private void add(String list, String name, int bytes) {
        json.withObjectProperty("chart")
                .withArrayProperty(list)
                .addObject()
                .put("name", name)
                .put("data", noise(bytes));
    }

    @Test
    void onlyAsManyOfTheLargestFilesAreLeftOutAsMustBe() {
        add("files", "small", 100_000);
        add("files", "large", 600_000);
        add("templates", "middle", 400_000);
        json.withObjectProperty("chart").put("schema", noise(500_000));

        SizeLimit.Fitted fitted = SizeLimit.fit(new Release(json));

        assertThat(fitted.leftOut()).map(part -> part.split(" ")[0]).containsExactly("large", "values.schema.json");
        assertThat(Json.texts(fitted.release().json(), "/chart/files", "/name")).containsExactly("small");
        assertThat(Json.texts(fitted.release().json(), "/chart/templates", "/name"))
                .containsExactly("middle");
        assertThat(SizeLimit.fault(fitted.release())).isEmpty();
    }

    @Test
    void aManifestThatDoesNotFitIsAFaultThatNamesItsLargestObjects() {
        add("files", "large", 900_000);
        String object = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {a: '%s'}}\n";
        json.put("manifest", object.formatted("less", noise(300_000)) + object.formatted("more", noise(600_000)));

        SizeLimit.Fitted fitted = SizeLimit.fit(new Release(json));

        assertThat(fitted.leftOut()).isEmpty();
        assertThat(SizeLimit.fault(fitted.release()).orElseThrow())
                .containsSubsequence("Largest: ConfigMap/more (", ", ConfigMap/less (");
    }
}
