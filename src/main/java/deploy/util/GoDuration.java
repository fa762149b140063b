package deploy.util;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Helm's users write them: 300s, 1m30s, 1.5h. */
public final class GoDuration {
    private static final Pattern PART = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h)");
    /** What {@link #parse} accepts, for a JSON Schema. */
    public static final String REGEX = "\\+?(0|(" + PART.pattern() + ")+)";

    private static final Map<String, Long> NANOS = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "µs", 1_000L,
            "μs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "h", 3_600_000_000_000L);

    private GoDuration() {}

    /** Throws IllegalArgumentException, saying what was expected. */
    public static Duration parse(String text) {
        String parts = text.startsWith("+") ? text.substring(1) : text;
        if (parts.equals("0")) {
            return Duration.ZERO;
        }
        Matcher part = PART.matcher(parts);
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        while (part.region(end, parts.length()).lookingAt()) {
            BigDecimal unit = BigDecimal.valueOf(NANOS.getOrDefault(part.group(2), 0L));
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(unit));
            end = part.end();
        }
        if (end == 0 || end < parts.length() || nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("expected a duration with a unit, such as 30s, 5m or 1h30m");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    /** Formats a duration to the whole second, as in 1m30s. */
    public static String format(Duration duration) {
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutesPart() > 0 ? duration.toMinutesPart() + "m" : "";
        boolean round = duration.toSecondsPart() == 0 && duration.toMinutes() > 0;
        return hours + minutes + (round ? "" : duration.toSecondsPart() + "s");
    }
}
