package deploy.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import deploy.policy.PolicyFile;
import deploy.policy.PolicySchema;
import deploy.readiness.custom.RuleFile;
import deploy.readiness.custom.RuleSchema;
import deploy.util.Json;
import deploy.yaml.Schema;
import deploy.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON Schemas that editors get, held against the parsers by an independent validator. */
class SchemasTest {
    private static final Path FOLDER = Path.of("src/main/dist/share/schemas");

    /** The other tests read these files, so this comes first. */
    @BeforeAll
    static void theShippedSchemasAreCurrent() throws IOException {
        check("policy.json", "A policy file of deploy", PolicySchema.FILE);
        check("rules.json", "A file of readiness rules for deploy", RuleSchema.file());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | resources: [{kind: StatefulSet, timeout: 1h30m, stallTimeout: 0, stableFor: 1.5s, weight: -1}]
            true  | resources: [{name: "*-worker", allowedFailures: unlimited}, {name: 7, allowedFailures: 0}]
            true  | resources: [{chart: db, release: shop, skip: true, ignoreFields: spec.replicas, unmask: [a, b]}]
            true  | resources: [{kind: Job, after: [{name: db, state: present}], ready: condition=Ready}]
            true  | checks: [service/web/orders, {check: service/web, status: [200, 401], headers: {X-A: b}}]
            true  | resources:
            false | resource: []
            false | resources: [{kind: Job, timout: 1m}]
            false | resources: [{kind: Job, timeout: 60}]
            false | resources: [{kind: Job, timeout: 1d}]
            false | resources: [{kind: Job, skip: perhaps}]
            false | resources: [{kind: Job, allowedFailures: -1}]
            false | resources: [{kind: Job, after: {name: db, state: up}}]
            false | resources: [{kind: Job, ready: Ready}]
            false | checks: [{check: service/web, status: 20}]
            false | checks: [{contains: ok}]
            false | checks: [{check: service/web, release: [a, b]}]
            false | checks: [{check: service/web, contains: 1.10}]
            false | checks: [{check: service/web, headers: {X-Canary: on}}]
            """)
    void thePolicySchemaAgreesWithTheParser(boolean valid, String yaml) throws IOException {
        JsonNode policy = Yaml.read(yaml.getBytes(StandardCharsets.UTF_8), "policy.yaml");

        assertThat(catchThrowable(() -> PolicyFile.parse(policy, "policy.yaml")) == null)
                .isEqualTo(valid);
        assertThat(validator("policy.json").validate(policy).isEmpty()).isEqualTo(valid);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | [{kind: [Oven, Hob], cases: {when: {not: {not: {at: .a, below: .b}}}, then: failed, say: hot}}]
            true  | [{group: "*.b.io", kind: "*", silentUnless: condition=Ready, ready: {at: .a, like: ^x}}]
            true  | sameAs: cert-manager.io
            false | [{ready: condition=Ready}]
            false | [{kind: Oven, redy: condition=Ready}]
            false | [{kind: Oven, group: nodots}]
            false | [{kind: Oven, cases: [{when: [], then: broken}]}]
            false | [{kind: Oven, ready: {not: {at: .a}}}]
            """)
    void theRulesSchemaAgreesWithTheParser(boolean valid, String yaml) throws IOException {
        byte[] bytes = yaml.getBytes(StandardCharsets.UTF_8);

        assertThat(catchThrowable(() -> RuleFile.read(new ByteArrayInputStream(bytes), "a.io.yaml", Set.of())) == null)
                .isEqualTo(valid);
        assertThat(validator("rules.json")
                        .validate(Yaml.read(bytes, "a.io.yaml"))
                        .isEmpty())
                .isEqualTo(valid);
    }

    @Test
    void everyBuiltInFileOfRulesIsValid() throws IOException {
        com.networknt.schema.Schema validator = validator("rules.json");
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/deploy/readiness/custom/groups"))) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(
                            file -> assertThat(validator.validate(Yaml.read(Files.readAllBytes(file), file.toString())))
                                    .isEmpty());
        }
    }

    private static com.networknt.schema.Schema validator(String name) throws IOException {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(Json.parse(Files.readString(FOLDER.resolve(name))));
    }

    private static void check(String name, String title, Schema schema) throws IOException {
        ObjectNode json = Json.object()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", title)
                .setAll(schema.json());
        String expected = json.toPrettyString() + "\n";
        if (System.getProperty("update") != null) {
            Files.writeString(Files.createDirectories(FOLDER).resolve(name), expected);
        }
        assertThat(Files.readString(FOLDER.resolve(name)))
                .as("%s, which `mvn test -Dtest=SchemasTest -Dupdate` writes", name)
                .isEqualTo(expected);
    }
}
