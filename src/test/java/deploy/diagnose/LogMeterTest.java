package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Events;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogMeterTest {
    private final LogMeter meter = new LogMeter();

    private LogMeter.LogVolume read(String log) throws IOException {
        Reader text = new InputStreamReader(meter.counting(new ByteArrayInputStream(log.getBytes(UTF_8))), UTF_8);
        new LogLines(new Events(List.of())).read(text, meter::record);
        return meter.volume();
    }

    @Test
    void aLineThatDiffersOnlyInItsTimeIsNotNew() throws IOException {
        String log = """
                2030-01-01T10:00:01.123Z idle
                2030-01-01T10:00:02.456Z idle
                {"ts":1893492001.5,"msg":"idle"}
                {"ts":1893492002.25,"msg":"idle"}
                loaded shard 1
                loaded shard 2
                """;
        assertThat(read(log).newLines()).isEqualTo(4);
    }

    @Test
    void aReconnectionOrARestartThatSaysTheSameChangesNothing() throws IOException {
        LogMeter.LogVolume first = read("one\ntwo\n...");
        assertThat(first).isEqualTo(new LogMeter.LogVolume(11, 3));
        assertThat(read("one\n")).isEqualTo(first);
    }
}
