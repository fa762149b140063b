package deploy.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways in which a Secret holds a password, and in which a program prints one. */
public final class PasswordForms {
    /**
     * @param template has %s for the password
     * @param symbols the characters, besides letters and digits, that a password may have there
     */
    public record Holder(String template, String symbols, UnaryOperator<String> escape) {
        Holder(String template, String symbols) {
            this(template, symbols, UnaryOperator.identity());
        }

        public String with(String password) {
            return template.replace("%s", escape.apply(password));
        }

        /** Half of them are ordinary words, which no rule could tell by their looks. */
        public String randomPassword(Random random) {
            String letters = random.nextBoolean() ? "bcdfghjkmnpqrstvwxz" : "bcdfghjkXYZ0123456789" + symbols + symbols;
            IntStream inner =
                    random.ints(6 + random.nextInt(12), 0, letters.length()).map(letters::charAt);
            return "q" + inner.mapToObj(Character::toString).collect(Collectors.joining()) + "z";
        }
    }

    private static final String SAFE = "!*+-._~^";
    private static final String ANY = SAFE + "@#$%&()/:;<=>?,[]{}|'\"\\ é€";

    public static final List<Holder> HOLDERS = List.of(
            new Holder("%s", ANY),
            new Holder("%s\n", ANY),
            new Holder("app:%s@tcp(db:3306)/shop?parseTime=true", SAFE + "@:/#?"),
            new Holder("postgres://app:%s@db:5432/shop?sslmode=require", SAFE + "@:#?&"),
            new Holder("mongodb+srv://app:%s@a.example.com/shop?appName=x@y", ANY, PasswordForms::encodeAll),
            new Holder("redis://:%s@cache:6379/0", SAFE + "@"),
            new Holder("amqps://a:other-one@one:5671,amqps://b:%s@two:5671", SAFE),
            new Holder("jdbc:postgresql://db/shop?user=app&password=%s&ssl=true", SAFE + ",;"),
            new Holder("jdbc:oracle:thin:app/%s@//db:1521/shop", SAFE + "#"),
            new Holder("host=db user=app password=%s dbname=shop", SAFE + "@#,;&"),
            new Holder("Server=db;User Id=app;Password=%s;Encrypt=true", SAFE + "@#,& "),
            new Holder("Driver={ODBC};UID=app;PWD={%s};Encrypt=yes", SAFE + ";="),
            new Holder(
                    "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=%s;EndpointSuffix=core.windows.net",
                    "+/="),
            new Holder("Endpoint=sb://a.servicebus.windows.net/;SharedAccessKeyName=root;SharedAccessKey=%s", "+/="),
            new Holder("https://a.blob.core.windows.net/c?sv=2024&sig=%s&sp=r", "+/=", PasswordForms::encodeAll),
            new Holder("cache:6380,password=%s,ssl=True", SAFE + "=/"),
            new Holder("port 6379\nrequirepass %s\n", SAFE + "@#,;&"),
            new Holder("masterauth \"%s\"", SAFE + " #"),
            new Holder("user default on >%s ~* +@all", SAFE),
            new Holder("<server><password>%s</password></server>", ANY, PasswordForms::xml),
            new Holder("<password><![CDATA[%s]]></password>", SAFE + "<&"),
            new Holder("<property name=\"db.password\" value=\"%s\"/>", ANY, PasswordForms::xml),
            new Holder("<property>\n  <name>fs.s3a.secret.key</name>\n  <value>%s</value>\n</property>", SAFE + "/"),
            new Holder("db:5432:shop:app:%s\n", ANY, text -> text.replaceAll("[\\\\:]", "\\\\$0")),
            new Holder("admin:%s", SAFE + "@:/"),
            new Holder("machine example.com login app password %s", SAFE + "@#"),
            new Holder("\"app\" \"%s\"\n\"other\" \"another\"", SAFE + "@ "),
            new Holder("[client]\r\nuser=app\r\npassword=%s\r\n", SAFE + "@,;& "),
            new Holder("[default]\naws_access_key_id = AKIA\naws_secret_access_key = %s\n", "+/"),
            new Holder("{\"user\":\"app\",\"password\":\"%s\"}", ANY, PasswordForms::json),
            new Holder("db:\n  password: '%s'\n", ANY, text -> text.replace("'", "''")),
            new Holder("sasl.jaas.config=PlainLoginModule required username=\"app\" password=\"%s\";", SAFE + "@;"),
            new Holder("[{rabbit, [{default_pass, <<\"%s\">>}]}].", SAFE),
            new Holder("define('DB_PASSWORD', '%s');", SAFE + "@;,"),
            new Holder("CREATE USER app IDENTIFIED BY '%s';", SAFE + "@; "),
            new Holder("ALTER ROLE app WITH PASSWORD '%s';", SAFE + "@; "),
            new Holder("{\"auths\":{\"r.example.com\":{\"auth\":\"%s\"}}}", ANY, text -> base64("app:" + text)));

    public static final List<UnaryOperator<String>> ENCODINGS = List.of(
            text -> text,
            text -> URLEncoder.encode(text, UTF_8),
            // Python's quote, JavaScript's encodeURIComponent, and .NET's UrlEncode.
            text -> percent(text, "_.-~/"),
            text -> percent(text, "_.-~!*'()"),
            text -> Pattern.compile("%..")
                    .matcher(URLEncoder.encode(text, UTF_8))
                    .replaceAll(found -> found.group().toLowerCase(Locale.ROOT)),
            PasswordForms::encodeAll,
            PasswordForms::json,
            text -> json(json(text)),
            text -> json(percent(text, "/")).replace("/", "\\/"),
            PasswordForms::xml,
            PasswordForms::base64,
            text -> base64("a:" + text),
            text -> base64("app:" + text + "\n"),
            text -> URLEncoder.encode(base64(text), UTF_8),
            text -> Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(("{\"pass\":" + text + "}").getBytes(UTF_8)));

    private PasswordForms() {}

    private static String percent(String text, String safe) {
        return text.codePoints()
                .mapToObj(each -> (each < 128 && Character.isLetterOrDigit(each)) || safe.indexOf(each) >= 0
                        ? Character.toString(each)
                        : encodeAll(Character.toString(each)))
                .collect(Collectors.joining());
    }

    private static String encodeAll(String text) {
        return HexFormat.of().withPrefix("%").withUpperCase().formatHex(text.getBytes(UTF_8));
    }

    /** As Go and Python write it, which escape more than JSON asks for. */
    private static String json(String text) {
        return Pattern.compile("[&<>\\P{ASCII}]")
                .matcher(text.replaceAll("[\\\\\"]", "\\\\$0"))
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    private static String xml(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    public static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
