package deploy.util;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells whatever draws on the process's terminal that a child process may be prompting the user there. */
public final class TerminalPrompt {
    /** Something that redraws itself, and would erase a prompt. */
    public interface Display {
        /** Returns once the display is off the screen. It stays off until each call has had its {@link #resume}. */
        void suspend();

        void resume();
    }

    private static final List<Display> DISPLAYS = new CopyOnWriteArrayList<>();

    private final List<Display> suspended = List.copyOf(DISPLAYS);

    private TerminalPrompt() {}

    public static void register(Display display) {
        DISPLAYS.add(display);
    }

    public static void unregister(Display display) {
        DISPLAYS.remove(display);
    }

    /** Suspends the displays. Call this before the child process starts, and {@link #end} once it has exited. */
    public static TerminalPrompt begin() {
        TerminalPrompt prompt = new TerminalPrompt();
        prompt.suspended.forEach(Display::suspend);
        return prompt;
    }

    public void end() {
        suspended.forEach(Display::resume);
    }
}
