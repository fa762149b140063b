package deploy.report;

import deploy.manifest.KubeObject;
import deploy.report.Event.Level;
import deploy.report.Event.Message;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The one way out for what a run tells. Every view gets text without secrets or control characters. */
public final class Events {
    private final List<Consumer<Event>> views;
    private final Secrets secrets = new Secrets();
    private final Set<String> warned = new HashSet<>();
    private boolean ended;

    public Events(List<Consumer<Event>> views) {
        this.views = views;
    }

    public synchronized void emit(Event event) {
        if (!ended) {
            ended = event instanceof Event.Ending;
            Event safe = event.map(this::clean);
            views.forEach(view -> view.accept(safe));
        }
    }

    public void step(String text) {
        emit(new Message(Level.STEP, text));
    }

    public void debug(String text) {
        emit(new Message(Level.DEBUG, text));
    }

    /** Each warning is given once. */
    public synchronized void warn(String text) {
        if (warned.add(text)) {
            emit(new Message(Level.WARNING, text));
        }
    }

    /** From now on, masks the values of the Secrets among these objects. */
    public synchronized void conceal(Collection<KubeObject> objects) {
        objects.forEach(secrets::learn);
    }

    public synchronized String clean(String text) {
        // Masked before and after: stripping can both break a value and join one.
        String masked = secrets.mask(text);
        String printable = Text.printable(masked);
        return printable.equals(masked) ? masked : secrets.mask(printable);
    }
}
