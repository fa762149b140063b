package deploy.report;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.ObjectId;
import deploy.report.format.GitHubReport;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final List<Summary> summaries = new ArrayList<>();
    private Instant now = Instant.EPOCH;

    private final SummaryCollector collector = new SummaryCollector(
            new Clock() {
                @Override
                public Instant instant() {
                    return now;
                }

                @Override
                public ZoneId getZone() {
                    return ZoneOffset.UTC;
                }

                @Override
                public Clock withZone(ZoneId zone) {
                    return this;
                }
            },
            summaries::add);

    private void at(int second, Event event) {
        now = Instant.ofEpochSecond(second);
        collector.accept(event);
    }

    private static Event verdict(ObjectId id, Event.Result result, int seconds) {
        return new Event.ResourceVerdict(id, result, "", Duration.ofSeconds(seconds));
    }

    private String page() {
        at(99, new Event.Ending(Event.Outcome.DEPLOYED, "", ""));
        return GitHubReport.stepSummary(summaries.get(0));
    }

    @Test
    void hooksRolloutsChecksAndTheUndoEachHaveTheirSpan() {
        ObjectId job = new ObjectId("batch", "Job", "prod", "migrate");
        ObjectId web = new ObjectId("apps", "Deployment", "prod", "web");
        at(2, new Event.Started("shop", "prod", 2));
        at(2, new Event.RunningHook(job));
        at(12, verdict(job, Event.Result.READY, 10));
        at(42, verdict(web, Event.Result.READY, 30));
        at(45, verdict(new ObjectId("", "Check", "prod", "web"), Event.Result.FAILED, 3));
        at(46, new Event.Started("shop", "prod", 3));
        at(66, verdict(web, Event.Result.READY, 20));

        assertThat(page()).contains("""
                section Revision 2
                plan (2s) :2000-01-01 00:00:00.000, 2000-01-01 00:00:02.000
                hook Job/migrate (10s) :2000-01-01 00:00:02.000, 2000-01-01 00:00:12.000
                rollout Deployment/web (30s) :2000-01-01 00:00:12.000, 2000-01-01 00:00:42.000
                check Check/web (3s) :crit, 2000-01-01 00:00:42.000, 2000-01-01 00:00:45.000
                section Revision 3
                rollout Deployment/web (20s) :2000-01-01 00:00:46.000, 2000-01-01 00:01:06.000
                ```
                """);
    }

    @Test
    void aNameCannotAddALineOrADirective() {
        at(1, new Event.Started("shop", "prod", 1));
        at(5, verdict(new ObjectId("x.io", "click", "", "a\n%%{init}: <b>#;`"), Event.Result.READY, 4));

        assertThat(page()).contains("\nrollout click/a____init____b____ (4s) :2000");
    }
}
