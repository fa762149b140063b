package deploy.track;

import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.Advice;
import deploy.readiness.ContainerHistory;
import deploy.readiness.Problem;
import deploy.report.Event;
import deploy.report.Event.Result;
import deploy.report.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressReporterTest {
    private final App web = App.named("web");
    private final List<Event> reported = new ArrayList<>();
    private final ProgressReporter reporter =
            new ProgressReporter(new Events(List.of(reported::add)), Timeline.rules(true));

    @Test
    void aVerdictIsReportedOnlyWhenItChanges() {
        Timeline t = web.in(new Timeline()).show(web.pod());
        reporter.verdicts(List.of(t.finding()));
        reporter.verdicts(List.of(t.show(unready(web.pod())).finding()));
        reporter.verdicts(
                List.of(t.after(3).show(ready(web.pod()), web.available(1)).finding()));
        assertThat(reported)
                .hasSize(2)
                .last()
                .isEqualTo(new Event.ResourceVerdict(
                        t.finding().id(), Result.READY, "", t.finding().elapsed()));
    }

    @Test
    void aFailureAlsoShowsWhatElseIsCrashingButNotWhatIsOnlyWaiting() {
        Finding waiting = finding(Result.PENDING, new Problem.Waiting());
        Finding crashing = finding(
                Result.PENDING, new Problem.Counted(2, false, false, ContainerHistory.Exit.NONE, Instant.EPOCH));
        Finding failed = finding(Result.FAILED, new Problem.Final());
        assertThat(ProgressReporter.worthDiagnosing(List.of(waiting, crashing, failed)))
                .containsExactly(failed, crashing);
        assertThat(ProgressReporter.worthDiagnosing(List.of(waiting, crashing))).containsExactly(waiting, crashing);
    }

    private Finding finding(Result result, Problem.Signal signal) {
        Finding base = web.in(new Timeline()).finding();
        Problem problem = Problem.of(signal, "cause", Advice.of(""));
        return new Finding(base.observed(), base.status(), result, List.of(problem), Duration.ZERO);
    }

    @Test
    void theFirstMomentOfAWaitIsNotWorthARow() {
        Timeline t = web.in(new Timeline());
        reporter.progress(List.of(t.finding()), finding -> 0);
        reporter.progress(List.of(t.after(1).finding()), finding -> 0);
        assertThat(reported)
                .extracting(event -> ((Event.Progress) event).rows().size())
                .containsExactly(0, 1);
    }
}
