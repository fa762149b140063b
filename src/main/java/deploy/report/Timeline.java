package deploy.report;

import deploy.model.ObjectId;
import deploy.util.Lists;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where the time of one revision went. It is fed the run's events, each with the time since the run began. */
public final class Timeline {
    public enum Topic {
        PLAN,
        HOOK,
        ROLLOUT,
        CHECK,
        OBSERVATION
    }

    /** @param subject empty for the plan */
    public record Span(Topic topic, String subject, Duration start, Duration end, boolean failed) {
        public Duration length() {
            return end.minus(start);
        }
    }

    private final Map<List<Object>, Span> spans = new LinkedHashMap<>();
    private final Set<ObjectId> hooks = new HashSet<>();
    private final Set<ObjectId> observed = new HashSet<>();

    public List<Span> spans() {
        return Lists.sorted(spans.values(), Comparator.comparing(Span::start));
    }

    void planned(Duration start, Duration end) {
        spans.put(List.of(), new Span(Topic.PLAN, "", start, end, false));
    }

    void add(Event event, Duration now) {
        if (event instanceof Event.RunningHook hook) {
            hooks.add(hook.id());
            // A hook for two events runs twice, and each run has its span.
            Span earlier = spans.remove(List.of(Topic.HOOK, hook.id()));
            if (earlier != null) {
                spans.put(List.of(earlier), earlier);
            }
        } else if (event instanceof Event.Observed period) {
            observed.add(period.id());
            put(Topic.OBSERVATION, period.id(), period.period(), now, false);
        } else if (event instanceof Event.ResourceVerdict verdict && !observed.contains(verdict.id())) {
            put(
                    topic(verdict.id()),
                    verdict.id(),
                    verdict.took(),
                    now,
                    verdict.result().isFailure());
        } else if (event instanceof Event.Progress progress) {
            progress.rows().stream()
                    .filter(row -> !observed.contains(row.id()))
                    .forEach(row -> put(topic(row.id()), row.id(), row.elapsed(), now, false));
        }
    }

    private Topic topic(ObjectId id) {
        return hooks.contains(id) ? Topic.HOOK : id.kind().equals("Check") ? Topic.CHECK : Topic.ROLLOUT;
    }

    private void put(Topic topic, ObjectId id, Duration took, Duration now, boolean failed) {
        if (!took.isZero()) {
            Duration start = now.compareTo(took) < 0 ? Duration.ZERO : now.minus(took);
            spans.merge(
                    List.of(topic, id),
                    new Span(topic, id.toString(), start, now, failed),
                    (first, later) -> new Span(topic, first.subject(), first.start(), now, failed));
        }
    }
}
