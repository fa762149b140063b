package deploy.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ConfigRestarts.PodConfig;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Warns of a password that changes for pods which keep their PVC. A database stores its password with its data when it
 * first starts, and goes on expecting that one. A name is all that marks a password, so this only warns.
 *
 * @param configs the ConfigMaps and Secrets of the manifest and of the pre hooks
 */
record ChangedPasswords(Changes plan, List<PodConfig> configs) {
    private static final Pattern PASSWORD = Pattern.compile(
            "(?i)(pass(word|wd|phrase)|(^|[\\W_])(require)?(pass|pwd?)|encryption[\\W_]?key)(\\.txt)?$");

    /**
     * @param name of the variable or the file
     * @param source where the value is stored; empty for one in the pod template
     */
    private record Password(String name, String source, String value) {}

    List<String> warnings() {
        List<Workload> leaving = Lists.mapPresent(plan.leaving(), each -> Workload.of(each.live()));
        List<String> warnings = new ArrayList<>();
        for (ObjectChange change :
                Lists.filter(plan.changes(), each -> !each.policy().skip())) {
            // A new workload may be a renamed one, which goes on with the old PVC.
            List<Workload> before = change.liveWorkload().map(List::of).orElse(leaving);
            change.workload()
                    .filter(Workload::isLongRunning)
                    .ifPresent(next -> warnings.addAll(Lists.mapPresent(before, old -> warning(old, next))));
        }
        return warnings;
    }

    private Optional<String> warning(Workload old, Workload next) {
        List<ObjectId> pvcs = Lists.filter(next.pvcs(), pvc -> old.pvcs().contains(pvc) && !isUnbound(pvc));
        if (pvcs.isEmpty()) {
            return Optional.empty();
        }
        List<Password> earlier = passwords(old, this::earlierContents);
        List<Password> upcoming = passwords(next, this::nextContents);
        // Two containers may have different passwords under one name, so only a value that goes away is a change.
        List<Password> lost = Lists.filter(
                earlier,
                was -> Lists.none(
                        upcoming,
                        each -> each.name().equals(was.name()) && each.value().equals(was.value())));
        List<String> changed = upcoming.stream()
                .filter(each -> Lists.any(lost, was -> was.name().equals(each.name())))
                .map(each -> each.source().isEmpty() ? "the variable " + each.name() : each.source())
                .distinct()
                .toList();
        String data = Words.some(Lists.sorted(pvcs, Comparator.comparing(ObjectId::name)));
        return changed.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        next.id() + ": its password changes (" + Words.some(changed) + "), but the data in " + data
                                + " may still expect the other one. Change it in the application too, or keep the one that it has");
    }

    private boolean isUnbound(ObjectId pvc) {
        return Lists.any(
                plan.changes(),
                each -> each.id().equals(pvc)
                        && each.live().filter(BoundPvcs::isBound).isEmpty());
    }

    private List<JsonNode> earlierContents(ObjectId id) {
        List<KubeObject> leaving =
                Lists.map(Lists.filter(plan.leaving(), each -> each.id().equals(id)), PruneCandidate::live);
        return Lists.concat(Lists.flatMap(named(id), PodConfig::earlier), Lists.map(leaving, KubeObject::json));
    }

    private List<JsonNode> nextContents(ObjectId id) {
        return Lists.map(named(id), config -> config.next().json());
    }

    private List<PodConfig> named(ObjectId id) {
        return Lists.filter(configs, config -> config.id().equals(id));
    }

    /** The passwords that the pods get as variables or files, as far as the release knows their values. */
    private static List<Password> passwords(Workload workload, Function<ObjectId, List<JsonNode>> contents) {
        String namespace = workload.id().namespace();
        List<Password> found = new ArrayList<>();
        for (JsonNode variables : workload.object().podSpec().findValues("env")) {
            for (JsonNode variable :
                    Lists.filter(Json.items(variables, ""), each -> isPassword(Json.text(each, "/name")))) {
                String name = Json.text(variable, "/name");
                JsonNode secret = variable.at("/valueFrom/secretKeyRef");
                JsonNode ref = secret.isObject() ? secret : variable.at("/valueFrom/configMapKeyRef");
                ObjectId source = new ObjectId(
                        "", secret.isObject() ? "Secret" : "ConfigMap", namespace, Json.text(ref, "/name"));
                String key = Json.text(ref, "/key");
                found.add(new Password(name, "", Json.text(variable, "/value")));
                contents.apply(source).forEach(content -> found.add(stored(name, source, key, content)));
            }
        }
        for (Reference input : Reference.readByPods(workload.object())) {
            ObjectId source = input.target();
            for (JsonNode content : contents.apply(source)) {
                Reference.data(content).keySet().stream()
                        .filter(key -> input.key().isEmpty() || input.key().equals(key))
                        .filter(key -> isPassword(key) || isPassword(source.name()))
                        .forEach(key -> found.add(stored(key, source, key, content)));
            }
        }
        return Lists.filter(found, each -> !each.value().matches("(?i)|true|false|yes|no|\\$\\(\\w+\\)"));
    }

    private static Password stored(String name, ObjectId source, String key, JsonNode content) {
        String value = Reference.data(content).getOrDefault(key, "");
        try {
            String plain =
                    source.is("Secret") ? new String(Base64.getMimeDecoder().decode(value), UTF_8) : value;
            return new Password(name, "the key " + key + " of " + source, plain);
        } catch (IllegalArgumentException notBase64) {
            // The server's dry run reports this Secret.
            return new Password(name, "", "");
        }
    }

    private static boolean isPassword(String name) {
        return PASSWORD.matcher(name).find();
    }
}
