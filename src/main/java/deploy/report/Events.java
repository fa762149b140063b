package deploy.report;

import deploy.model.KubeObject;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Level;
import deploy.report.Event.LogLine;
import deploy.report.Event.Message;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Row;
import deploy.report.Event.Started;
import deploy.util.Lists;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The one stream of a run's events. Every view gets text without secrets or control characters. Views are called under
 * this object's monitor, which the lock's heartbeat needs too, so a view must never wait for a pipe or a terminal.
 */
public final class Events {
    private final List<Consumer<Event>> views;
    private final Redactor redactor = new Redactor();
    private final Set<String> warned = new HashSet<>();
    private boolean ended;

    public Events(List<Consumer<Event>> views) {
        this.views = views;
    }

    public synchronized void emit(Event event) {
        if (!ended) {
            ended = event instanceof Ending;
            if (event instanceof Started started) {
                redactor.learnName(started.release());
                redactor.learnName(started.namespace());
            }
            Event safe = redacted(event);
            views.forEach(view -> view.accept(safe));
        }
    }

    public void step(String text) {
        emit(new Message(Level.STEP, text));
    }

    public void debug(String text) {
        emit(new Message(Level.DEBUG, text));
    }

    /** Emits a warning, unless the same one has been emitted before. */
    public synchronized void warn(String text) {
        if (warned.add(text)) {
            emit(new Message(Level.WARNING, text));
        }
    }

    /** From now on, masks the values of the Secrets among these objects. */
    public synchronized void redact(Collection<KubeObject> objects) {
        objects.forEach(redactor::learn);
    }

    /** @param harmless gives the keys of a Secret whose values need no masking */
    public synchronized void unmask(Function<KubeObject, Set<String>> harmless) {
        redactor.unmask(harmless);
    }

    /** Redacts a sentence about the release. */
    public synchronized String clean(String message) {
        return redactor.message(message);
    }

    /** Redacts a field's value or a line of a log. */
    public synchronized String cleanContent(String content) {
        return redactor.content(content);
    }

    private Event redacted(Event event) {
        if (event instanceof Message message) {
            return new Message(message.level(), clean(message.text()));
        }
        if (event instanceof Event.Kept kept) {
            return new Event.Kept(kept.id(), clean(kept.reason()), kept.level());
        }
        if (event instanceof LogLine line) {
            return new LogLine(line.pod(), line.container(), cleanContent(line.text()));
        }
        if (event instanceof Progress progress) {
            UnaryOperator<Row> cleaned = row -> new Row(row.id(), row.counts(), clean(row.reason()), row.elapsed());
            return new Progress(Lists.map(progress.rows(), cleaned));
        }
        if (event instanceof ResourceVerdict verdict) {
            return new ResourceVerdict(
                    verdict.id(), verdict.result(), clean(verdict.cause()), verdict.took(), verdict.routine());
        }
        if (event instanceof Event.Undoing undoing) {
            return new Event.Undoing(undoing.revision(), clean(undoing.cause()));
        }
        if (event instanceof Diagnosis found) {
            return found.redacted(this::clean, this::cleanContent);
        }
        if (event instanceof Ending ending) {
            return new Ending(ending.outcome(), clean(ending.error()), clean(ending.state()));
        }
        // The other events hold no free text, or were redacted when they were built.
        return event;
    }
}
