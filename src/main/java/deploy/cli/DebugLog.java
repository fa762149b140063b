package deploy.cli;

import deploy.report.Event;
import deploy.report.Events;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Forwards slf4j's messages to the events of each active run. This class does not load logback. */
final class DebugLog {
    /** A process has one run, but tests have several, and a message does not say which of them it is from. */
    private static final List<Events> RUNS = new CopyOnWriteArrayList<>();

    private DebugLog() {}

    /**
     * Turns slf4j off unless --debug may be set, which saves loading logback. This must happen before any class asks
     * for a logger, so it cannot wait for the flags to be parsed.
     */
    static void selectProvider(List<String> words, Map<String, String> environment) {
        if (words.stream().noneMatch(word -> word.startsWith("--debug"))
                && environment.getOrDefault("HELM_DEBUG", "").isEmpty()) {
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        }
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // OkHttp writes to java.util.logging, whose default handler would print without redaction.
        System.setProperty("java.util.logging.config.file", "/dev/null");
    }

    static void attach(Events run) {
        RUNS.add(run);
    }

    static void detach(Events run) {
        RUNS.remove(run);
    }

    /** Each run gets the text without any run's secrets. Its console shows it only under --debug. */
    static void publish(String text) {
        List<Events> runs = List.copyOf(RUNS);
        for (Events run : runs) {
            String safe = text;
            for (Events other : runs) {
                safe = other.equals(run) ? safe : other.redactor().message(safe).toString();
            }
            run.emit(new Event.Message(Event.Level.DEBUG, safe));
        }
    }
}
