package deploy.cli;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Handles SIGINT and SIGTERM. A shutdown hook would miss a second one, and javac warns of direct use of sun.misc. */
final class Signals {
    private static final Duration DUPLICATE_WINDOW = Duration.ofSeconds(1);

    private static final Duration PARENT_POLL = Duration.ofMillis(100);

    private Signals() {}

    /** Helm dies of a signal without passing it to its plugin, so the plugin takes Helm's end for that signal. */
    static void whenOrphaned(long parent, Runnable cancel) {
        Thread watcher = new Thread(
                () -> {
                    while (ProcessHandle.current()
                            .parent()
                            .filter(each -> each.pid() == parent)
                            .isPresent()) {
                        LockSupport.parkNanos(PARENT_POLL.toNanos());
                    }
                    cancel.run();
                },
                "parent");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** Where the launcher relays signals, one that was sent to the whole process group arrives twice. */
    static Consumer<String> withoutDuplicates(Consumer<String> handler, InstantSource clock) {
        AtomicReference<Instant> last = new AtomicReference<>(Instant.MIN);
        return name -> {
            Instant now = clock.instant();
            if (last.getAndSet(now).isBefore(now.minus(DUPLICATE_WINDOW))) {
                handler.accept(name);
            }
        };
    }

    static void handle(Consumer<String> handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> signalHandler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {signalHandler}, (self, method, arguments) -> {
                        handler.accept(arguments[0].toString());
                        return null;
                    });
            for (String name : List.of("INT", "TERM")) {
                signal.getMethod("handle", signal, signalHandler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java has no jdk.unsupported module", e);
        }
    }
}
