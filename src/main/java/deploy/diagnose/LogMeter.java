package deploy.diagnose;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Measures one container's log over all its runs, and keeps none of the text. */
public final class LogMeter {
    /**
     * @param bytes the log size of the container's longest run
     * @param newLines the number of lines that differ from all earlier ones in more than a timestamp
     */
    public record LogVolume(long bytes, long newLines) {}

    private static final int MOST_REMEMBERED = 50_000;
    private static final int COMPARED_LENGTH = 1000;

    /** A time of day, or a Unix time. */
    private static final Pattern TIME = Pattern.compile("\\d\\d?:\\d\\d:\\d\\d([.,]\\d+)?|\\d{10,}(\\.\\d+)?");

    private final Set<Integer> seen = new HashSet<>();
    private long bytes;
    private long newLines;

    public synchronized LogVolume volume() {
        return new LogVolume(bytes, newLines);
    }

    /** Counts the bytes of a log that is read from its start, since a progress bar never ends its line. */
    InputStream counting(InputStream log) {
        return new FilterInputStream(log) {
            private long total;

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                total += Math.max(0, count);
                recordLength(total);
                return count;
            }
        };
    }

    synchronized void record(String line) {
        int hash = TIME.matcher(line.substring(0, Math.min(line.length(), COMPARED_LENGTH)))
                .replaceAll("")
                .hashCode();
        if (seen.size() < MOST_REMEMBERED ? seen.add(hash) : !seen.contains(hash)) {
            newLines++;
        }
    }

    private synchronized void recordLength(long total) {
        bytes = Math.max(bytes, total);
    }
}
