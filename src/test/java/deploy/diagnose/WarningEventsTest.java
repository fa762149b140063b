package deploy.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.track.Kubelet;
import deploy.track.TestObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarningEventsTest {
    @Test
    void eventsThatRepeatTheCauseOrEachOtherAreLeftOut() {
        TestObject pod = Kubelet.pod("web");
        List<KubeObject> events = Stream.of(
                        pod.warning("a", "Failed", "Failed to pull image \"app:2\": app:2: not found"),
                        pod.warning("b", "BackOff", "Back-off pulling image"),
                        pod.warning("c", "Unhealthy", "Readiness probe failed: 500"),
                        pod.warning("d", "Unhealthy", "Readiness probe failed: 503")
                                .with("lastTimestamp: '2030-01-01T00:00:09Z'"),
                        pod.warning("e", "Unhealthy", "Liveness probe failed: 500"))
                .map(TestObject::object)
                .toList();
        assertThat(WarningEvents.besides("cannot pull the image app:2: not found", events))
                .containsExactly("Unhealthy: Readiness probe failed: 503", "Unhealthy: Liveness probe failed: 500");
    }
}
