package deploy.redact;

import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.yaml.Yaml;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows the fields of one object without their secrets. It knows each value's key, so names and images stay whole. */
public final class FieldMask {
    /** The keys, or the ends of the paths, whose values name something. */
    private static final Pattern NAMING = Pattern.compile(
            "(?i)(^|.*\\.)(\\w*(?<!user|host|db|database)names?|namespace|kind|key|(target)?port|\\w*image|repository)|.*(labels|selector)\\..*");

    /** This keeps the work linear in the length of a file that changes everywhere. */
    private static final int MOST_SUCCESSORS = 100;

    private final Redactor redactor;
    private final List<Pattern> shortPasswords;

    FieldMask(Redactor redactor, Set<String> shortPasswords) {
        this.redactor = redactor;
        this.shortPasswords = Lists.map(
                shortPasswords,
                password -> Pattern.compile(
                        "(?m)(?<=^|[:=] ?[\"']?|\\w )" + Pattern.quote(password) + "(?=[\"']?($|[;&@]))"));
    }

    /** One line of the text at this path. */
    public Redacted line(String path, String text) {
        if (redactor.isName(text)
                && !path.startsWith("data.")
                && NAMING.matcher(path).matches()) {
            return redactor.message(text);
        }
        String masked = text;
        for (Pattern password : shortPasswords) {
            masked = password.matcher(masked).replaceAll(Masking.SECRET);
        }
        return redactor.content(masked);
    }

    /** The value is masked before it is written, since YAML may fold or escape a secret past recognition. */
    public List<Redacted> yaml(String path, JsonNode value, UnaryOperator<JsonNode> reshape) {
        return Yaml.write(reshape.apply(masked(path, value)))
                .lines()
                .map(line -> new Redacted(Text.printable(line)))
                .toList();
    }

    public Redacted json(String path, JsonNode value) {
        return new Redacted(Text.printable(masked(path, value).toString()));
    }

    /**
     * Masks each old line where a new line that is otherwise the same has a secret, since the earlier value of a Secret
     * is no longer known once it has been rotated.
     */
    public List<Redacted> likeSuccessors(List<Redacted> old, List<Redacted> successors) {
        List<String> withSecrets = successors.stream()
                .map(Redacted::toString)
                .filter(line -> line.contains(Masking.SECRET))
                .distinct()
                .limit(MOST_SUCCESSORS)
                .toList();
        return Lists.map(
                old, line -> new Redacted(withSecrets.stream().reduce(line.toString(), FieldMask::likeSuccessor)));
    }

    private static String likeSuccessor(String line, String next) {
        int first = next.indexOf(Masking.SECRET);
        String before = next.substring(0, first);
        String after = next.substring(next.lastIndexOf(Masking.SECRET) + Masking.SECRET.length());
        boolean alike =
                line.length() > before.length() + after.length() && line.startsWith(before) && line.endsWith(after);
        return alike && !line.contains(Masking.SECRET) ? before + Masking.SECRET + after : line;
    }

    private JsonNode masked(String path, JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, child) -> copy.set(key, masked(path.isEmpty() ? key : path + "." + key, child)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(item -> masked(path, item)).toList());
        }
        String text = Json.text(value, "");
        String masked = line(path, text).toString();
        return value.isString() || !masked.equals(text) ? Json.object().stringNode(masked) : value;
    }
}
