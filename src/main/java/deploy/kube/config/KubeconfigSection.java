package deploy.kube.config;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A mapping in a kubeconfig, read with its types checked. Errors name the field but never its value. */
record KubeconfigSection(JsonNode node, String place, Path file) {
    KubeconfigSection {
        if (!isUnset(node) && !node.isObject()) {
            throw new DeployException(place + ": expected a mapping");
        }
    }

    static KubeconfigSection empty(String place) {
        return new KubeconfigSection(Json.object(), place, Path.of(""));
    }

    boolean has(String field) {
        return !isUnset(node.path(field));
    }

    String text(String field) {
        return Json.text(typed(field, JsonNode::isString, "a string"), "");
    }

    boolean flag(String field) {
        return Json.flag(typed(field, JsonNode::isBoolean, "true or false"), "");
    }

    List<String> texts(String field) {
        List<JsonNode> items = items(field);
        if (!items.stream().allMatch(JsonNode::isString)) {
            throw error(field + " must be a list of strings");
        }
        return items.stream().map(JsonNode::asString).toList();
    }

    KubeconfigSection section(String field) {
        return new KubeconfigSection(node.path(field), place + ": " + field, file);
    }

    List<KubeconfigSection> sections(String field) {
        return Lists.map(items(field), item -> new KubeconfigSection(item, place + ": " + field, file));
    }

    /** A relative path is resolved against the kubeconfig that contains it. */
    Optional<Path> path(String field) {
        Optional<Path> path =
                Optional.of(text(field)).filter(name -> !name.isEmpty()).map(LocalFiles::path);
        return path.map(file.toAbsolutePath()::resolveSibling).map(Path::normalize);
    }

    /** The file that the field names, or the base64 in the field of the same name with "-data". */
    Optional<Pem> pem(String field) {
        String dataField = field + "-data";
        String data = text(dataField);
        if (data.isEmpty()) {
            return path(field).map(path -> Pem.read(path, field));
        }
        if (path(field).isPresent()) {
            throw error(dataField + " and " + field + " are both specified");
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(data.replace("\n", "").replace("\r", ""));
            return Optional.of(new Pem(bytes, place + ": " + dataField));
        } catch (IllegalArgumentException e) {
            throw error(dataField + " must be base64");
        }
    }

    DeployException error(String problem) {
        return new DeployException(place + ": " + problem);
    }

    private List<JsonNode> items(String field) {
        return Json.items(typed(field, JsonNode::isArray, "a list"), "");
    }

    private JsonNode typed(String field, Predicate<JsonNode> type, String expected) {
        JsonNode value = node.path(field);
        if (!isUnset(value) && !type.test(value)) {
            throw error(field + " must be " + expected);
        }
        return value;
    }

    private static boolean isUnset(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }
}
