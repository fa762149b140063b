package deploy.diagnose;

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

    /** Reads a log from its start to its end. Reading it again changes nothing. */
    void read(InputStream log) throws IOException {
        StringBuilder line = new StringBuilder();
        byte[] buffer = new byte[8192];
        long total = 0;
        for (int count = log.read(buffer); count >= 0; count = log.read(buffer)) {
            for (int i = 0; i < count; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    recordLine(TIME.matcher(line).replaceAll("").hashCode());
                    line.setLength(0);
                } else if (line.length() < COMPARED_LENGTH) {
                    line.append((char) buffer[i]);
                }
            }
            total += count;
            recordLength(total);
        }
    }

    private synchronized void recordLine(int hash) {
        if (seen.size() < MOST_REMEMBERED ? seen.add(hash) : !seen.contains(hash)) {
            newLines++;
        }
    }

    private synchronized void recordLength(long total) {
        bytes = Math.max(bytes, total);
    }
}
