package deploy.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LogTailTest {
    private static List<String> tail(String log) {
        LogTail tail = new LogTail();
        log.lines().forEach(tail::add);
        return tail.lines();
    }

    static Stream<Arguments> traces() {
        return Stream.of(
                Arguments.of(
                        "java.lang.IllegalStateException: no pool", "\tat app.Bean.make(Bean.java:1) ~[app.jar:1.0]\n"),
                Arguments.of("Error: connect ECONNREFUSED", "    at Socket.emit (node:events:518:28)\n"),
                Arguments.of(
                        "Unhandled exception. System.IO.IOException: no", "   at App.Main() in /src/App.cs:line 4\n"),
                Arguments.of("app.rb:3:in 'run': no pool (RuntimeError)", "\tfrom app.rb:9:in 'Kernel#load'\n"),
                Arguments.of("PG::ConnectionBad: refused", "/gems/pg/lib/pg.rb:69:in `connect'\n"),
                Arguments.of("PHP Fatal error:  Uncaught PDOException", "#12 /var/www/index.php(3): run()\n"),
                Arguments.of(
                        "thread 'main' panicked at src/main.rs:2:5:",
                        "  12: std::rt::lang_start\n             at /rustc/rt.rs:1:1\n"),
                Arguments.of(
                        "panic: no pool",
                        "\ngoroutine 7 [running]:\nnet/http.(*conn).serve(0xc0001, {0x1, 0x2})\n\t/go/server.go:19 +0x1d\ncreated by main.run in goroutine 1\n\t/app/main.go:3 +0x5\n"));
    }

    @ParameterizedTest
    @MethodSource("traces")
    void theExceptionAboveALongStackTraceStaysInView(String exception, String frames) {
        assertThat(tail("starting\n" + exception + "\n" + frames.repeat(200)))
                .hasSizeLessThan(8)
                .startsWith("starting", exception)
                .last()
                .asString()
                .endsWith("more lines of this stack trace)");
    }

    @Test
    void eachCauseOfAnExceptionIsShown() {
        String frames = "\tat a.B.c(B.java:1)\n".repeat(40) + "\t... 12 more\n";
        assertThat(tail("BeanException: pool\n" + frames + "Caused by: ConnectException: refused\n" + frames))
                .contains("BeanException: pool", "Caused by: ConnectException: refused");
    }

    @Test
    void aShortTraceAndOrdinaryLinesAreLeftAsTheyAre() {
        String log =
                "Oops\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)\n\tat a.B.e(B.java:3)\n  File \"app.py\", line 3\nValueError: no";
        assertThat(tail(log)).isEqualTo(log.lines().toList());
        assertThat(tail("line\n".repeat(100) + "last")).hasSize(LogTail.LINES).endsWith("last");
    }
}
