package deploy.redact;

import deploy.redact.PasswordNames.Meaning;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the passwords inside a text, such as a configuration file, a connection string or a command line. */
final class Passwords {
    /** @param name what the text calls the password; empty if only its form gives it away */
    record Found(String name, Span span) {}

    /** @param mark is in each text that the pattern finds, in any case, and is far cheaper to look for */
    private record Form(String mark, Pattern pattern) {
        Form(String mark, String regex) {
            this(mark, Pattern.compile(regex));
        }

        static List<Pattern> thatMayMatch(List<Form> forms, String text) {
            String lowerCase = text.toLowerCase(Locale.ROOT);
            List<Pattern> patterns = new ArrayList<>();
            for (Form form : forms) {
                if (lowerCase.contains(form.mark())) {
                    patterns.add(form.pattern());
                }
            }
            return patterns;
        }
    }

    /** This bounds the work for each setting, however long its line is. */
    private static final int LONGEST_VALUE = 4096;

    /** Settings that lie inside this many others are masked with those, so that no text is read again and again. */
    private static final int DEEPEST_NESTING = 4;

    private static final String NAME = "(?<![\\w.-])([\\w.-]{2,80}+)";

    /** Each of these ends where the value begins. */
    private static final List<Form> SETTINGS = List.of(
            // name=value, "name": value, 'name' => value, <name>value, define('name', 'value'), {name,
            // <<"value">>}
            new Form(
                    "",
                    NAME
                            + "(?:\\\\?[\"']?]?\\h*+(?:=>|:=|[:=](?![=:]))|(?<=<[\\w.-]{2,80})>|[\"']\\h*+,(?=\\h*+[\"'])|\\h*+,\\h*+<<(?=\"))\\h*+"),
            // As in redis.conf and nginx.conf, on a command line, and in SQL.
            new Form("", "(?m)^\\h*+" + NAME + "\\h++(?=(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[^\\s:=]\\S*+);?\\h*+$)"),
            new Form("--", "(?<!\\S)(--[\\w.-]{2,80}+)\\h++(?!-)"),
            new Form("'", "(?i)\\b(password)\\h++(?=')"),
            // A name and its value side by side, as in a list of variables in YAML, JSON or XML.
            new Form(
                    "value",
                    "(?:name|key)[\"']?[:=>]\\s*+[\"']?([\\w.-]{2,80}+)(?:[\"',\\s]|</name>){1,40}+<?value[\"']?[:=>]\\h*+"));

    private static final Pattern DELIMITED = Pattern.compile(
            "\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"|\\\\\"([^\"\\\\\\n]*+)\\\\\"|'((?:[^'\\n]++|'')*+)'|(?<==)\\{([^}\\n]++)}(?=;|$)"
                    + "|<!\\[CDATA\\[(.{0,500}?)]]>|(?<=>)([^<\\n]*+)</");

    /** A YAML block: its first line sets the indentation. */
    private static final Pattern BLOCK =
            Pattern.compile("[|>][+-]?\\h*+\\n(?=(\\h++))(?<value>\\1[^\\n]*+(?:\\n\\1[^\\n]*+)*+)");

    private static final Pattern COMMENT_OR_END = Pattern.compile("(?m)\\h++#|[,;]?\\h*+$");

