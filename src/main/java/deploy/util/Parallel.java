package deploy.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs blocking work side by side, on threads that never keep the process alive. */
public final class Parallel {
    /** The most concurrent tasks. More would gain little against an API server, and invite its throttling. */
    public static final int WIDTH = 64;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    private Parallel() {}

    public static void background(Runnable task) {
        THREADS.execute(task);
    }

    /** Starts the work now. The returned supplier waits for the result, or throws what the work threw. */
    public static <T> Supplier<T> start(Supplier<T> work) {
        CompletableFuture<T> future = CompletableFuture.supplyAsync(work, THREADS);
        return () -> join(future);
    }

    /** Keeps the items' order. After a failure no item starts, and running ones end before it is thrown. */
    public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
        return map(items, WIDTH, work);
    }

    /** The same with fewer at once, for work that takes much memory. */
    public static <T, R> List<R> map(Collection<T> items, int width, Function<T, R> work) {
        List<T> input = List.copyOf(items);
        if (input.size() < 2) {
            return input.stream().map(work).toList();
        }
        List<R> results = new ArrayList<>(Collections.nCopies(input.size(), null));
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement(); i < input.size(); i = next.getAndIncrement()) {
                    results.set(i, work.apply(input.get(i)));
                }
            } finally {
                next.set(input.size());
            }
        };
        CompletableFuture<?>[] workers = new CompletableFuture<?>[Math.min(width, input.size())];
        for (int i = 0; i < workers.length; i++) {
            workers[i] = CompletableFuture.runAsync(worker, THREADS);
        }
        join(CompletableFuture.allOf(workers));
        return results;
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<T, List<R>> work) {
        return Lists.flatMap(map(items, work), results -> results);
    }

    public static <T> void each(Collection<T> items, Consumer<T> work) {
        map(items, item -> {
            work.accept(item);
            return item;
        });
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
