package deploy.redact;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the name of a key, variable, flag or setting whether its value is a password. */
final class PasswordNames {
    enum Meaning {
        HARMLESS,
        /** The name mentions a key or a token, as ROUTING_KEY and TOKEN_GITHUB do. Only a long value is one. */
        DOUBTFUL,
        /** The value is a key or a token, unless it is the name of a Secret or of one of its keys. */
        KEY,
        PASSWORD
    }

    /** Each name that the patterns find has one of these in it. Looking for them first spares most texts the patterns. */
    private static final List<String> STEMS = List.of(
            "pass", "pw", "psw", "psk", "auth", "secret", "cred", "token", "key", "salt", "pepper", "cookie", "sig");

    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[\\W_]+");

    private static final Pattern PASSWORD =
            Pattern.compile("pass(word|wd|phrase)|masterauth|(pass|pwd?|pswd)s?\\d*(_|$)");

    private static final Pattern KEY = Pattern.compile(
            "(tokens?|secret|(^|_)(credentials?|creds|psk|salt|pepper|sig|erlang_cookie|(redis|basic|neo4_?j)_auth)|\\w_keys?)"
                    + "(_?\\d+|_(base|base64|b64|hex|data|value|plain|old|new))*+$|^_auth$"
                    + "|(api|access|private|secret|license|encryption|signing|master|account|auth|app)_?key");

    private static final Pattern DOUBTFUL =
            Pattern.compile("token|secret|credential|(^|_)(psk_|key_|auth$|authorization$)");

    /** These keys are secret in some programs, and name a row, a queue or a file in others. */
    private static final Pattern DOUBTFUL_KEY =
            Pattern.compile("(^|_)(user|host|database|data|node|ca|cert|routing|hash|ssh|kms)_keys?$");

    /** Names of things about a password, such as the Secret or the file that has it, and keys that open nothing. */
    private static final Pattern HARMLESS = Pattern.compile(
            String.join(
                    "|",
                    "_((user)?names?|namespace|ref|file|path|dir|url|uri|arn|endpoint|ttl|seconds|days|length|size|enabled?|type|header|store|class|id|mode|method|policy|provider|source"
                            + "|format|timeout|expiry|expiration|lifetime|lifespan|duration|interval|age|count|limit|algorithm|encryption|hash|prefix|required|audience|issuer)$",
                    "^(existing|tls|pull|image_pull|use|allow|enable|disable|max|min)_(?!.*(key|token|pass\\w*)$)|^(existing|checksum|automount)|(^|_)auth_(tls_)?secret$",
                    "(^|_)(by|com|sur|ask|first|second|single|multi|two)_?pass(_|$)",
                    "(password|pass|token|username|url|port|label|annotation|topology|selector|taint|toleration|zone|public|pub|sort|partition|foreign|idempotency"
                            + "|shard|cache|object|record|message|log|time|level|name|tag|field|metric|config|map|value|values|group|lock|ref|exclude|remove|site)_keys?(_\\d+)?$"));

    /** In capitals, PROXY_PASS is a variable that has the password of a proxy. */
    private static final Pattern WEB_SERVER_DIRECTIVE =
            Pattern.compile("(proxy|fastcgi|uwsgi|scgi|grpc|memcached)_pass\\w*|ProxyPass\\w*");

    private static final Pattern SWITCH = Pattern.compile("(?i)true|false|null|none|enabled|disabled");

    private PasswordNames() {}

    static boolean mayBeIn(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        // This runs for every key and value of a release, where a stream would cost more than the search.
        for (String stem : STEMS) {
            if (lowerCase.contains(stem)) {
                return true;
            }
        }
        return false;
    }

    static Meaning meaningOf(String name) {
        if (!mayBeIn(name)) {
            return Meaning.HARMLESS;
        }
        String words = words(name);
        Meaning meaning = PASSWORD.matcher(words).find()
                ? Meaning.PASSWORD
                : KEY.matcher(words).find()
                        ? Meaning.KEY
                        : DOUBTFUL.matcher(words).find() ? Meaning.DOUBTFUL : Meaning.HARMLESS;
        if (meaning == Meaning.HARMLESS
                || HARMLESS.matcher(words).find()
                || WEB_SERVER_DIRECTIVE.matcher(name).matches()) {
            return Meaning.HARMLESS;
        }
        return meaning == Meaning.KEY && DOUBTFUL_KEY.matcher(words).find() ? Meaning.DOUBTFUL : meaning;
    }

    static boolean isSwitch(String value) {
        return value.length() <= 8 && SWITCH.matcher(value).matches();
    }

    private static String words(String name) {
        int dashes = name.startsWith("--") ? 2 : name.startsWith("-") ? 1 : 0;
        return WORD_BREAK.matcher(name.substring(dashes)).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
