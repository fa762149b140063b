package deploy.release;

import static deploy.release.Histories.history;
import static deploy.release.Histories.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # history                               | last good | in force | unfinished
            superseded deployed                     | 2         | 2        | ''
            deployed failed pending-upgrade         | 1         | 1 2 3    | 2 3
            deployed deployed                       | 2         | 2        | ''
            failed failed                           | 0         | 1 2      | 1 2
            deployed superseded failed              | 1         | 1 2 3    | 2 3
            superseded failed                       | 1         | 1 2      | 2
            superseded uninstalled failed           | 0         | 2 3      | 3
            superseded uninstalling                 | 0         | 2        | ''
            deployed failed uninstalling            | 0         | 1 2 3    | 1 2
            failed uninstalling                     | 0         | 1 2      | 1
            """)
    void theStatusesTellWhatRunsAndWhatMayBeLeft(
            String statuses, int lastGood, String sinceLastGood, String unfinished) {
        History history = history(statuses);

        assertThat(history.lastGood().map(Revision::number).orElse(0)).isEqualTo(lastGood);
        assertThat(numbers(history.sinceLastGood())).isEqualTo(sinceLastGood);
        assertThat(numbers(history.unfinished())).isEqualTo(unfinished);
    }

    @Test
    void revisionsCompareAsNumbers() {
        assertThat(history("superseded ".repeat(9) + "deployed").nextNumber()).isEqualTo(11);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # history                               | limit | deleted
            superseded superseded deployed          | 0     | ''
            superseded superseded deployed          | 2     | 1
            superseded failed:a deployed            | 1     | 1 2
            deployed failed failed failed           | 2     | 2 3
            deployed failed failed                  | 1     | 2
            deployed failed:a failed:a failed:b     | 2     | 3
            deployed:a failed:a,b failed:b          | 2     | 2
            """)
    void theLimitSparesTheLastGoodRevisionAndAnyThatAloneNamesAnObject(String statuses, int limit, String deleted) {
        assertThat(numbers(HistoryPruner.surplus(history(statuses), limit))).isEqualTo(deleted);
    }
}
