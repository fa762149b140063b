package deploy.cli;

import deploy.util.Parallel;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;

/**
 * Notices that the heap has run out, on whichever thread. An OutOfMemoryError could be lost in a background task, and would
 * leave the run waiting for what that task was to do. The JVM clears soft references before it throws one, and the launcher
 * tells it to keep them until then.
 */
final class MemoryGuard {
    /** This reserve is freed when memory runs out, which leaves room for the last message. */
    private static final int RESERVE_BYTES = 1 << 20;

    private MemoryGuard() {}

    static void start(Runnable whenFull) {
        Parallel.background(() -> {
            ReferenceQueue<byte[]> cleared = new ReferenceQueue<>();
            SoftReference<byte[]> reserve = new SoftReference<>(new byte[RESERVE_BYTES], cleared);
            try {
                cleared.remove();
                whenFull.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                Reference.reachabilityFence(reserve);
            }
        });
    }
}
