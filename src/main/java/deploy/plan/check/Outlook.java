package deploy.plan.check;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * All that the release is about to do, as far as that is known without asking the cluster.
 *
 * @param prerequisites what goes in first, outside the plan
 * @param hooks the objects of the hooks that are still to run, before the apply or after it
 * @param leaving the live objects that this revision drops, and that are not marked to be kept
 */
record Outlook(
        List<Transition> transitions,
        List<KubeObject> prerequisites,
        List<KubeObject> hooks,
        List<KubeObject> leaving) {
    /** Custom kinds that are common in charts, and known to bring no other object. */
    private static final Set<String> MAKE_NOTHING = Set.of(
            "ServiceMonitor",
            "PodMonitor",
            "PrometheusRule",
            "HTTPRoute",
            "GRPCRoute",
            "VirtualService",
            "DestinationRule",
            "IngressRoute",
            "ScaledObject");

    private static final Set<String> MAKE_SECRETS = Set.of("Certificate", "ExternalSecret", "SealedSecret");

    static boolean makesNothing(KubeObject custom) {
        return MAKE_NOTHING.contains(custom.kind());
    }

    boolean isForeign(KubeObject live) {
        return Stream.concat(objects(), leaving.stream())
                .noneMatch(object -> object.id().equals(live.id()));
    }

    Optional<Transition> find(ObjectId id) {
        return transitions.stream().filter(each -> each.id().equals(id)).findFirst();
    }

    Stream<Transition> ofKind(String builtInKind) {
        return transitions.stream().filter(each -> each.id().is(builtInKind));
    }

    Stream<Transition> workloads() {
        return transitions.stream().filter(each -> each.workload().isPresent());
    }

    /** The manifest's objects, and those that come beside it. */
    Stream<KubeObject> objects() {
        return Stream.concat(transitions.stream().map(Transition::after), extras());
    }

    Stream<KubeObject> extras() {
        return Stream.concat(prerequisites.stream(), hooks.stream());
    }

    /** What comes, goes or changes at this pointer. */
    Stream<KubeObject> changing(String pointer) {
        return Stream.concat(
                transitions.stream().filter(each -> each.changes(pointer)).map(Transition::after),
                Stream.concat(extras(), leaving.stream()));
    }

    /** Whether the cluster cannot be counted on to have it before the apply. */
    boolean brings(ObjectId id) {
        return find(id).map(each -> each.before().isEmpty())
                .orElseGet(() -> extras().anyMatch(other -> other.id().equals(id)));
    }

    /** Whether an operator gets new orders, whose effects nobody can foresee. */
    boolean instructsOperator() {
        return changing("/spec")
                .anyMatch(object -> object.id().isCustom()
                        && !makesNothing(object)
                        && !MAKE_SECRETS.contains(object.kind())
                        && Transition.workloadOf(object).isEmpty());
    }

    /** Whether the release changes what mutates pods, or the labels by which admission knows their namespace. */
    boolean changesMutation(String namespace) {
        return Stream.of("/webhooks", "/spec")
                        .flatMap(this::changing)
                        .anyMatch(object -> object.kind().startsWith("Mutating"))
                || Stream.of("/metadata/labels", "/metadata/annotations")
                        .flatMap(this::changing)
                        .anyMatch(object ->
                                object.is("Namespace") && object.name().equals(namespace));
    }

    /** Whether a role of the release lets its pods do one of these things. */
    boolean grants(String resource, String... verbs) {
        return objects()
                .filter(object -> object.is("Role") || object.is("ClusterRole"))
                .flatMap(role -> role.items("/rules").stream())
                .anyMatch(rule -> covers(rule, "/resources", resource) && covers(rule, "/verbs", verbs));
    }

    private static boolean covers(JsonNode rule, String list, String... wanted) {
        List<String> words =
                Json.items(rule, list).stream().map(word -> Json.text(word, "")).toList();
        return words.contains("*") || !Collections.disjoint(words, List.of(wanted));
    }
}
