package deploy.kube;

import deploy.model.ObjectId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the API server's messages, for what no field of a Status tells. Each pattern is anchored at the start of the
 * server's own sentence, or runs after quoted text is removed, so that a user's name or value cannot match it.
 */
final class StatusText {
    /** A string as Go's %q and JSON write it. */
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"";

    private static final Pattern SUBJECT = Pattern.compile("^(?:(?:Internal error occurred: )++|forbidden: "
            + "|[\\w.-]*+ (?:" + QUOTED + " )?is (?:forbidden|invalid): )");
    private static final Pattern ANY_QUOTED = Pattern.compile(QUOTED + "|(?<!\\w)'[^']*+'|`[^`]*+`");
    private static final Pattern VALUE_LABEL = Pattern.compile("(?:Invalid|Unsupported|Duplicate) value: |Not found: ");
    private static final Pattern VALUE_TOKEN = Pattern.compile(QUOTED + "|[\\[\\]{}]|: ");

    private static final Pattern DENIAL = Pattern.compile("(?s)(?:admission webhook " + QUOTED + " denied the request"
            + "|ValidatingAdmissionPolicy '[^']*+'(?: with binding '[^']*+')? denied request):? ?(.*)");
    private static final Pattern ADMISSION_NAME =
            Pattern.compile("(?:(?:admission|failed calling) webhook \"|ValidatingAdmissionPolicy ')([^\"']++)");
    private static final Pattern DRY_RUN = Pattern.compile("admission webhook " + QUOTED + " does not support dry run");
    private static final Pattern RBAC = Pattern.compile("User " + QUOTED + " cannot \\S+ (?:resource|path) \"|user "
            + QUOTED + " (?:\\(groups=.*\\) )?is attempting to grant RBAC permissions");

    private static final Pattern WEBHOOK = Pattern.compile("failed calling webhook \"|conversion webhook for ");
    private static final String WEBHOOK_CALL = "(?:failed calling webhook " + QUOTED
            + "(?:: failed to call webhook)?+|conversion webhook for \\S+ Kind=\\w+ failed(?=:))";
    private static final Pattern WEBHOOK_UNAVAILABLE = Pattern.compile(
            WEBHOOK_CALL + "(?!: (?:received invalid webhook response|received undecodable patch|unsupported patch))");
    private static final Pattern WEBHOOK_SERVICE =
            Pattern.compile(WEBHOOK_CALL + ": Post \"?https://([a-z0-9-]+)\\.([a-z0-9-]+)\\.svc[:/]");

    private static final Pattern IMMUTABLE = Pattern.compile("(?<![\\w.-])immutable|updates to statefulset spec"
            + "|may not change|may not be changed|cannot change roleRef|updates to \\w+ are forbidden");
    private static final Pattern ALLOCATED =
            Pattern.compile("(?:failed to allocate .*: )?provided (?:port|IP) is already allocated");
    private static final Pattern BAD_REQUEST = Pattern.compile("failed to create typed|failed to convert"
            + "|resourceVersion should not be set|etcdserver: request is too large|rpc error: .*larger than max");
    private static final Pattern OUTAGE = Pattern.compile("(?<![\\w./-])(?:etcdserver:|rpc error:|dial tcp|timed out"
            + "|i/o timeout|deadline exceeded|context canceled|connection (?:refused|reset|lost)|EOF|try again"
            + "|currently unable|error resolving resource|Authorization error|not (?:yet )?ready)");

    private StatusText() {}

    static String withoutSubject(String message) {
        return SUBJECT.matcher(message).replaceFirst("");
    }

    /** A field error reads "Type: value: detail" or "Type: detail". The value is JSON, or Go syntax before 1.34. */
    static String withoutValue(String fieldError) {
        Matcher label = VALUE_LABEL.matcher(fieldError);
        if (!label.lookingAt()) {
            return fieldError.replaceFirst("^(?:Forbidden|Required value): ", "");
        }
        Matcher token = VALUE_TOKEN.matcher(fieldError).region(label.end(), fieldError.length());
        for (int depth = 0; token.find(); ) {
            char first = fieldError.charAt(token.start());
            if (first == '[' || first == '{') {
                depth++;
            } else if (first == ']' || first == '}') {
                depth--;
            } else if (first == ':' && depth == 0) {
                return fieldError.substring(token.end());
            }
        }
        return "";
    }

    static Optional<String> denial(String text) {
        Matcher denial = DENIAL.matcher(text);
        return denial.matches() ? Optional.of(denial.group(1)) : Optional.empty();
    }

    static Optional<ObjectId> webhookService(String text) {
        Matcher url = WEBHOOK_SERVICE.matcher(text);
        return url.lookingAt()
                ? Optional.of(new ObjectId("", "Service", url.group(2), url.group(1)))
                : Optional.empty();
    }

    static Optional<String> admissionName(String text) {
        Matcher name = ADMISSION_NAME.matcher(text);
        return name.lookingAt() ? Optional.of(name.group(1)) : Optional.empty();
    }

    static boolean isAboutWebhook(String text) {
        return WEBHOOK.matcher(text).lookingAt();
    }

    /** False for a webhook that answers with something unusable, since it will do so again. */
    static boolean saysWebhookUnavailable(String text) {
        return WEBHOOK_UNAVAILABLE.matcher(text).lookingAt();
    }

    static boolean saysDryRunUnsupported(String text) {
        return DRY_RUN.matcher(text).lookingAt();
    }

    static boolean saysRbacDenied(String text) {
        return RBAC.matcher(text).lookingAt();
    }

    /** Later lines hold a diff of the object, and a CRD's schema errors ("… in body …") name the user's fields. */
    static boolean saysImmutable(String detail) {
        String sentence = unquoted(detail.lines().findFirst().orElse(""));
        return !sentence.contains(" in body ") && IMMUTABLE.matcher(sentence).find();
    }

    static boolean saysAllocated(String text) {
        return ALLOCATED.matcher(text).matches();
    }

    static boolean blamesRequest(String text) {
        return BAD_REQUEST.matcher(text).lookingAt();
    }

    static boolean saysOutage(String text) {
        return OUTAGE.matcher(unquoted(text)).find();
    }

    private static String unquoted(String text) {
        return ANY_QUOTED.matcher(text).replaceAll("");
    }
}
