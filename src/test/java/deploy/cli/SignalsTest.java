package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignalsTest {
    @Test
    void aRelayedCopyOfASignalIsNoSecondSignal() {
        Iterator<Instant> times =
                Stream.of(0, 20, 7500).map(Instant::ofEpochMilli).iterator();
        List<String> handled = new ArrayList<>();
        Consumer<String> handler = Signals.withoutDuplicates(handled::add, times::next);

        List.of("SIGINT", "SIGINT", "SIGTERM").forEach(handler);

        assertThat(handled).containsExactly("SIGINT", "SIGTERM");
    }
}
