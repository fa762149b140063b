package deploy.redact;

import deploy.model.KubeObject;
import deploy.redact.PasswordNames.Meaning;
import deploy.util.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one object holds outside a Secret's data: passwords and checksums to mask, and names and images to leave whole. */
final class ObjectScan {
    /** @param name the key, variable, flag or setting; empty if only its form gives the password away */
    record Password(String name, String value) {}

    private static final Pattern IMAGE =
            Pattern.compile("[\\w.-]++(:\\d++)?(/[\\w.-]++)*+(:[\\w.-]++)?(@sha256:\\p{XDigit}++)?");

    private static final Pattern FLAG = Pattern.compile("--?[\\w.-]+");
    private static final Pattern IMAGE_FLAG = Pattern.compile("--[\\w.-]*image=(\\S++)");
    /** The fields of built-in kinds that name another object, a container, a port or a key. */
    private static final Set<String> NAME_FIELDS = Set.of(
            "name",
            "namespace",
            "kind",
            "key",
            "secretName",
            "claimName",
            "serviceName",
            "serviceAccountName",
            "storageClassName",
            "ingressClassName",
            "priorityClassName");
    /** The maps whose keys are the user's own. */
    private static final Set<String> FREE_FORM =
            Set.of("data", "binaryData", "stringData", "annotations", "labels", "podAnnotations");

    private static final Set<String> METADATA_MAPS = Set.of("annotations", "labels", "podAnnotations");

    final Set<String> names = new HashSet<>();
    final Set<Password> passwords = new HashSet<>();
    final Set<String> checksums = new HashSet<>();

    private ObjectScan() {}

    static ObjectScan of(KubeObject object) {
        ObjectScan scan = new ObjectScan();
        ObjectNode content = object.content();
        // A CRD's schema only describes fields, and a Secret's data is masked whole.
        if (object.is("CustomResourceDefinition") || object.is("Secret")) {
            content.retain("metadata");
        }
        scan.walk("", content.without("kind"), !object.id().isCustom());
        return scan;
    }

    /** For a chart's values, or variables. */
    static ObjectScan ofValues(JsonNode values) {
        ObjectScan scan = new ObjectScan();
        scan.walk("", values, false);
        return scan;
    }

    private void walk(String key, JsonNode node, boolean hasNames) {
        if (node.isString()) {
            scanText(key, node.asString(), hasNames);
        } else if (node.isArray()) {
            scanArguments(node);
            if (key.equals("command")) {
                String line = String.join(" ", Json.texts(node, "", ""));
                Passwords.byForm(line).forEach(span -> addPassword("", span.of(line)));
            }
            node.forEach(item -> walk(key, item, hasNames));
        } else if (node.isObject()) {
            scanMap(key, node);
            node.forEachEntry((field, child) ->
                    walk(field, child, (hasNames || field.endsWith("Ref")) && !FREE_FORM.contains(field)));
        }
    }

    private void scanText(String key, String text, boolean hasNames) {
        if ((hasNames && NAME_FIELDS.contains(key)) || key.equals("helm.sh/chart") || isImage(key, text)) {
            names.add(text);
            return;
        }
        if (text.startsWith("--")) {
            IMAGE_FLAG
                    .matcher(text)
                    .results()
                    .map(flag -> flag.group(1))
                    .filter(IMAGE.asMatchPredicate())
                    .forEach(names::add);
        }
        Passwords.in(text)
                .forEach(found -> addPassword(found.name(), found.span().of(text)));
        checksums.addAll(Checksums.in(key, text));
    }

    private static boolean isImage(String key, String text) {
        String name = key.toLowerCase(Locale.ROOT);
        boolean named = name.endsWith("image")
                || name.endsWith("imagename")
                || name.equals("repository")
                || name.startsWith("related_image");
        return named && IMAGE.matcher(text).matches();
    }

    private void scanMap(String key, JsonNode map) {
        // Operators that copy or template Secrets take one inside their resource.
        if (Json.text(map, "/kind").equals("Secret") || map.has("stringData")) {
            Stream.of("data", "stringData")
                    .forEach(field ->
                            map.path(field).forEachEntry((name, value) -> addPassword(name, Json.text(value, ""))));
        }
        if (map.has("name") && map.has("value")) {
            String name = Json.text(map, "/name");
            scanNamed(name, map.path("value"), key.equals("env"));
            if (isImage(name, Json.text(map, "/value"))) {
                names.add(Json.text(map, "/value"));
            }
        }
        // Beside a remoteRef, an ExternalSecret's secretKey names a key.
        if (!map.has("remoteRef")) {
            map.forEachEntry((name, value) -> scanNamed(name, value, METADATA_MAPS.contains(key)));
        }
    }

    private void scanNamed(String name, JsonNode value, boolean mayBeChecksum) {
        Meaning meaning = PasswordNames.meaningOf(name);
        if (meaning != Meaning.HARMLESS) {
            // A map in a password's place has either the value or a reference to a Secret.
            for (JsonNode item : value.isArray() ? value : List.of(value)) {
                String text = Json.text(item, item.isObject() ? "/value" : "");
                if (Passwords.isPassword(meaning, text)) {
                    addPassword(name, text);
                }
            }
        }
        if (mayBeChecksum) {
            checksums.addAll(Checksums.named(name, Json.text(value, "")));
        }
    }

    /** As in the arguments --password, VALUE. */
    private void scanArguments(JsonNode list) {
        for (int i = 1; i < list.size(); i++) {
            String flag = Json.text(list.path(i - 1), "");
            if (flag.startsWith("-")
                    && FLAG.matcher(flag).matches()
                    && !Json.text(list.path(i), "").startsWith("-")) {
                scanNamed(flag, list.path(i), false);
            }
        }
    }

    private void addPassword(String name, String value) {
        if (!Passwords.isPlaceholder(value.strip())) {
            value.lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.startsWith("-----"))
                    .forEach(line -> passwords.add(new Password(name, line)));
        }
    }
}
