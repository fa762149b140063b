package deploy.yaml;

import java.util.BitSet;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/**
 * Replaces SnakeYAML's reader, which takes quadratic time over a long line. It also makes the scanner accept what
 * go-yaml accepts. The scanner finds tokens with peek but copies values with prefix, so peek can substitute a character
 * without changing any value.
 */
final class YamlStreamReader extends StreamReader {
    private static final int[] NO_SNIPPET = {};

    static {
        // Only go-yaml has these two escapes, and SnakeYAML has no setting for them but this table.
        ScannerImpl.ESCAPE_REPLACEMENTS.put('\'', "'");
        ScannerImpl.ESCAPE_REPLACEMENTS.put('\t', "\t");
    }

    private final BitSet linesIndentedWithTab = new BitSet();
    private final String text;
    private int position;
    private int codePoints;
    private int line;
    private int lineStart;
    private int lastLineWithSkippedTab = -1;

    YamlStreamReader(String text) {
        super("");
        this.text = text.startsWith("\uFEFF") ? text.substring(1) : text;
        startLine();
    }

    /** Stops at the first character that YAML forbids, so that {@link #getLine} is its line. */
    void checkPrintable() {
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (!isPrintable(c)) {
                forward(at);
                throw new InvalidYamlException("a control character; write it as an escape in double quotes");
            }
            at += Character.charCount(c);
        }
    }

    boolean isIndentedWithTab(Mark mark) {
        return linesIndentedWithTab.get(mark.getLine());
    }

    /** Whether the block scalar just scanned took a tab for indentation. */
    boolean skippedTabBelow(Mark header) {
        return lastLineWithSkippedTab > header.getLine();
    }

    @Override
    public int peek() {
        return shown(position);
    }

    @Override
    public int peek(int ahead) {
        int at = position + ahead;
        // Within a word, only a colon before a blank ends a key: [a:, b] is two strings.
        return charAt(at) == ':' && ",[]{}".indexOf(charAt(at + 1)) >= 0 ? ';' : shown(at);
    }

    /** A tab separates tokens as a space does, unless it may be an escape. */
    private char shown(int at) {
        char c = charAt(at);
        return c == '\t' && (at == 0 || text.charAt(at - 1) != '\\') ? ' ' : c;
    }

    @Override
    public void forward() {
        char skipped = charAt(position);
        if (skipped == '\t') {
            lastLineWithSkippedTab = line;
        }
        forward(1);
        // A comment may touch the header of a block scalar: |-# like this
        if (charAt(position) == '#' && "|>+-123456789".indexOf(skipped) >= 0) {
            while (position < text.length() && !isBreak(charAt(position))) {
                forward(1);
            }
        }
    }

    @Override
    public void forward(int length) {
        int end = Math.min(position + length, text.length());
        while (position < end) {
            char c = text.charAt(position++);
            codePoints += Character.isLowSurrogate(c) ? 0 : 1;
            if (isBreak(c) && !(c == '\r' && charAt(position) == '\n')) {
                line++;
                startLine();
            }
        }
    }

    @Override
    public String prefix(int length) {
        return text.substring(position, Math.min(position + length, text.length()));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        forward(length);
        return prefix;
    }

    @Override
    public Mark getMark() {
        return new Mark("", codePoints, line, getColumn(), NO_SNIPPET, 0);
    }

    @Override
    public int getIndex() {
        return codePoints;
    }

    @Override
    public int getLine() {
        return line;
    }

    @Override
    public int getColumn() {
        return position - lineStart;
    }

    private void startLine() {
        lineStart = position;
        int at = position;
        while (charAt(at) == ' ') {
            at++;
        }
        linesIndentedWithTab.set(line, charAt(at) == '\t');
    }

    private char charAt(int at) {
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private static boolean isBreak(char c) {
        return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
    }
}
