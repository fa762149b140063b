package deploy.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.Problem;
import deploy.track.Kubelet;
import deploy.track.TestObject;
import java.time.Instant;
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
        assertThat(WarningEvents.besides(Problem.waiting("cannot pull the image app:2: not found"), events))
                .containsExactly("Unhealthy: Readiness probe failed: 503", "Unhealthy: Liveness probe failed: 500");
    }

    @Test
    void aRefusedReadinessProbeIsLeftOutOfACrashOnly() {
        String refused = "Readiness probe failed: dial tcp 10.0.0.1:80: connect: connection refused";
        List<KubeObject> events =
                List.of(Kubelet.pod("web").warning("a", "Unhealthy", refused).object());
        Problem crash = Problem.waiting("exited with code 1")
                .with(new Problem.Counted(4, false, false, ContainerHistory.Exit.NONE, Instant.EPOCH));

        assertThat(WarningEvents.besides(crash, events)).isEmpty();
        assertThat(WarningEvents.besides(Problem.waiting("Readiness probe is not passing"), events))
                .containsExactly("Unhealthy: " + refused);
    }
}
