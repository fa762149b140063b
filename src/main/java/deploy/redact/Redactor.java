package deploy.redact;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.redact.ObjectScan.Password;
import deploy.redact.PasswordNames.Meaning;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Takes secrets and control characters out of all that a run prints or writes. It learns the secrets from the objects
 * that the run meets, and may be used from any thread.
 */
public final class Redactor {
    /** A key, variable or setting of an object that the policy's unmask has spared. */
    public record Unmasked(KubeObject object, String key) {}

    private static final Pattern SHORT_WORD = Pattern.compile("[a-z]{1,7}|\\d{1,7}");
    private static final Pattern BETWEEN_BRACKETS = Pattern.compile("[^\\[\\]]++");
    private static final Pattern FIELD_PATH = Pattern.compile(
            "(?<![\\w.-])(?:(?:spec|metadata|status|data|stringData)\\.|[a-z]\\w{0,40}+\\[)[\\w./\\[\\]-]++");

    /** A Secret may hold the user name "deploy". The verdict and the commands that errors suggest must survive that. */
    private static final List<String> OWN_WORDS = List.of("deploy", "helm", "kubectl", "rollback", "ready", "failed");

    /** CI runners set variables such as BUILDKITE_STEP_KEY=deploy. No token is that short. */
    private static final int SHORTEST_TOKEN = 8;

    private final SecretValues secrets = new SecretValues();
    /** The passwords among the chart's values and the variables. Unlike {@link #secrets}, no object declares them. */
    private final SecretValues supplied = new SecretValues();

    private final TextIndex checksums = new TextIndex();
    private final TextIndex names = new TextIndex();
    private final Set<JsonNode> learnt = ConcurrentHashMap.newKeySet();
    private final Set<String> harmlessValues = ConcurrentHashMap.newKeySet();
    private final Queue<Unmasked> unmasked = new ConcurrentLinkedQueue<>();
    private final Set<ObjectId> read = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Void> learningProcess = CompletableFuture.completedFuture(null);
    private volatile Function<KubeObject, Set<String>> harmless = object -> Set.of();

    public Redactor() {
        OWN_WORDS.forEach(names::add);
    }

    /** @param keys gives the keys, variables and settings of an object whose values need no masking */
    public void unmask(Function<KubeObject, Set<String>> keys) {
        harmless = keys;
    }

    public List<Unmasked> unmasked() {
        return List.copyOf(unmasked);
    }

    /** Learns a name that is to stay whole. */
    public void learnName(String name) {
        names.add(name);
    }

    /** Learns an object's name and, for a Secret, its values. This is cheap enough for each answer of the server. */
    public void learnIfSecret(KubeObject object) {
        Stream.of(object.kind(), object.name(), object.namespace()).forEach(names::add);
        // A release record is large, changes with each heartbeat, and is never printed.
        if (object.is("Secret") && !object.text("/type").equals("helm.sh/release.v1")) {
            learnData(object, object.at("/data"), true);
            learnData(object, object.at("/stringData"), false);
            if (!object.uid().isEmpty()) {
                read.add(object.id());
            }
        }
    }

    /** Whether the values that this Secret has in the cluster are known. */
    public boolean hasRead(ObjectId secret) {
        return read.contains(secret);
    }

    private void learnData(KubeObject secret, JsonNode data, boolean encoded) {
        if (!data.isObject()) {
            SecretData.learn(data, encoded, secrets);
        }
        Set<String> spared = harmless.apply(secret);
        data.forEachEntry((key, value) -> {
            names.add(key);
            if (spared.contains(key)) {
                unmasked.add(new Unmasked(secret, key));
                SecretData.plain(value, encoded).ifPresent(harmlessValues::add);
            } else if (learnt.add(Json.array().add(encoded).add(value))) {
                SecretData.learn(value, encoded, secrets);
            }
        });
    }

    /** Learns all that these objects hold: Secrets' values, passwords and checksums elsewhere, names and images. */
    public void learn(Collection<KubeObject> objects) {
        learnAndFindShort(objects);
    }

    /** Returns the passwords that are too short to be masked anywhere but in their own objects. */
    private Set<String> learnAndFindShort(Collection<KubeObject> objects) {
        objects.forEach(this::learnIfSecret);
        List<Map.Entry<KubeObject, ObjectScan>> scans =
                Lists.map(objects, object -> Map.entry(object, ObjectScan.of(object)));
        scans.forEach(each -> each.getValue().names.forEach(names::add));
        Set<String> tooShort = new HashSet<>();
        for (Map.Entry<KubeObject, ObjectScan> each : scans) {
            KubeObject object = each.getKey();
            ObjectScan scan = each.getValue();
            scan.checksums.forEach(checksums::add);
            for (Password password : scan.passwords) {
                if (harmless.apply(object).contains(password.name())) {
                    unmasked.add(new Unmasked(object, password.name()));
                    harmlessValues.add(password.value());
                } else if (password.value().length() < TextIndex.MIN_LENGTH) {
                    tooShort.add(password.value());
                } else if (!namesAnObject(password)) {
                    secrets.addEmbedded(password.value());
                }
            }
        }
        return tooShort;
    }

