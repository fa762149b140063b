package deploy.release;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Keeps the release's own webhooks and admission policies from locking it out. When one of them blocks a write that is
 * needed to mend the release, it gets a match condition that exempts that object, until this is closed.
 */
public final class OwnAdmission implements AutoCloseable {
    private static final String CONDITION = "deploy/exempt";
    private static final Duration PROPAGATION = Duration.ofSeconds(10);
    private static final List<ApiResource> KINDS = Stream.of(
                    "ValidatingWebhookConfiguration:validatingwebhookconfigurations",
                    "MutatingWebhookConfiguration:mutatingwebhookconfigurations",
                    "ValidatingAdmissionPolicy:validatingadmissionpolicies")
            .map(names -> names.split(":"))
            .map(names -> new ApiResource("admissionregistration.k8s.io/v1", names[0], names[1], false, false))
            .toList();

    private final RunContext context;
    private final KubeClient client;
    private final Ownership ownership;
    private final Set<String> exempted = new TreeSet<>();

    public OwnAdmission(RunContext context, ReleaseId release) {
        this.context = context;
        this.client = context.cluster().withPriority();
        this.ownership = new Ownership(release);
    }

    /** Makes a write to `object`, through an exemption if the release's own admission stops it for one of these reasons. */
    public <T> T write(
            KubeClient through, KubeObject object, Predicate<ApiException> blocks, Function<KubeClient, T> write) {
        Instant deadline = context.now().plus(PROPAGATION);
        while (true) {
            try {
                return write.apply(through.withoutRetryOn(ApiException::isWebhookDown));
            } catch (ApiException e) {
                if (blocks.test(e) && context.now().isBefore(deadline) && exempt(object, e)) {
                    new StopSignal().sleep(Duration.ofMillis(200));
                } else if (e.isWebhookDown()) {
                    return write.apply(through);
                } else {
                    throw e;
                }
            }
        }
    }

    /** False if none of the release's own is the cause, or the account may not change it. */
    private synchronized boolean exempt(KubeObject object, ApiException error) {
        String expression = "!(request.namespace == %s && request.name == %s)"
                .formatted(StringNode.valueOf(object.namespace()), StringNode.valueOf(object.name()));
        boolean added = exempted.add(expression);
        boolean found = edit((config, rule) -> {
            boolean cause = isCause(config, rule, error);
            if (cause) {
                withoutExemption(rule)
                        .addObject()
                        .put("name", CONDITION)
                        .put("expression", String.join(" && ", exempted));
            }
            return cause;
        });
        if (added && !found) {
            exempted.remove(expression);
        } else if (added) {
            context.events()
                    .warn("the release's own admission control blocks " + object.id()
                            + ", which is exempt from it until this run ends");
        }
        return found;
    }

    private static boolean isCause(KubeObject config, JsonNode rule, ApiException error) {
        ObjectId service = new ObjectId(
                "",
                "Service",
                Json.text(rule, "/clientConfig/service/namespace"),
                Json.text(rule, "/clientConfig/service/name"));
        String message = error.messageWithoutSubject();
        return config.is("ValidatingAdmissionPolicy")
                ? message.startsWith("ValidatingAdmissionPolicy '" + config.name() + "'")
                : error.webhookService().equals(Optional.of(service))
                        || message.contains("webhook \"" + Json.text(rule, "/name") + "\"");
    }

    private static ArrayNode withoutExemption(ObjectNode rule) {
        return rule.withArrayProperty("matchConditions").removeIf(OwnAdmission::isExemption);
    }

    private static boolean isExemption(JsonNode condition) {
        return Json.text(condition, "/name").equals(CONDITION);
    }

    /** Offers each of the release's webhooks and policies to `change`, which says whether it wanted that one. */
    private boolean edit(BiPredicate<KubeObject, ObjectNode> change) {
        boolean any = false;
        for (ApiResource kind : KINDS) {
            try {
                for (KubeObject config : client.list(kind, "", Selector.byLabels(Ownership.SELECTOR))) {
                    any |= ownership.owns(config) && edit(kind, config, change);
                }
            } catch (ApiException e) {
                LoggerFactory.getLogger(OwnAdmission.class).debug("cannot edit {}: {}", kind.plural(), e.getMessage());
                any |= e.isConflict();
            }
        }
        return any;
    }

    private boolean edit(ApiResource kind, KubeObject config, BiPredicate<KubeObject, ObjectNode> change) {
        String field = config.is("ValidatingAdmissionPolicy") ? "spec" : "webhooks";
        JsonNode rules = config.json().path(field).deepCopy();
        boolean any = false;
        for (JsonNode rule : rules.isObject() ? List.of(rules) : Json.items(rules, "")) {
            any |= change.test(config, (ObjectNode) rule);
        }
        if (!rules.equals(config.json().path(field))) {
            ObjectNode patch = Json.object().set(field, rules);
            patch.putObject("metadata").put("resourceVersion", config.resourceVersion());
            client.mergePatch(kind, config, patch);
        }
        return any;
    }

    @Override
    public synchronized void close() {
        // A second pass finds none left, unless the first lost a race.
        for (int pass = 0; pass < 3 && !exempted.isEmpty(); pass++) {
            boolean found = edit((config, rule) -> {
                boolean exempts = rule.path("matchConditions").valueStream().anyMatch(OwnAdmission::isExemption);
                if (exempts) {
                    withoutExemption(rule);
                }
                return exempts;
            });
            if (!found) {
                exempted.clear();
            }
        }
    }
}
