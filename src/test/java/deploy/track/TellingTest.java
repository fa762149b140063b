package deploy.track;

import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Rules;
import deploy.report.Event;
import deploy.report.Event.Result;
import deploy.report.Events;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TellingTest {
    private final App web = App.named("web");
    private final List<Event> told = new ArrayList<>();
    private final ProgressReporter narrator =
            new ProgressReporter(new Events(List.of(told::add)), new Rules(() -> true));

    @Test
    void aVerdictIsToldOnlyWhenItChanges() {
        Timeline t = web.in(new Timeline()).show(web.pod());
        narrator.verdicts(List.of(t.finding()));
        narrator.verdicts(List.of(t.show(unready(web.pod())).finding()));
        narrator.verdicts(
                List.of(t.after(3).show(ready(web.pod()), web.available(1)).finding()));
        assertThat(told)
                .hasSize(2)
                .last()
                .isEqualTo(new Event.ResourceVerdict(t.finding().id(), Result.READY, "", Duration.ofSeconds(3)));
    }

    @Test
    void aFailureAlsoShowsWhatElseIsCrashingButNotWhatIsOnlyWaiting() {
        Finding waiting = finding(Result.PENDING, new Problem.Waiting());
        Finding crashing = finding(Result.PENDING, new Problem.Counted(2, false, false));
        Finding failed = finding(Result.FAILED, new Problem.Final());
        assertThat(ProgressReporter.worthDiagnosing(List.of(waiting, crashing, failed)))
                .containsExactly(failed, crashing);
        assertThat(ProgressReporter.worthDiagnosing(List.of(waiting, crashing))).containsExactly(waiting, crashing);
    }

    private Finding finding(Result result, Problem.Signal signal) {
        Finding base = web.in(new Timeline()).finding();
        Problem problem = new Problem(signal, "cause", "", Optional.empty());
        return new Finding(base.subject(), result, base.remarks(), "", List.of(problem), Duration.ZERO);
    }

    @Test
    void theFirstMomentOfAWaitIsNotWorthARow() {
        Timeline t = web.in(new Timeline());
        narrator.progress(List.of(t.finding()));
        narrator.progress(List.of(t.after(1).finding()));
        assertThat(told)
                .extracting(event -> ((Event.Progress) event).rows().size())
                .containsExactly(0, 1);
    }

    @Test
    void eventsThatRepeatTheCauseOrEachOtherAreLeftOut() {
        List<KubeObject> events = Stream.of(
                        web.pod().warning("a", "Failed", "Failed to pull image \"app:2\": app:2: not found"),
                        web.pod().warning("b", "BackOff", "Back-off pulling image"),
                        web.pod().warning("c", "Unhealthy", "Readiness probe failed: 500"),
                        web.pod()
                                .warning("d", "Unhealthy", "Readiness probe failed: 503")
                                .with("lastTimestamp: '2030-01-01T00:00:09Z'"),
                        web.pod().warning("e", "Unhealthy", "Liveness probe failed: 500"))
                .map(Thing::object)
                .toList();
        assertThat(Warnings.besides("cannot pull the image app:2: not found", events))
                .containsExactly("Unhealthy: Readiness probe failed: 503", "Unhealthy: Liveness probe failed: 500");
    }
}
