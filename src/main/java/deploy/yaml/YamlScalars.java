package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Base64;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.events.ScalarEvent;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * Resolves a scalar to null, a boolean, a number or a string, as go-yaml 2 does.
 * https://github.com/go-yaml/yaml/blob/399c3345e0f7/resolve.go
 */
final class YamlScalars {
    private static final String CORE_TAG = "tag:yaml.org,2002:";
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\\d|3[01])"
            + "([Tt]\\d\\d?:\\d\\d?:\\d\\d?([.,]\\d+)?(Z|[-+]\\d\\d:\\d\\d)| +\\d\\d?:\\d\\d?:\\d\\d?([.,]\\d+)?)?");

    private YamlScalars() {}

    static JsonNode resolve(ScalarEvent scalar) {
        String text = scalar.getValue();
        String tag = scalar.getTag();
        if (tag == null) {
            return scalar.isPlain() ? plain(text) : StringNode.valueOf(text);
        }
        return tag.startsWith(CORE_TAG) ? tagged(tag.substring(CORE_TAG.length()), text) : StringNode.valueOf(text);
    }

    static JsonNode plain(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> NullNode.getInstance();
            case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> BooleanNode.TRUE;
            case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> BooleanNode.FALSE;
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> DoubleNode.valueOf(Double.POSITIVE_INFINITY);
            case "-.inf", "-.Inf", "-.INF" -> DoubleNode.valueOf(Double.NEGATIVE_INFINITY);
            case ".nan", ".NaN", ".NAN" -> DoubleNode.valueOf(Double.NaN);
            default -> {
                JsonNode number = YamlNumbers.parse(text);
                yield number == null ? StringNode.valueOf(text) : number;
            }
        };
    }

    static boolean isMergeKey(ScalarEvent scalar) {
        String tag = scalar.getTag();
        return scalar.getValue().equals("<<")
                && (tag == null ? scalar.isPlain() : tag.equals("!") || tag.equals(CORE_TAG + "merge"));
    }

    static boolean isTimestamp(String text) {
        return TIMESTAMP.matcher(text).matches();
    }

    static String key(JsonNode key) {
        if (key.isNull() || key.isContainer() || key.isBigInteger()) {
            throw new InvalidYamlException(
                    "expected a string, a boolean or a 64-bit number as the key; put it in quotes");
        }
        return key.isDouble() ? YamlNumbers.key(key.doubleValue()) : key.asString();
    }

    private static JsonNode tagged(String tag, String text) {
        JsonNode plain = plain(text);
        return switch (tag) {
            case "null" -> require(plain.isNull(), tag, plain);
            case "bool" -> require(plain.isBoolean(), tag, plain);
            case "int" -> require(plain.isIntegralNumber(), tag, plain);
            case "float" ->
                DoubleNode.valueOf(require(plain.isNumber() && !plain.isBigInteger(), tag, plain)
                        .doubleValue());
            case "timestamp" -> require(isTimestamp(text), tag, plain);
            case "binary" -> binary(text);
            default -> StringNode.valueOf(text);
        };
    }

    private static JsonNode binary(String text) {
        String base64 = text.replace("\n", "").replace("\r", "");
        try {
            String decoded = utf8(Base64.getDecoder().decode(base64));
            return require(base64.length() % 4 == 0, "binary", StringNode.valueOf(decoded));
        } catch (IllegalArgumentException e) {
            throw tagMismatch("binary");
        }
    }

    /** Go replaces each stray byte, where Java would replace a run of them at once. */
    private static String utf8(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            in.get();
            out.put('\uFFFD');
        }
        return out.flip().toString();
    }

    private static JsonNode require(boolean fits, String tag, JsonNode value) {
        if (!fits) {
            throw tagMismatch(tag);
        }
        return value;
    }

    private static InvalidYamlException tagMismatch(String tag) {
        return new InvalidYamlException("the value does not fit its tag !!" + tag);
    }
}
