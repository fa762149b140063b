package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the values of the user's flags as Helm does, so that a password is masked in the form in which Helm quotes it. */
record SuppliedValues(PipedValues files) {
    /** A value is a list in braces, or else ends at the first comma that no backslash escapes. */
    private static final Pattern ASSIGNMENT =
            Pattern.compile("\\G([^=]++)=(?:\\{([^}]*+)}|((?:[^,\\\\]++|\\\\.)*+)),?", Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    List<JsonNode> of(HelmArgument argument) {
        String text = argument.value();
        return switch (argument.flag()) {
            case "--values" -> Lists.map(files.texts(text), SuppliedValues::parsed);
            case "--set", "--set-string" -> Lists.map(assignments(text), each -> named(each.group(1), values(each)));
            case "--set-file" ->
                Lists.map(assignments(text), each -> named(each.group(1), Lists.flatMap(values(each), files::texts)));
            case "--set-literal" ->
                List.of(named(text.split("=", 2)[0], List.of(text.substring(text.indexOf('=') + 1))));
            default -> List.of();
        };
    }

    private static List<MatchResult> assignments(String text) {
        return ASSIGNMENT.matcher(text).results().toList();
    }

    private static List<String> values(MatchResult assignment) {
        return assignment.group(2) != null
                ? List.of(assignment.group(2).split(",", -1))
                : List.of(ESCAPE.matcher(assignment.group(3)).replaceAll("$1"));
    }

    private static JsonNode named(String key, List<String> values) {
        JsonNode map = Json.object();
        values.forEach(map.withArrayProperty(key.substring(key.lastIndexOf('.') + 1))::add);
        return map;
    }

    /** Helm's error about a file that is not valid YAML may quote a line of it. */
    private static JsonNode parsed(String file) {
        try {
            return Yaml.read(file.getBytes(UTF_8), "values");
        } catch (DeployException invalid) {
            return Json.object().stringNode(file);
        }
    }
}
