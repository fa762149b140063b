package deploy.release.lock;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.release.Histories;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.RetainedObjects;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RunOrderTest {
    private final RunOrder order = new RunOrder(second(100));

    @Test
    void aRunThatIsSlowToStartCanBeOvertakenBeforeItsFirstRead() {
        assertThatThrownBy(() -> order.throwIfOvertaken(madeBetween(110, 120), false, second(130)))
                .isInstanceOf(RunOrder.Superseded.class);
    }

    @ParameterizedTest
    @CsvSource({"90, 120", "101, 140", "500, 510"})
    void anEarlierRunOrAClockThatIsAheadStopsNothing(int start, int end) {
        assertThatCode(() -> order.throwIfOvertaken(madeBetween(start, end), false, second(130)))
                .doesNotThrowAnyException();
    }

    private static History madeBetween(int start, int end) {
        History history = Histories.history("deployed");
        ObjectNode metadata = history.latest().orElseThrow().metadata().json().withObjectProperty("metadata");
        metadata.withObjectProperty("labels").put("modifiedAt", String.valueOf(end));
        metadata.putObject("annotations")
                .put(
                        "deploy/notes",
                        new RecoveryState(
                                        Optional.of(second(start)),
                                        RecoveryState.Stage.APPLIED,
                                        false,
                                        Set.of(),
                                        RetainedObjects.NONE,
                                        Optional.empty(),
                                        Map.of(),
                                        Map.of(),
                                        Set.of(),
                                        Set.of())
                                .encode());
        return history;
    }

    private static Instant second(int second) {
        return Instant.ofEpochSecond(second);
    }
}
