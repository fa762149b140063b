package deploy.redact;

import deploy.util.Words;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Finds any of many texts in another, in time that is linear in that other. Texts are added throughout a run, which
 * rules out a matcher that must be compiled, such as Aho-Corasick's.
 */
final class TextIndex {
    /** Masking shorter values, such as 1 or yes, would garble every message and hide nothing. */
    static final int MIN_LENGTH = 4;
    /** A longer text is kept in pieces, which bounds the work at each position. */
    private static final int PIECE = 256;

    private static final int FILTER_BITS = 20;

    private final NavigableSet<CharSequence> texts = new ConcurrentSkipListSet<>(CharSequence::compare);
    /** A bit for the first characters of each text, so that most positions need no search. */
    private final AtomicLongArray starts = new AtomicLongArray(1 << (FILTER_BITS - 6));

    void add(String text) {
        for (int start = 0; text.length() >= MIN_LENGTH && start < text.length(); start += PIECE) {
            int end = Math.min(text.length(), start + PIECE);
            String piece = text.substring(Math.max(0, end - PIECE), end);
            texts.add(piece);
            int bit = bit(piece, 0);
            starts.accumulateAndGet(bit >>> 6, 1L << bit, (known, added) -> known | added);
        }
    }

    boolean isEmpty() {
        return texts.isEmpty();
    }

    boolean has(String text) {
        return texts.contains(text);
    }

    /** The longest match at each position. The start of a text that an ellipsis cuts short counts too. */
    List<Span> find(String text) {
        List<Span> found = new ArrayList<>();
        int ellipsis = text.indexOf(Words.ELLIPSIS);
        for (int start = 0; start + MIN_LENGTH <= text.length(); start++) {
            int bit = bit(text, start);
            if ((starts.get(bit >>> 6) & (1L << bit)) != 0) {
                ellipsis = ellipsis >= 0 && ellipsis < start ? text.indexOf(Words.ELLIPSIS, start) : ellipsis;
                boolean clipped =
                        ellipsis >= start + MIN_LENGTH && isStartOfAny(CharBuffer.wrap(text, start, ellipsis));
                int end = clipped ? ellipsis : start + longestPrefix(CharBuffer.wrap(text, start, text.length()));
                if (end > start) {
                    found.add(new Span(start, end));
                }
            }
        }
        return found;
    }

    private boolean isStartOfAny(CharSequence start) {
        CharSequence next = texts.ceiling(start);
        return next != null && sharedLength(next, start) == start.length();
    }

    /** In sorted order, each prefix of a text comes before it, and shares its start with all that lies between. */
    private int longestPrefix(CharSequence text) {
        CharSequence rest = text;
        while (rest.length() >= MIN_LENGTH) {
            CharSequence before = texts.floor(rest);
            int shared = before == null ? 0 : sharedLength(before, rest);
            if (before != null && shared == before.length()) {
                return shared;
            }
            rest = rest.subSequence(0, shared);
        }
        return 0;
    }

    private static int sharedLength(CharSequence one, CharSequence other) {
        int length = 0;
        while (length < Math.min(one.length(), other.length()) && one.charAt(length) == other.charAt(length)) {
            length++;
        }
        return length;
    }

    private static int bit(String text, int start) {
        int hash = 0;
        for (int i = start; i < start + MIN_LENGTH; i++) {
            hash = (hash + text.charAt(i)) * 0x9E3779B1;
        }
        return hash >>> (Integer.SIZE - FILTER_BITS);
    }
}
