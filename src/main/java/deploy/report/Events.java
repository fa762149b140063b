package deploy.report;

import deploy.redact.Redactor;
import deploy.report.Event.Ending;
import deploy.report.Event.Level;
import deploy.report.Event.Message;
import deploy.report.Event.Started;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The one stream of a run's events. Every view gets text without secrets or control characters. Views are called under
 * this object's monitor, which the lock's heartbeat needs too, so a view must never wait for a pipe or a terminal.
 */
public final class Events {
    private final List<Consumer<Event>> views;
    private final Redactor redactor = new Redactor();
    private final Set<String> warned = new HashSet<>();
    private boolean ended;

    /** The redactor that every event passes through. Whatever else a run writes must pass through it too. */
    public Redactor redactor() {
        return redactor;
    }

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
            Event safe = redactor.redact(event, Event.class);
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
}
