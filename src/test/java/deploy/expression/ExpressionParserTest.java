package deploy.expression;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.DeployException;
import deploy.util.Json;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

class ExpressionParserTest {
    private static final JsonNode OBJECT = Json.parse("{\"a\": [{\"a\": 1}, {\"a\": \"x\"}, {\"a\": [null]}, 2.5]}");

    @Property(seed = "1", tries = 2000)
    void anyPathIsEitherRefusedByNameOrFindsSomethingToSay(@ForAll("paths") String path) {
        try {
            assertThat(ExpressionParser.parse("jsonpath=" + path, "here").test(OBJECT))
                    .isNotEmpty()
                    .allSatisfy(result -> assertThat(result.description()).isNotBlank());
        } catch (DeployException refusal) {
            assertThat(refusal).hasMessageStartingWith("here: ").hasMessageContaining("expected");
        }
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of(
                        ".a",
                        ".a",
                        "[0]",
                        "[-9]",
                        "[*]",
                        ".*",
                        "[?(@.a>0)]",
                        "[?(@==1)]",
                        "[?(@",
                        ")]",
                        "{",
                        "}",
                        "'",
                        "\\",
                        "=",
                        "1",
                        " ")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }
}
