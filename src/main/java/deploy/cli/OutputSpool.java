package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose writers never wait for its reader. A background thread delivers the bytes in order. A backlog is kept
 * in memory, and past a limit in an unlinked temporary file. Only what that file cannot take is dropped, with a notice;
 * the newest output, which has the run's ending, is always kept.
 */
final class OutputSpool extends OutputStream {
    /** A chunk is one page of a pipe, so that even a slow reader is seen to make progress. */
    private static final int CHUNK = 4096;

    private final PrintStream destination;
    private final long memoryLimit;
    private final long fileLimit;

    /** The newest part of the backlog. Anything in the file is older. */
    private final Deque<byte[]> memory = new ArrayDeque<>();

    private long memorySize;
    private @Nullable RandomAccessFile file;
    private long fileStart;
    private long fileEnd;
    private long dropped;
    private long chunksTaken;
    private boolean delivering;

    OutputSpool(PrintStream destination, long memoryLimit, long fileLimit) {
        this.destination = destination;
        this.memoryLimit = memoryLimit;
        this.fileLimit = fileLimit;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (memorySize > memoryLimit) {
            moveOldestHalfToFile();
        }
        for (int start = offset; start < offset + length; start += CHUNK) {
            memory.add(Arrays.copyOfRange(bytes, start, Math.min(start + CHUNK, offset + length)));
        }
        memorySize += length;
        if (!delivering) {
            delivering = true;
            Parallel.background(this::deliver);
        }
    }

    /** Returns whether everything has been delivered. */
    synchronized boolean awaitDelivery(Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        try {
            while (delivering && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new StopSignal.Cancelled("an interrupt");
        }
        return !delivering;
    }

    /** Waits without a limit, but returns false once the reader has stalled and {@code mayGiveUp} holds. */
    synchronized boolean awaitDelivery(Duration stall, BooleanSupplier mayGiveUp) {
        for (long before = chunksTaken; !awaitDelivery(stall); before = chunksTaken) {
            if (chunksTaken == before && mayGiveUp.getAsBoolean()) {
                return false;
            }
        }
        return true;
    }

    private void deliver() {
        for (byte[] chunk = take(); chunk != null; chunk = take()) {
            destination.write(chunk, 0, chunk.length);
            destination.flush();
        }
    }

    /** Returns the next chunk, or null when the backlog is empty and the delivering thread should end. */
    private synchronized byte @Nullable [] take() {
        chunksTaken++;
        if (file != null) {
            return takeFromFile(file);
        }
        if (dropped > 0) {
            String notice = "\nWarning: " + dropped + " bytes of output were dropped, since nothing was reading it\n";
            dropped = 0;
            return notice.getBytes(UTF_8);
        }
        if (memory.isEmpty()) {
            delivering = false;
            notifyAll();
            return null;
        }
        memorySize -= memory.getFirst().length;
        return memory.removeFirst();
    }

    /** Closes the file once it has been read to its end, which frees its space. */
    private byte[] takeFromFile(RandomAccessFile backlog) {
        byte[] chunk = new byte[(int) Math.min(CHUNK, fileEnd - fileStart)];
        long position = fileStart;
        fileStart += chunk.length;
        try {
            if (chunk.length == 0) {
                file = null;
                fileStart = 0;
                fileEnd = 0;
                backlog.close();
            } else {
                backlog.seek(position);
                backlog.readFully(chunk);
            }
            return chunk;
        } catch (IOException e) {
            dropped += chunk.length;
            return new byte[0];
        }
    }

    private void moveOldestHalfToFile() {
        ByteArrayOutputStream oldest = new ByteArrayOutputStream();
        while (memorySize > memoryLimit / 2) {
            memorySize -= memory.getFirst().length;
            oldest.writeBytes(memory.removeFirst());
        }
        if (fileEnd + oldest.size() > fileLimit) {
            dropped += oldest.size();
            return;
        }
        try {
            if (file == null) {
                Path path = Files.createTempFile("deploy-", ".log");
                // An interrupt of any thread that logs would close a FileChannel.
                file = new RandomAccessFile(path.toFile(), "rw");
                Files.delete(path);
            }
            file.seek(fileEnd);
            file.write(oldest.toByteArray());
            fileEnd += oldest.size();
        } catch (IOException e) {
            dropped += oldest.size();
        }
    }
}
