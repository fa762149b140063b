package deploy.yaml;

import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;
import tools.jackson.dataformat.yaml.util.StringQuotingChecker;

/** Jackson's YAML writer, set up so that Helm reads the output back unchanged. Jackson writes YAML 1.2; Helm reads 1.1. */
final class YamlWriter {
    private static final YAMLMapper MAPPER = YAMLMapper.builder(YAMLFactory.builder()
                    .stringQuotingChecker(new Yaml11Quoting())
                    .enable(YAMLWriteFeature.MINIMIZE_QUOTES)
                    .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
                    .build())
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    /** Jackson writes these bare. YAML 1.1 refuses them, drops them or reads them as line breaks. */
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\\x7F\\x85\\u2028\\u2029\\uFEFF]");

    private YamlWriter() {}

    static String write(JsonNode node) {
        String yaml = MAPPER.writeValueAsString(node);
        // The emitter puts a document marker before a lone empty string.
        yaml = yaml.startsWith("--- ") ? yaml.substring("--- ".length()) : yaml;
        if (!NEEDS_ESCAPE.matcher(yaml).find()) {
            return yaml;
        }
        // An escape works only in double quotes, and Jackson cannot be told to quote one multi-line string.
        String quoted = MAPPER.writer()
                .withoutFeatures(YAMLWriteFeature.MINIMIZE_QUOTES, YAMLWriteFeature.LITERAL_BLOCK_STYLE)
                .writeValueAsString(node);
        return NEEDS_ESCAPE
                .matcher(quoted)
                .replaceAll(match -> "\\\\u%04X".formatted((int) match.group().charAt(0)));
    }

    /** Quotes the strings that YAML 1.1 would read as something else. The emitter quotes for syntax by itself. */
    private static final class Yaml11Quoting extends StringQuotingChecker {
        /** Helm keeps 12:30 as a string, but other YAML 1.1 parsers read a number. */
        private static final Pattern BASE_60 = Pattern.compile("[-+]?\\d[\\d_]*+(?::[0-5]?\\d)++(?:\\.[\\d_]*+)?");

        @Override
        public boolean needToQuoteName(String name) {
            return name.equals("<<") || NEEDS_ESCAPE.matcher(name).find() || needToQuoteValue(name);
        }

        @Override
        public boolean needToQuoteValue(String value) {
            boolean sexagesimal = BASE_60.matcher(value).matches();
            return sexagesimal || !YamlScalars.plain(value).isString() || YamlScalars.isTimestamp(value);
        }
    }
}
