package deploy.readiness.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import deploy.expression.Reading;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class CustomResourcesTest {
    @TestFactory
    Stream<DynamicTest> anUnknownKindGoesByTheConventions() throws IOException {
        return steps("conventions.yaml");
    }

    @TestFactory
    Stream<DynamicTest> aKnownKindGoesByTheTable() throws IOException {
        return Stream.concat(steps("table.yaml"), steps("operators.yaml"));
    }

    static Stream<String> groups() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/deploy/readiness/custom/groups"))) {
            return files.map(file -> file.getFileName().toString().replace(".yaml", "")).toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("groups")
    void eachGroupsFileLoads(String group) {
        assertThat(BuiltInRules.of(group.replace('_', '*'))).isNotEmpty();
    }

    private static Stream<DynamicTest> steps(String file) throws IOException {
        try (InputStream in = CustomResourcesTest.class.getResourceAsStream(file)) {
            return Yaml.read(in.readAllBytes(), file)
                    .valueStream()
                    .flatMap(kind ->
                            kind.get("steps").valueStream().map(step -> check(Json.text(kind, "/object"), step)));
        }
    }

    private static DynamicTest check(String type, JsonNode step) {
        return dynamicTest(type + " " + step, () -> {
            Reading reading = new CustomResources(List.of()).read(object(type, step));
            String[] expected = Json.text(step, "/reads").split(" ", 2);
            if (expected.length == 1) {
                assertThat(reading).as("%s %s", type, step).isEqualTo(Reading.READY);
            }
            assertThat(reading.toString())
                    .as("%s %s", type, step)
                    .startsWith(expected[0])
                    .contains(expected[expected.length - 1]);
        });
    }

    private static JsonNode object(String type, JsonNode step) {
        ObjectNode object = (ObjectNode) step.deepCopy();
        object.put("apiVersion", type.split(" ")[0]).put("kind", type.split(" ")[1]);
        object.withObject("/metadata").put("generation", Json.number(step, "/metadata/generation", 2));
        object.findValues("conditions").stream().filter(JsonNode::isArray).forEach(list -> expand((ArrayNode) list));
        return object;
    }

    private static void expand(ArrayNode conditions) {
        for (int i = 0; i < conditions.size(); i++) {
            List<String> words = List.of(conditions.get(i).asString().split(" "));
            String[] head = words.get(0).split("[=@]");
            ObjectNode condition = Json.object()
                    .put("type", head[0])
                    .put("status", head[1])
                    .put("reason", words.size() > 1 ? words.get(1) : "")
                    .put("message", words.stream().skip(2).collect(Collectors.joining(" ")));
            conditions.set(
                    i, head.length > 2 ? condition.put("observedGeneration", Long.parseLong(head[2])) : condition);
        }
    }
}
