package deploy.helm;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Event;
import deploy.report.Event.Level;
import deploy.report.Event.Message;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HelmStderrTest {
    @Test
    void warningsAreRelayedWithoutTheirLevelExceptTheOneAboutCrds() {
        List<Event> told = new ArrayList<>();
        HelmStderr.relay("""
                Pulled: registry/app:1
                WARNING: This chart is deprecated
                level=WARN msg="skipping a value" key=a
                level=WARN msg="This chart or one of its subcharts contains CRDs. Rendering may fail."
                """, new Events(List.of(told::add)));
        assertThat(told)
                .containsExactly(
                        new Message(Level.STEP, "Pulled: registry/app:1"),
                        new Message(Level.WARNING, "helm: This chart is deprecated"),
                        new Message(Level.WARNING, "helm: skipping a value key=a"));
    }

    @Test
    void anErrorLosesItsPrefixAndWhatCameBefore() {
        assertThat(HelmStderr.error("WARNING: old\nError: UPGRADE FAILED: parse error\n  at line 3\n"))
                .isEqualTo("parse error\n  at line 3");
    }

    @Test
    void onlyTheClustersOutagesAreWorthAnotherTry() {
        assertThat(HelmStderr.blamesAPassingOutage("Error: Kubernetes cluster unreachable: connection refused"))
                .isTrue();
        assertThat(HelmStderr.blamesAPassingOutage("Error: parse error: unexpected EOF"))
                .isFalse();
        assertThat(HelmStderr.blamesAPassingOutage("Error: error calling lookup: secrets is forbidden"))
                .isFalse();
    }
}
