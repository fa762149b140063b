package deploy.redact;

import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the passwords inside a text, such as a configuration file, a connection string or a command line. */
final class Passwords {
    /** @param name what the text calls the password; empty if only its form gives it away */
    record Found(String name, Span span) {}

    /** This bounds the work for each setting, however long its line is. */
    private static final int LONGEST_VALUE = 4096;

    private static final String NAME = "(?<![\\w.-])([\\w.-]{2,80}+)";

    /** Each of these ends where the value begins. */
    private static final List<Pattern> SETTINGS = Stream.of(
                    // name=value, "name": value, 'name' => value, <name>value, define('name', 'value'), {name,
                    // <<"value">>}
                    NAME
                            + "(?:\\\\?[\"']?]?\\h*+(?:=>|:=|[:=](?![=:]))|(?<=<[\\w.-]{2,80})>|[\"']\\h*+,(?=\\h*+[\"'])|\\h*+,\\h*+<<(?=\"))\\h*+",
                    // As in redis.conf and nginx.conf, on a command line, and in SQL.
                    "(?m)^\\h*+" + NAME + "\\h++(?=(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[^\\s:=]\\S*+);?\\h*+$)",
                    "(?<!\\S)(--[\\w.-]{2,80}+)\\h++(?!-)",
                    "(?i)\\b(password)\\h++(?=')",
                    // A name and its value side by side, as in a list of variables in YAML, JSON or XML.
                    "(?:name|key)[\"']?[:=>]\\s*+[\"']?([\\w.-]{2,80}+)(?:[\"',\\s]|</name>){1,40}+<?value[\"']?[:=>]\\h*+")
            .map(Pattern::compile)
            .toList();

    private static final Pattern DELIMITED = Pattern.compile(
            "\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|\\\\\"([^\"\\\\\\n]*+)\\\\\"|'((?:[^'\\n]++|'')*+)'|(?<==)\\{([^}\\n]++)}(?=;|$)"
                    + "|<!\\[CDATA\\[(.*?)]]>|(?<=>)([^<\\n]*+)</");

    /** A YAML block: its first line sets the indentation. */
    private static final Pattern BLOCK =
            Pattern.compile("[|>][+-]?\\h*+\\n(?=(\\h++))(?<value>\\1[^\\n]*+(?:\\n\\1[^\\n]*+)*+)");

    private static final Pattern COMMENT_OR_END = Pattern.compile("(?m)\\h++#|[,;]?\\h*+$");

    /** The password of a URL may hold an @, so it ends at the last one. */
    private static final List<Pattern> FORMS = Stream.of(
                    "://[^/\\s:@]{0,200}+:(?!\\d{1,5}[/?\"',])((?:(?!://)[^\\s\"]){1,500})@(?=[\\w\\[/$({])",
                    "(?<![^\\s\"'=])[\\w.%-]{1,100}+:(\\S{1,500}?)@(?:tcp|unix)\\(",
                    "\\b(?:Bearer|Basic) (?=[\\w.~+/-]{0,500}[\\d=])([\\w.~+/=-]{8,}+)",
                    "(?<![\\w-])(eyJ[\\w-]{8,}+\\.eyJ[\\w-]++\\.[\\w-]*+|k8s-aws-v1\\.[\\w-]++)",
                    "://hooks\\.slack\\.com/services/([\\w/]++)",
                    "PRIVATE KEY(?: BLOCK)?-----\\s*+(?!-)((?:[^-]++|-(?!----))++)")
            .map(Pattern::compile)
            .toList();

    private static final List<String> FORM_MARKS =
            List.of("@", "Bearer ", "Basic ", "eyJ", "k8s-aws", "hooks.slack", "PRIVATE KEY");

    /** These would find too much in any other text, but all of a Secret's value is secret anyway. */
    private static final List<Pattern> IN_SECRETS = Stream.of(
                    // A URL whose query has an @ too, and one whose password begins with digits and a slash.
                    "://[^/\\s:@]{0,200}+:([^\\s@]{1,500}+)@",
                    "://[^/\\s:@]{0,200}+:((?:(?!://).){1,500})@",
                    // user:password, as for basic auth or htpasswd, and the last field of a .pgpass file.
                    "(?m)^[\\w.@-]++:(?!//|\\d{1,5}\\b|\\s)(.++)$",
                    "(?m)^[^:\\s]++:(?:\\d++|\\*):[^:\\s]++:[^:\\s]++:(.++)$",
                    // Oracle's user/password@host, and user:password@host without a scheme.
                    "(?<![\\w/.-])\\w{1,100}+/(\\S{1,500})@",
                    "(?<![\\w/.-])\\w{1,100}+:(?!//)(\\S{1,500})@",
                    // Docker's config.json.
                    "\"auth\"\\s*+:\\s*+\"([^\"]++)",
                    // .netrc, SQL, a Redis ACL, PgBouncer's list of users, and the flags of mysql and redis-cli.
                    "\\b(?:password|requirepass|masterauth|auth-pass \\S++)\\h++(\\S++)",
                    "(?i)\\bidentified (?:with \\w++ )?by\\h++['\"]([^'\"\\n]++)",
                    "(?<=\\h)>(\\S++)",
                    "(?m)^\"[^\"\\n]++\"\\h++\"(.+)\"",
                    "(?<=\\h)-(?:p|a\\h)\\h?+(?!\\d++\\s)(\\S++)")
            .map(Pattern::compile)
            .toList();