    /** A field such as `secret` or `secretKey` often holds the name of a Secret or of its key. */
    private boolean namesAnObject(Password password) {
        return !password.name().isEmpty() && names.has(password.value()) && !isNamedPassword(password);
    }

    private static boolean isNamedPassword(Password password) {
        return PasswordNames.meaningOf(password.name()) == Meaning.PASSWORD;
    }

    /** Learns the passwords among a chart's values, flags or variables, which Helm and other programs may quote. */
    public void learnSupplied(JsonNode values) {
        for (Password password : ObjectScan.ofValues(values).passwords) {
            if (!namesAnObject(password)) {
                supplied.addEmbedded(password.value());
            }
        }
    }

    /** Learns the passwords in the process's arguments and variables, beside the start of the run. */
    public void learnProcess(List<String> arguments, Map<String, String> environment) {
        learningProcess = CompletableFuture.runAsync(
                () -> {
                    learnSupplied(Json.array().addAll(Lists.map(arguments, Json.object()::stringNode)));
                    environment.forEach(this::learnVariable);
                },
                Parallel::background);
    }

    /** A runner's variables also hold prose, such as the commit message "Fix token: refresh it". */
    private void learnVariable(String name, String value) {
        for (Password password : ObjectScan.ofValues(Json.object().put(name, value)).passwords) {
            boolean counts = password.name().equals(name)
                    ? isNamedPassword(password) || password.value().length() >= SHORTEST_TOKEN
                    : password.name().isEmpty() || Passwords.isObvious(password.name(), password.value());
            boolean isFolder = name.endsWith("PWD") && value.startsWith("/");
            if (counts && !isFolder) {
                supplied.addEmbedded(password.value());
            }
        }
    }

    /** Learns these states of one object, and returns the mask for showing its fields. */
    public FieldMask maskFor(List<KubeObject> states) {
        return new FieldMask(this, learnAndFindShort(states));
    }

    /** Redacts every text in a record, such as an event or a plan. */
    public <T> T redact(T record, Class<T> type) {
        UnaryOperator<String> message = text -> message(text).toString();
        return type.cast(new RecordTexts(message, text -> content(text).toString()).rewrite(record, message));
    }

    /** Redacts a sentence. A secret that is also a name, or part of a name, a field's path or a longer word, stays. */
    public Redacted message(String text) {
        return clean(text, true);
    }

    /** Redacts a pod's log or a field's value. A secret stays only as part of a longer name or image. */
    public Redacted content(String text) {
        return clean(text, false);
    }

    boolean isName(String text) {
        return names.has(text);
    }

    /** The text is masked twice, because stripping control characters can both break up a value and form one. */
    private Redacted clean(String text, boolean isMessage) {
        String masked = mask(text, isMessage);
        String printable = isPlainAscii(masked) ? masked : Text.printable(masked);
        return new Redacted(printable.equals(masked) ? masked : mask(printable, isMessage));
    }

    private static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private String mask(String text, boolean isMessage) {
        if (text.length() < TextIndex.MIN_LENGTH || (isMessage && names.has(text))) {
            return text;
        }
        learningProcess.join();
        List<Span> guessed = Lists.concat(supplied.in(text), Passwords.obviousIn(text));
        List<Span> found =
                Lists.concat(secrets.in(text), Lists.filter(guessed, span -> !harmlessValues.contains(span.of(text))));
        List<Span> hashes =
                Lists.filter(checksums.find(text), span -> span.length() >= 32 || !isInLongerWord(text, span));
        if (found.isEmpty() && hashes.isEmpty()) {
            return text;
        }
        List<Span> whole = new ArrayList<>(names.find(text));
        if (isMessage) {
            // A password with a bracket in it may look like a path, so only what lies between brackets stays whole.
            Matcher part = BETWEEN_BRACKETS.matcher(text);
            for (Matcher path = FIELD_PATH.matcher(text); path.find(); ) {
                for (part.region(path.start(), path.end()); part.find(); ) {
                    whole.add(new Span(part.start(), part.end()));
                }
            }
        }
        Masking masking = new Masking(text, whole, isMessage);

        found.stream()
                .filter(span ->
                        !(isMessage && SHORT_WORD.matcher(span.of(text)).matches() && isInLongerWord(text, span)))
                .forEach(span -> masking.hide(span, Masking.SECRET));
        hashes.forEach(span -> masking.hide(span, "(checksum)"));
        return masking.result();
    }

    /** Whether the span is only part of a longer word or number, as "test" is in "latest". */
    private static boolean isInLongerWord(String text, Span span) {
        IntPredicate joins = at -> at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
        return joins.test(span.start() - 1) || joins.test(span.end());
    }
}
