package deploy.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.LongNode;

/** Numbers as Go parses and prints them. */
final class YamlNumbers {
    /** The sign, then the digits in one of four radixes. They are bounded, since BigInteger takes quadratic time. */
    private static final Pattern INTEGER = Pattern.compile("(?i)([-+]?)(?:0x(?=.)0*+([0-9a-f]{0,16})"
            + "|0b(?=.)0*+([01]{0,64})|0(?:o(?=.))?0*+([0-7]{0,22})|([1-9][0-9]{0,19}))");

    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");
    private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<!\\d)_|_(?!\\d)");

    private YamlNumbers() {}

    /** Parses a non-empty scalar. Returns null if it is not a number. */
    static @Nullable JsonNode parse(String text) {
        char first = text.charAt(0);
        if ("+-.0123456789".indexOf(first) < 0
                || (first == '.' && STRAY_UNDERSCORE.matcher(text).find())) {
            return null;
        }
        String bare = text.replace("_", "");
        BigInteger integer = parseInteger(bare);
        // Go reads an integer past 63 bits as a uint64, which allows no sign.
        if (integer != null && integer.bitLength() <= (first == '+' || first == '-' ? 63 : 64)) {
            return integer(integer);
        }
        double real = FLOAT.matcher(bare).matches() ? Double.parseDouble(bare) : Double.NaN;
        return Double.isFinite(real) ? DoubleNode.valueOf(real) : null;
    }

    private static @Nullable BigInteger parseInteger(String text) {
        // go-yaml also accepts a sign after the prefix 0b, as in 0b-101.
        boolean lateSign = text.startsWith("0b-") || text.startsWith("0b+");
        Matcher match = INTEGER.matcher(lateSign ? text.charAt(2) + "0b" + text.substring(3) : text);
        if (!match.matches()) {
            return null;
        }
        int[] radixes = {16, 2, 8, 10};
        int form = 0;
        while (match.group(2 + form) == null) {
            form++;
        }
        return new BigInteger(match.group(1) + "0" + match.group(2 + form), radixes[form]);
    }

    /** Uses the narrowest node type, as Jackson's parser does, so that trees compare equal. */
    static JsonNode integer(BigInteger value) {
        if (value.bitLength() < Integer.SIZE) {
            return IntNode.valueOf(value.intValue());
        }
        return value.bitLength() < Long.SIZE ? LongNode.valueOf(value.longValue()) : BigIntegerNode.valueOf(value);
    }

    /** The value after its trip through JSON: an integer if it is whole and fits 64 bits, else a double. */
    static JsonNode applied(JsonNode value) {
        boolean viaDouble = value.isDouble() || value.isBigInteger();
        return viaDouble ? applied(value.numberValue().doubleValue()) : value;
    }

    static JsonNode applied(double value) {
        if (!Double.isFinite(value)) {
            throw new InvalidYamlException("JSON has no infinity or NaN; put the value in quotes");
        }
        BigDecimal printed = shortest(NumberOutput.toString(value, true));
        boolean whole = printed.scale() <= 0 && printed.toBigInteger().bitLength() < Long.SIZE;
        return whole ? integer(printed.toBigInteger()) : DoubleNode.valueOf(value);
    }

    /** Formats a number that is used as a map key. Helm gives such a key only the precision of a float32. */
    static String key(double value) {
        float narrow = (float) value;
        if (!Float.isFinite(narrow)) {
            return Float.isNaN(narrow) ? ".nan" : narrow > 0 ? ".inf" : "-.inf";
        }
        return Float.compare(narrow, -0f) == 0 ? "-0" : format(shortest(NumberOutput.toString(narrow, true)));
    }

    /** Takes Jackson's digits, because Java 17 sometimes prints more than are needed. */
    private static BigDecimal shortest(String digits) {
        return new BigDecimal(digits).stripTrailingZeros();
    }

    /** Formats the number as Go's %g does. */
    private static String format(BigDecimal value) {
        int exponent = value.precision() - value.scale() - 1;
        return exponent >= -4 && exponent < 6
                ? value.toPlainString()
                : value.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