    private static final Pattern WORD = Pattern.compile("[^\\s\"':;,=@/<>()\\[\\]{}&?]{8,}+");

    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?s)|yes|no|on|off|[*{}\\[\\]|>~-]++|\\$[({].*|\\$[A-Z_\\d]++|\\$[a-z_]++|\\{\\{.*|<[\\w -]++>|%\\(.*|`.*|(\\.?/[a-z][\\w.-]*+){2,}+/?");

    private Passwords() {}

    /** The passwords of settings that are named like one, and those that their form gives away. */
    static List<Found> in(String text) {
        return Lists.concat(settings(text), Lists.map(byForm(text), span -> new Found("", span)));
    }

    /** All that may be a password in a Secret's value. */
    static List<Span> inSecret(String value) {
        List<Span> found = new ArrayList<>(Lists.map(in(value), Found::span));
        IN_SECRETS.forEach(
                pattern -> pattern.matcher(value).results().map(Span::ofGroup).forEach(found::add));
        // A certificate's lines are masked whole, and its words would only fill the index.
        if (!value.contains("-----BEGIN")) {
            WORD.matcher(value)
                    .results()
                    .map(Span::ofGroup)
                    .filter(word -> isRandom(word.of(value)))
                    .forEach(found::add);
        }
        return found;
    }

    /** What is a password beyond doubt, and so is masked in any output although no Secret is known to hold it. */
    static List<Span> obviousIn(String text) {
        Stream<Span> generated = settings(text).stream()
                .map(Found::span)
                .filter(span -> span.length() >= 8
                        && span.of(text).matches("(?=.*\\d)(?=.*[A-Za-z])(?!\\d{4}-\\d\\d)[^\\s/.]\\S*+"));
        return Stream.concat(byForm(text).stream(), generated)
                .filter(span -> !isPlaceholder(span.of(text)))
                .toList();
    }

    /** Whether the value only says where the password is, as a variable, a template or a path does. */
    static boolean isPlaceholder(String value) {
        return PasswordNames.isSwitch(value) || PLACEHOLDER.matcher(value).matches();
    }

    private static boolean isRandom(String word) {
        boolean mixed =
                word.chars().anyMatch(Character::isUpperCase) && word.chars().anyMatch(Character::isLowerCase);
        return word.chars().anyMatch(Character::isDigit) && (mixed || word.matches("(?=.*[A-Za-z])\\p{Alnum}{16,}+"));
    }

    private static List<Span> byForm(String text) {
        return Lists.any(FORM_MARKS, text::contains)
                ? FORMS.stream()
                        .flatMap(form -> form.matcher(text).results())
                        .map(Span::ofGroup)
                        .toList()
                : List.of();
    }

    private static List<Found> settings(String text) {
        List<Found> found = new ArrayList<>();
        for (Pattern setting : PasswordNames.mayBeIn(text) ? SETTINGS : List.<Pattern>of()) {
            for (Matcher match = setting.matcher(text); match.find(); ) {
                String name = match.group(1);
                if (PasswordNames.isSensitive(name)) {
                    values(text, match.start(1), match.end()).forEach(span -> found.add(new Found(name, span)));
                }
            }
        }
        return found;
    }

    /**
     * A value without quotes may hold a delimiter of another syntax. So it ends at the delimiter that stands before its
     * name, and for a setting that begins its line, both at the line's end and at the first semicolon.
     */
    private static List<Span> values(String text, int name, int start) {
        int limit = Math.min(text.length(), start + LONGEST_VALUE);
        Matcher delimited = DELIMITED.matcher(text).region(start, limit).useTransparentBounds(true);
        if (delimited.lookingAt()) {
            return List.of(Span.ofGroup(delimited));
        }
        Matcher block = BLOCK.matcher(text).region(start, text.length());
        if (block.lookingAt()) {
            return List.of(new Span(block.start("value"), block.end("value")));
        }
        int before = name;
        while (before > 0 && name - before < 80 && " \t".indexOf(text.charAt(before - 1)) >= 0) {
            before--;
        }
        char delimiter = before == 0 ? '\n' : text.charAt(before - 1);
        Span word = upTo(text, start, limit, " \t\r\n\"',;&");
        if (delimiter == '\n') {
            Matcher end = COMMENT_OR_END.matcher(text).region(start, limit);
            int lineEnd = end.find() ? end.start() : limit;
            return List.of(
                    new Span(start, lineEnd), upTo(text, start, lineEnd, ";"), upTo(text, start, lineEnd, "&,"), word);
        }
        String ends = switch (delimiter) {
            case ';', ',' -> delimiter + "\r\n\"";
            case '?', '&' -> "& \t\r\n\"'";
            default -> " \t\r\n\"";
        };
        return List.of(upTo(text, start, limit, ends), word);
    }

    private static Span upTo(String text, int start, int limit, String delimiters) {
        int end = start;
        while (end < limit && delimiters.indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return new Span(start, end);
    }
}
