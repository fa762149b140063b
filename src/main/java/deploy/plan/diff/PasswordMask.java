package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.util.Json;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Masks the values that an object holds under a key or variable which is named like a password or a token. */
public record PasswordMask(List<String> longestFirst) {
    /** A shorter value is masked only where it stands alone, or it would garble the rest. */
    private static final int SHORTEST_IN_TEXT = 4;

    private static final Pattern SENSITIVE = Pattern.compile(
            "pass(word|wd|phrase)|(^|_)(pass|requirepass|masterauth|pwd|secret|credentials?)(_|$)|token|(api|access|private|secret|license|encryption|signing|master)_?key");

    /** Whatever the patterns find has one of these in it. Looking for them first spares most texts the patterns. */
    private static final List<String> STEMS =
            List.of("pass", "masterauth", "pwd", "secret", "credential", "token", "key", "://", "bearer ", "basic ");

    /** Names of things about a password, such as the Secret or the file that has it. */
    private static final Pattern ABOUT_ONE = Pattern.compile(
            "_(name|namespace|ref|file|path|dir|url|uri|endpoint|ttl|seconds|length|enabled|type|header|store|class)$"
                    + "|^(existing|tls|pull|image_pull|checksum)_|(^|_)(auth_tls|auth)_secret$|^automount");

    /** As in a configuration file, a flag or a query: name=value, name: "value". */
    private static final Pattern SETTING = Pattern.compile(
            "(?<![\\w.-])([\\w.-]{3,80}+)[\"']?\\h*+[:=]\\h*+(?=\"([^\"\\n]+)\"|'([^'\\n]+)'|([^\\s\"',;&]+))");

    /** The setting's name is group 1, and its value another group. */
    private static final List<Pattern> SETTINGS = List.of(
            SETTING,
            // As in redis.conf, .netrc or a script: requirepass VALUE, --password VALUE.
            Pattern.compile(
                    "(?m)(?:^\\h*+|\\h--)([\\w.-]{3,80}+)\\h++(?=\"([^\"\\n]+)\"|'([^'\\n]+)'|([^\\s\"';:=-][^\\s;]*+))"),
            // YAML inside a text: a block, and a variable.
            Pattern.compile(
                    "(?m)(?<![\\w.-])([\\w.-]{3,80}+):\\h*+[|>][+-]?\\h*+(?=\\n(\\h++)([^\\n]*+(?:\\n\\2[^\\n]*+)*+))"),
            Pattern.compile("name:\\h*+[\"']?([\\w.-]{3,80}+)[\"']?\\s++value:\\h*+[\"']?([^\"'\\n]+)"));

    /** What is a credential by its form: in a URL, in an Authorization header, a private key. */
    private static final List<Pattern> CREDENTIALS = List.of(
            Pattern.compile("://[^/\\s:]*+:([^@\\s]++)@"),
            Pattern.compile("\\b(?:Bearer|Basic) (?=[\\w.~+/-]*[\\d=])([\\w.~+/=-]{8,}+)"),
            Pattern.compile("PRIVATE KEY(?: BLOCK)?-----((?:[^-]++|-(?!----))++)"));

    /** @param harmless keys and variables that are not masked, whatever their names */
    public static PasswordMask of(List<KubeObject> objects, Set<String> harmless) {
        Set<String> values = new HashSet<>();
        Predicate<String> sensitive = name -> hasStem(name) && !harmless.contains(name) && isSensitive(name);
        // A Secret's own values are the Redactor's.
        objects.forEach(object -> collect(object.content().without("kind"), sensitive, values));
        return new PasswordMask(values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), value.lines()))
                .map(String::strip)
                .filter(value -> !value.matches("|true|false|null|[{\\[|>-]+|\\$[({].*[)}]"))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList());
    }

    /** The passwords that pods can get from these objects, and so may print, as a Secret for the redactor to learn. */
    public static KubeObject asSecret(List<KubeObject> objects, Policy policy) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        ArrayNode values = secret.putObject("stringData").putArray("literals");
        objects.stream()
                .filter(object -> object.podSpec().isObject()
                        || object.is("ConfigMap")
                        || object.id().isCustom())
                .distinct()
                .flatMap(object -> of(List.of(object), policy.of(object).unmask()).longestFirst().stream())
                .filter(value -> !value.matches("\\$\\w+"))
                .forEach(values::add);
        return KubeObject.of(secret);
    }

    public String apply(String text) {
        String masked = text;
        for (String value : longestFirst) {
            masked = value.length() >= SHORTEST_IN_TEXT
                    ? masked.replace(value, "***")
                    : masked.replaceAll("(?m)(?<=^|[:=] ?[\"']?)" + Pattern.quote(value) + "(?=[\"']?$)", "***");
        }
        return masked;
    }

    private static boolean hasStem(String text) {
        return STEMS.stream().anyMatch(text.toLowerCase(Locale.ROOT)::contains);
    }

    private static boolean isSensitive(String name) {
        String words = name.replaceAll("([a-z0-9])([A-Z])", "$1_$2")
                .replaceAll("^\\W+", "")
                .replaceAll("\\W", "_")
                .toLowerCase(Locale.ROOT);
        return SENSITIVE.matcher(words).find() && !ABOUT_ONE.matcher(words).find();
    }

    private static void collect(JsonNode node, Predicate<String> sensitive, Set<String> values) {
        if (node.isString() && hasStem(node.asString())) {
            SETTINGS.stream()
                    .flatMap(pattern -> pattern.matcher(node.asString()).results())
                    .filter(setting -> sensitive.test(setting.group(1)))
                    .forEach(setting -> IntStream.rangeClosed(2, setting.groupCount())
                            .mapToObj(setting::group)
                            .filter(Objects::nonNull)
                            .forEach(values::add));
            CREDENTIALS.stream()
                    .flatMap(pattern -> pattern.matcher(node.asString()).results())
                    .forEach(found -> values.add(found.group(1)));
        }
        // A Secret inside another object, as operators that copy or template Secrets take it.
        if (Json.text(node, "/kind").equals("Secret") || node.has("stringData")) {
            Stream.of("data", "stringData")
                    .flatMap(field -> node.path(field).valueStream())
                    .forEach(value -> values.add(Json.text(value, "")));
        }
        if (sensitive.test(Json.text(node, "/name"))) {
            values.add(Json.text(node, "/value"));
        }
        node.forEachEntry((key, value) -> {
            if (sensitive.test(key)) {
                values.add(Json.text(value, ""));
                Json.items(value, "").forEach(item -> values.add(Json.text(item, "")));
            }
        });
        // As in the arguments --password, VALUE.
        for (int i = 1; node.isArray() && i < node.size(); i++) {
            String flag = Json.text(node.path(i - 1), "");
            if (flag.matches("--?[\\w.-]+")
                    && sensitive.test(flag)
                    && !Json.text(node.path(i), "").startsWith("-")) {
                values.add(Json.text(node.path(i), ""));
            }
        }
        node.forEach(child -> collect(child, sensitive, values));
    }
}
