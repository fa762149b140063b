package deploy.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Re2Test {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (?i)error|warn           ; a WARNing         ; info
            (?P<log_level>ERROR) \\d ; ERROR 5           ; ERROR x
            ^{"level":"error"        ; {"level":"error"} ; {"level":"info"}
            ^a{2,3}$                 ; aaa               ; a{2,3}
            ^[[:upper:][:digit:]]+$  ; A1                ; a1
            ^[[:^alpha:]_]+$         ; 1_                ; a
            ^[[:word:]]+$            ; a_1               ; a-1
            ^[[]INFO]                ; [INFO] up         ; INFO
            ^[]a]$                   ; ]                 ; b
            ^[a&&b]$                 ; &                 ; c
            \\[(?P<n>\\d)\\]         ; [1]               ; 1
            \\p{Greek}\\p{Lu}        ; αB                ; aB
            \\Q{[(\\E\\x{41}         ; {[(A              ; A
            """)
    void aPatternMeansWhatItMeansInGo(String pattern, String matching, String other) {
        assertThat(Re2.compile(pattern).isIn(matching)).isTrue();
        assertThat(Re2.compile(pattern).isIn(other)).isFalse();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noPatternHangsOrCrashesOnALongLine() {
        assertThat(Re2.compile(".*a.*a.*a.*a.*b").isIn("a".repeat(5000))).isFalse();
        assertThat(Re2.compile("(a|bb)*c").isIn("a".repeat(500_000))).isFalse();
    }
}
