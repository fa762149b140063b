package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutputSpoolTest {
    private static final Duration STALL = Duration.ofMillis(20);

    private final FullPipe pipe = new FullPipe();

    private static String printLines(OutputSpool spool) {
        List<String> lines = IntStream.range(0, 20_000)
                .mapToObj(number -> "línea " + number + "\n")
                .toList();
        lines.forEach(new PrintStream(spool, false, UTF_8)::print);
        return String.join("", lines);
    }

    @Test
    void aSlowReaderGetsEverythingInOrderThroughTheFile() {
        OutputSpool spool = new OutputSpool(pipe.stream(), 1000, 1 << 20);
        String whileBlocked = printLines(spool);
        pipe.startReading();
        String whileReading = printLines(spool);
        assertThat(spool.awaitDelivery(STALL, () -> false)).isTrue();
        assertThat(pipe.text()).isEqualTo(whileBlocked + whileReading);
    }

    @Test
    void pastBothLimitsTheMiddleIsDroppedWithANotice() {
        OutputSpool spool = new OutputSpool(pipe.stream(), 1000, 5000);
        printLines(spool);
        pipe.startReading();
        spool.awaitDelivery(STALL, () -> false);
        assertThat(pipe.text())
                .startsWith("línea 0\n")
                .containsOnlyOnce("bytes of output were dropped")
                .endsWith("línea 19999\n")
                .hasSizeLessThan(6200);
    }

    @Test
    void aStalledReaderCanBeGivenUpOn() {
        OutputSpool spool = new OutputSpool(pipe.stream(), 1000, 0);
        spool.write('x');
        assertThat(spool.awaitDelivery(STALL, () -> true)).isFalse();
        pipe.startReading();
    }
}
