package deploy.model;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import org.junit.jupiter.api.Test;

class ConditionTest {
    @Test
    void theLatestTransitionOfATypeCountsWhateverItsCase() {
        KubeObject object = KubeObject.of(Json.parse("""
                {"status": {"conditions": [
                  {"type": "Ready", "status": "False", "lastTransitionTime": "2030-01-01T00:00:01Z"},
                  {"type": "ready", "status": "true", "lastTransitionTime": "2030-01-01T00:00:03Z"},
                  {"type": "Ready", "status": "False", "lastTransitionTime": "2030-01-01T00:00:02Z"}]}}"""));
        assertThat(object.condition("Ready").isTrue()).isTrue();
    }

    @Test
    void aMissingConditionIsNeitherTrueNorFalse() {
        Condition missing = KubeObject.of(Json.object()).condition("Ready");
        assertThat(missing.isTrue() || missing.isFalse()).isFalse();
        assertThat(missing.why()).isEmpty();
    }
}
