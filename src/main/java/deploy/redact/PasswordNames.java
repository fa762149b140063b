package deploy.redact;

import deploy.util.Lists;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the name of a key, variable, flag or setting whether its value is a password. */
final class PasswordNames {
    /** Each name that the patterns find has one of these in it. Looking for them first spares most texts the patterns. */
    private static final List<String> STEMS = List.of(
            "pass",
            "pw",
            "psw",
            "psk",
            "auth",
            "secret",
            "credential",
            "token",
            "key",
            "salt",
            "pepper",
            "cookie",
            "sig");

    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[\\W_]+");

    private static final Pattern PASSWORD =
            Pattern.compile("pass(word|wd|phrase)|masterauth|(pass|pwd?|pswd)s?\\d*(_|$)");

    /** These names are also given to the name of a Secret, or of one of its keys. */
    private static final Pattern KEY_OR_TOKEN = Pattern.compile(
            "token|(^|_)(secret|credentials?|psk)(_|$)|secret$|[a-z0-9]_keys?\\d*$|(api|access|private|secret|license|encryption|signing|master|account|auth|app)_?key"
                    + "|(^|_)(salt|pepper|sig|erlang_cookie)$|(^|_)(redis|basic)_auth$|^_auth$");

    /** Names of things about a password, such as the Secret or the file that has it, and keys that open nothing. */
    private static final Pattern HARMLESS = Pattern.compile(
            String.join(
                    "|",
                    "_(names?|namespace|ref|file|path|dir|url|uri|endpoint|ttl|seconds|length|size|enabled?|type|header|store|class|id|mode|method|policy|provider|source"
                            + "|format|timeout|expiry|expiration|lifetime|lifespan|duration|interval|age|count|limit|algorithm|encryption|hash|prefix|required|audience|issuer)$",
                    "^(existing|tls|pull|image_pull|checksum|use|allow|enable|disable|max|min)_(?!.*(key|pass\\w*)$)|^(existing|checksum|automount)|(^|_)auth_(tls_)?secret$",
                    "(proxy|cgi|wsgi|grpc|memcached|by|com|sur|first|second|single|multi|two)_?pass(_|$)",
                    "(password|pass|token|user|username|url|host|port|database|cert|ca|label|annotation|topology|selector|taint|toleration|node|zone|public|pub|sort|partition|foreign"
                            + "|routing|shard|cache|object|record|message|log|time|level|name|tag|field|metric|config|map|data|value|values|group|hash|lock|ref|match_label|exclude|remove|site)_keys?$"));

    private static final Pattern SWITCH = Pattern.compile("(?i)true|false|null|none|enabled|disabled");

    private PasswordNames() {}

    static boolean mayBeIn(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        return Lists.any(STEMS, lowerCase::contains);
    }

    static boolean isSensitive(String name) {
        if (!mayBeIn(name)) {
            return false;
        }
        String words = words(name);
        return (PASSWORD.matcher(words).find() || KEY_OR_TOKEN.matcher(words).find())
                && !HARMLESS.matcher(words).find();
    }

    /** Whether a sensitive name can only mean a password. */
    static boolean isPassword(String name) {
        return PASSWORD.matcher(words(name)).find();
    }

    static boolean isSwitch(String value) {
        return value.length() <= 8 && SWITCH.matcher(value).matches();
    }

    private static String words(String name) {
        return WORD_BREAK.matcher(name.replaceFirst("^-+", "")).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