    private static final List<Form> FORMS = List.of(
            // The password of a URL may hold an @, so it ends at the last one. A port or an image's tag is none.
            new Form(
                    "@",
                    "://[^/\\s:@]{0,200}+:(?!\\d{1,5}[/?\"',;&)\\]])((?:(?!://)[^\\s\"]){1,500})@(?!sha256:)(?=[\\w\\[/$({])"),
            // Git hosts and Sentry take a token in the place of the user.
            new Form("@", "://(?=[\\w-]{0,200}\\d)([\\w-]{20,}+)@"),
            new Form("@", "(?<![^\\s\"'=])[\\w.%-]{1,100}+:(\\S{1,500}?)@(?:tcp|unix)\\("),
            new Form("jdbc:oracle", "jdbc:oracle:\\w++:\\w++/(\\S{1,500})@"),
            new Form("bearer ", "\\bBearer (?=[\\w.~+/-]{0,500}\\d)([\\w.~+/-]{8,}+=*+)"),
            new Form("basic ", "\\bBasic (?=\\w{1,50}[A-Z])([A-Za-z\\d+/]{8,}+=*+)"),
            new Form(
                    "authorization",
                    "(?i)authorization[\"']?[:=]\\h*+[\"']?(?:bearer|basic|token|apikey) ([^\\s\"']++)"),
            new Form("eyj", "(?<![\\w-])(eyJ[\\w-]{8,}+\\.eyJ[\\w-]++\\.[\\w-]*+)"),
            new Form("k8s-aws", "k8s-aws-v1\\.[\\w-]++"),
            new Form("hooks.slack", "://hooks\\.slack\\.com/services/([\\w/]++)"),
            new Form("private key", "BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\\s*+(?!-)((?:[^-]++|-(?!----))++)"),
            new Form("identified ", "(?i)\\bidentified (?:with \\w++ )?by\\h++['\"]([^'\"\\n]++)"),
            // The commands of probes and of init scripts.
            new Form(
                    " -",
                    "\\b(?:(?:mysql|mariadb)(?:admin|dump)? [^\\n|;&]{0,200}?(?<= )-p|redis-cli [^\\n|;&]{0,200}?(?<= )-a "
                            + "|curl [^\\n|;&]{0,200}?(?<= )(?:-u|--user) [\"']?[^\\s:]{1,100}+:)[\"']?([^\\s\"';]++)"));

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
                    // .netrc, a Redis ACL, PgBouncer's list of users, and the flags of mysql and redis-cli.
                    "\\b(?:password|requirepass|masterauth|auth-pass \\S++)\\h++(\\S++)",
                    "(?<=\\h)>(\\S++)",
                    "(?m)^\"[^\"\\n]++\"\\h++\"(.+)\"",
                    "(?<=\\h)-(?:p|a\\h)\\h?+(?!\\d++\\s)(\\S++)")
            .map(Pattern::compile)
            .toList();

    private static final Pattern WORD = Pattern.compile("[^\\s\"':;,=@/<>()\\[\\]{}&?]{8,}+");

    /** People put a number at one place of a word, as in web-v2 or Base64Decoder. A generator scatters the digits. */
    private static final Pattern RANDOM = Pattern.compile(
            "(?<!\\p{Alnum})(?:(?=\\p{Alnum}{8})[A-Za-z]*+\\d++[A-Za-z]++\\d|(?=\\p{Alnum}{16})(?:[A-Za-z]++\\d|\\d++[A-Za-z])|[A-Za-z]{32})");

    /** One long word, perhaps after the scheme of an Authorization header. Words that dashes join need a digit. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?:[A-Z][a-z]++ )?(?:(?=\\D*+\\d)[\\w+/=~-]{12,}+|[A-Za-z+/=]{16,}+|(?=.*\\p{Alnum}{20})[\\w.-]++)\\s*+");

    /** A word with letters and digits, other than a date or a path. */
    private static final Pattern PASSWORD_LIKE =
            Pattern.compile("(?=\\D*+\\d)(?=[^A-Za-z]*+[A-Za-z])(?!\\d{4}-\\d\\d|[/.])\\S{8,}+");

    /** The value of a setting may have been cut at a space or a quote, so a bracket need not be closed. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?s)|yes|no|on|off|[*{}\\[\\]|>~\\\\$-]++|\\\\?\\$[({].*|\\\\?\\$[A-Z_\\d]++|\\$[a-z_]++|\\{\\{.*|<[\\w -]++>|%\\(\\w++\\).*"
                    + "|`[a-z/]++\\d*+(?:[ `].*)?|(?:\\.?/[a-z][\\w.-]*+){2,}+/?");

    private Passwords() {}

    /** The passwords of settings that are named like one, and those that their form gives away. */
    static List<Found> in(String text) {
        List<Found> found = settings(text);
        byForm(text).forEach(span -> found.add(new Found("", span)));
        return found;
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
                    .filter(word -> isMixed(word.of(value)) || isRandom(word.of(value)))
                    .forEach(found::add);
        }
        return found;
    }

    /** What is a password beyond doubt, and so is masked in any output although no Secret is known to hold it. */
    static List<Span> obviousIn(String text) {
        Stream<Span> generated = settings(text).stream()
                .filter(found -> isObvious(found.name(), found.span().of(text)))
                .map(Found::span);
        return Stream.concat(byForm(text).stream(), generated)
                .filter(span -> !isPlaceholder(span.of(text)))
                .toList();
    }

    /** Prose and logs also put ordinary words after "token:" and "password:". Go's tests print "PASS: TestName". */
    static boolean isObvious(String name, String value) {
        return PASSWORD_LIKE.matcher(value).matches()
                && !name.equals("PASS")
                && (isRandom(value) || (!name.equals("pass") && PasswordNames.meaningOf(name) == Meaning.PASSWORD));
    }

    /** Whether a value is a password, given what its name means. */
    static boolean isPassword(Meaning name, String value) {
        return name == Meaning.DOUBTFUL ? TOKEN.matcher(value).matches() : name != Meaning.HARMLESS;
    }

    /** Whether the value only says where the password is, as a variable, a template or a path does. */
    static boolean isPlaceholder(String value) {
        return PasswordNames.isSwitch(value) || PLACEHOLDER.matcher(value).matches();
    }

    private static boolean isRandom(String value) {
        return RANDOM.matcher(value).find();
    }

    private static boolean isMixed(String word) {
        return word.chars().anyMatch(Character::isUpperCase)
                && word.chars().anyMatch(Character::isLowerCase)
                && word.chars().anyMatch(Character::isDigit);
    }

    /** The passwords that need no name, such as the one in a URL. */
    static List<Span> byForm(String text) {
        List<Span> found = new ArrayList<>();
        for (Pattern form : Form.thatMayMatch(FORMS, text)) {
            form.matcher(text).results().map(Span::ofGroup).forEach(found::add);
        }
        return found;
    }

    private static List<Found> settings(String text) {
        List<Found> found = new ArrayList<>();
        for (Pattern setting : PasswordNames.mayBeIn(text) ? Form.thatMayMatch(SETTINGS, text) : List.<Pattern>of()) {
            List<Span> enclosing = new ArrayList<>();
            for (Matcher match = setting.matcher(text); match.find(); ) {
                int start = match.end();
                enclosing.removeIf(value -> value.end() <= start);
                String name = match.group(1);
                Meaning meaning = enclosing.size() < DEEPEST_NESTING ? PasswordNames.meaningOf(name) : Meaning.HARMLESS;
                if (meaning != Meaning.HARMLESS) {
                    List<Span> values = values(text, match.start(1), start);
                    enclosing.add(values.get(0));
                    // A doubtful name is no reason to mask more than the next word.
                    values.stream()
                            .skip(meaning == Meaning.DOUBTFUL ? values.size() - 1 : 0)
                            .filter(value -> isPassword(meaning, value.of(text)))
                            .forEach(value -> found.add(new Found(name, value)));
                }
            }
        }
        return found;
    }

    /**
     * A value without quotes may hold a delimiter of another syntax. So it ends at the delimiter that stands before its
     * name, and for a setting that begins its line, both at the line's end and at the first semicolon. The
     * longest reading comes first, and the shortest last.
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
