package deploy.execute;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.plan.Declared;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectWriterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Role/r rules: []                | Role/r rules: [{verbs: [get]}]   | true
            Service/s spec: {ports: [80]}   | Service/s spec: {ports: [81]}    | true
            ConfigMap/c data: {a: b}        | ConfigMap/c data: {a: c}         | true
            Service/s status: {a: b}        | Service/s status: {a: c}         | false
            """)
    void anObjectWithoutAGenerationHasChangedIfItsContentHas(String live, String written, boolean changed) {
        assertThat(ObjectWriter.hasChanged(Declared.object(live), Declared.object(written)))
                .isEqualTo(changed);
    }
}
